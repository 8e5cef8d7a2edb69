/** An entrant's results in one ladder or round: their place, versions, faults, log and battles. */

import { useCallback, useState } from "preact/hooks";
import { useFetched } from "../api";
import { formatNumber } from "../format";
import type { Board, Log, OwnResults, RoundLink } from "../generated/schemas";
import { route, setQuery } from "../route";
import { formatElo, formatInterval } from "../tournament/scores";
import { formatPoints } from "./leaderboard";
import { OwnBattles } from "./own-battles";
import { OwnFaults } from "./own-faults";
import { isUnfinished, type Site } from "./site";
import { Versions } from "./versions";

interface OwnRoundProps {
  site: Site;
  login: string;
  round: RoundLink;
  /** The query by which the organiser reads this entrant's data, or else empty. */
  as: string;
}

export function OwnRound({ site, login, round, as }: OwnRoundProps) {
  const base = `/runs/${round.key}`;
  const { data: board } = useFetched(base, { mayChange: isUnfinished });
  const isOver = board?.summary.status === "finished";
  const mayChange = useCallback(() => !isOver, [isOver]);
  const { data: own, error } = useFetched<OwnResults>(`${base}/own${as}`, { mayChange });
  // The choices are kept in the address, so that they survive a visit to a replay.
  const [choices, setChoices] = useState(route.value.query);
  const choose = (name: string, value: string) => {
    const query = new URLSearchParams({ ...Object.fromEntries(choices), [name]: value });
    if (!value) query.delete(name);
    setQuery(query);
    setChoices(query);
  };
  if (!board || !own) return <p class="faint">{error ?? "Loading…"}</p>;
  const { versions } = own;
  const latest = versions.at(-1);
  const version = versions.find(({ number }) => `${number}` === choices.get("version")) ?? latest;
  const of = version?.number ? ` of version ${version.number}` : "";
  return (
    <>
      <OwnPlace board={board} login={login} hasPlayed={!!version} />
      {!!latest?.number && (
        <Versions
          versions={versions}
          chosen={version}
          choose={(each) => choose("version", each === latest ? "" : `${each.number}`)}
        />
      )}
      {version && <OwnFaults title={`Faults${of}`} run={round.key} faults={version.faults} />}
      <OwnLog key={board.summary.status} path={`${base}/log${as}`} />
      {version?.score && (
        <OwnBattles
          key={`${version.number} ${choices}`}
          title={`Battles${of}`}
          run={round.key}
          {...{ site, login, version, choices, choose, mayChange }}
        />
      )}
    </>
  );
}

function OwnPlace({
  board,
  login,
  hasPlayed,
}: {
  board: Board;
  login: string;
  hasPlayed: boolean;
}) {
  const { places, kind } = board;
  const { rank, rating, score, submission } = places.find((each) => each.entrant === login) ?? {};
  if (submission?.skipped) {
    return <p class="card warning">Your submission was skipped. The end of your log says why.</p>;
  }
  if (!rating || !score) {
    return hasPlayed ? (
      <p class="card warning">
        None of your battles has counted yet. A mind that misses a turn leaves its pairing, and the
        unfinished battles are void. Your faults are below.
      </p>
    ) : (
      <p class="faint">You have fought no battles in this {kind === "graded" ? "round" : kind}.</p>
    );
  }
  const rivals = places.filter(
    (each) => each.rank && (kind === "graded" || each.rating?.group === rating.group),
  );
  const cards = [
    ["Rank", rank ?? "–", `of ${rivals.length}`],
    ["Rating", formatElo(rating.elo), formatInterval(rating)],
    ["Points", formatPoints(score), `from ${formatNumber(score.battles)} ${kind} battles`],
  ] as const;
  return (
    <section class="own-place" aria-label="Your place">
      {cards.map(([title, value, remark]) => (
        <div key={title} class="card">
          <h3>{title}</h3>
          <p>
            <b>{value}</b> <span class="faint">{remark}</span>
          </p>
        </div>
      ))}
    </section>
  );
}

function OwnLog({ path }: { path: string }) {
  const text = useFetched<Log>(path).data?.text;
  if (typeof text !== "string") return null;
  return (
    <section class="card" aria-label="Your log">
      <h3>Your log</h3>
      <div class="log-text">
        <pre>{text.trim() || "Your mind printed nothing."}</pre>
      </div>
    </section>
  );
}
