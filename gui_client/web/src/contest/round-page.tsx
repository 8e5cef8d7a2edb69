/** The public page of one ladder or graded round. */

import { useFetched } from "../api";
import { plural } from "../format";
import type { Board, RoundLink } from "../generated/schemas";
import { runPath } from "../route";
import { BattleList } from "../tournament/battle-list";
import { Leaderboard } from "./leaderboard";
import { Meetings } from "./meetings";
import { Publish } from "./organiser-rounds";
import { RoundHashes } from "./round-hashes";
import { chooseRound, formatTime, isUnfinished, type Site } from "./site";

export function RoundPage({ site, run }: { site: Site; run?: string }) {
  const { rounds } = site.contest;
  const round = chooseRound(rounds, run);
  return (
    <>
      <RoundTabs rounds={rounds} shown={round?.key} pathOf={runPath} />
      {round ? (
        <Round key={round.key} site={site} round={round} />
      ) : (
        <p class="faint">
          {run
            ? "This contest has no such ladder or round."
            : "The leaderboard will appear here when the ladder starts, or a round is published."}
        </p>
      )}
    </>
  );
}

interface TabsProps {
  rounds: RoundLink[];
  shown?: string;
  pathOf: (run: string) => string;
}

/** Links to the ladders and then the graded rounds, the oldest first. */
export function RoundTabs({ rounds, shown, pathOf }: TabsProps) {
  if (rounds.length < 2) return null;
  const ofKind = (wanted: string) => rounds.filter(({ kind }) => kind === wanted).reverse();
  return (
    <nav class="round-tabs" aria-label="Rounds">
      {[...ofKind("ladder"), ...ofKind("graded")].map(({ key, name }) => (
        <a key={key} href={`#${pathOf(key)}`} aria-current={key === shown && "page"}>
          {name}
        </a>
      ))}
    </nav>
  );
}

function Round({ site: { contest, styleOf, nameOf }, round }: { site: Site; round: RoundLink }) {
  const { data: board, error } = useFetched(`/runs/${round.key}`, { mayChange: isUnfinished });
  if (!board) return <p class="faint">{error ?? "Loading…"}</p>;
  const { summary } = board;
  const props = { board, visitor: contest.visitor, styleOf, nameOf };
  return (
    <>
      {!round.is_public && (
        <div class="card private-notice">
          <span>Only you can see this. Click an entrant for their faults and log.</span>
          <Publish link={round} summary={summary} />
        </div>
      )}
      <RoundInfo board={board} round={round} />
      <Leaderboard {...props} linksEntrants={contest.is_organiser} />
      <Meetings {...props} />
      {summary.done > 0 && (
        <BattleList
          run={summary}
          styleOf={styleOf}
          nameOf={nameOf}
          initialFilter={{ latest_first: true }}
        />
      )}
      <RoundHashes {...props} />
    </>
  );
}

function RoundInfo({ board, round }: { board: Board; round: RoundLink }) {
  const { status, done, started } = board.summary;
  return (
    <p class="round-info">
      <span class={`status ${status}`}>{status}</span>
      <span class="faint">
        {round.name} · {plural(done, "battle")} · started {formatTime(started)}
        {board.changed.length > 0 && `, when the scenario changed in ${board.changed.join(", ")}`}
        {board.is_sealed && " · replays are shown when it is over"}
      </span>
    </p>
  );
}
