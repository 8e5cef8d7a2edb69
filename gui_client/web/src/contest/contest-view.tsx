/** A contest's page: one ladder or graded round, with the visitor's own results. */

import { always, useFetched } from "../api";
import { factionStyles } from "../faction-styles";
import { plural } from "../format";
import type { Board, ContestPage, RoundLink } from "../generated/schemas";
import { runPath } from "../route";
import { BattleList } from "../tournament/battle-list";
import { Faults } from "../tournament/tables";
import { NoticePage, PageHeader } from "../ui/page";
import { Leaderboard } from "./leaderboard";
import { Meetings } from "./meetings";
import { OwnLog, OwnPlace } from "./own-results";
import { RoundHashes } from "./round-hashes";

/** Shows the round `run` or, without one, the latest ladder or else the latest round. */
export function ContestView({ run }: { run?: string }) {
  const { data: contest, error } = useFetched<ContestPage>("/contest", { mayChange: always });
  if (!contest) return <NoticePage error={error} />;
  const { name, names, rounds, visitor } = contest;
  const shown = run ?? (rounds.find(({ kind }) => kind === "ladder") ?? rounds[0])?.key;
  return (
    <>
      <PageHeader breadcrumbs={[{ text: name }]}>
        {visitor && (
          <>
            <span class="visitor">{new Map(names).get(visitor)}</span>
            <a class="action" href="?token=">
              Sign out
            </a>
          </>
        )}
      </PageHeader>
      <main class="content contest">
        {contest.link_is_refused && (
          <p class="card warning" role="alert">
            <span>
              Your link is not valid, so you see only what is public. The organiser can give you one
              that is. <a href="?token=">Dismiss</a>
            </span>
          </p>
        )}
        <h1>{name}</h1>
        {shown && <Tabs rounds={rounds} shown={shown} />}
        {shown ? (
          <RoundView key={`${shown} ${visitor}`} run={shown} contest={contest} />
        ) : (
          <p class="faint">The leaderboard will appear here when the ladder or a round starts.</p>
        )}
      </main>
    </>
  );
}

function Tabs({ rounds, shown }: { rounds: RoundLink[]; shown: string }) {
  const tabs = (kind: RoundLink["kind"], word: string) =>
    rounds
      .filter((round) => round.kind === kind)
      .reverse()
      .map(({ key, name }, index, all) => (
        <a key={key} href={`#${runPath(key)}`} title={name} aria-current={key === shown && "page"}>
          {kind === "ladder" && all.length === 1 ? word : `${word} ${index + 1}`}
        </a>
      ));
  return (
    <nav class="tabs" aria-label="Rounds">
      {tabs("ladder", "Ladder")}
      {tabs("graded", "Round")}
    </nav>
  );
}

const isUnfinished = (board: Board) => board.summary.status !== "finished";

function RoundView({ run, contest: { names, visitor } }: { run: string; contest: ContestPage }) {
  const { data: board, error } = useFetched(`/runs/${run}`, { mayChange: isUnfinished });
  if (!board) return <p class="faint">{error ?? "Loading…"}</p>;
  const { summary } = board;
  const known = new Map(names);
  // Styles go by the whole contest's list, so that an entrant's is the same in every round.
  const styleOf = factionStyles([...known.keys()]);
  const nameOf = (faction: string) => known.get(faction) ?? faction;
  const props = { board, visitor, styleOf, nameOf };
  const own = board.places.find((place) => place.entrant === visitor && place.score)?.entrant ?? "";
  return (
    <>
      <p class="round-info">
        <span class={`status ${summary.status}`}>{summary.status}</span>
        <span class="faint">
          {board.kind === "graded" && "Graded round · "}
          {plural(summary.done, "battle")} · started{" "}
          {new Date(summary.started).toLocaleDateString([], { dateStyle: "medium" })}
          {board.is_sealed && " · replays are shown when it is over"}
        </span>
      </p>
      <OwnPlace {...props} />
      <Faults page={board} />
      {visitor && <OwnLog key={summary.status} run={run} />}
      <Leaderboard {...props} />
      <Meetings {...props} />
      {summary.done > 0 && (
        <BattleList
          run={summary}
          styleOf={styleOf}
          nameOf={nameOf}
          initialFilter={{ faction: own, latest_first: true }}
        />
      )}
      <RoundHashes {...props} />
    </>
  );
}
