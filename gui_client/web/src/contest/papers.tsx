/** What is the visitor's own, and what lets anyone check a graded round. */

import { useFetched } from "../api";
import type { Log } from "../generated/schemas";
import { count } from "../words";
import { type BoardProps, interval, points, signed } from "./leaderboard";

const NOT_YET = {
  ladder:
    "You have fought no battles yet. Start your mind as your connection file says, and leave it " +
    "running: it is paired once another entrant is connected.",
  graded: "You have fought no battles in this round.",
};

export function OwnPlace({ board: { places, kind }, visitor }: BoardProps) {
  if (!visitor) return null;
  const { rank, rating, score, submission } = places.find((p) => p.entrant === visitor) ?? {};
  if (!rating || !score) {
    return (
      <p class={`card ${submission?.skipped ? "warning" : ""}`}>
        {submission?.skipped
          ? "Your submission was skipped. The end of your log says why."
          : NOT_YET[kind]}
      </p>
    );
  }
  const ranked = places.filter((place) => place.rating?.group === rating.group).length;
  const figures = [
    ["Your rank", rank, `of ${ranked}`],
    ["Rating", signed(rating.elo), interval(rating)],
    ["Points", points(score), `from ${count(score.battles)} ${kind} battles`],
  ] as const;
  return (
    <section class="figures" aria-label="Your place">
      {figures.map(([title, figure, remark]) => (
        <div key={title} class="card">
          <h3>{title}</h3>
          <p>
            <b>{figure}</b> <span class="faint">{remark}</span>
          </p>
        </div>
      ))}
    </section>
  );
}

export function OwnLog({ run }: { run: string }) {
  const text = useFetched<Log>(`/runs/${run}/log`).data?.text;
  if (typeof text !== "string") return null;
  return (
    <section class="card" aria-label="Your log">
      <h3>Your log</h3>
      <div class="printout">
        <pre>{text.trim() || "Your mind printed nothing."}</pre>
      </div>
    </section>
  );
}

export function Receipts({ board: { commitment, secret, places }, nameOf }: BoardProps) {
  if (!commitment) return null;
  return (
    <section class="card receipts" aria-label="Receipts">
      <h3>Receipts</h3>
      <dl>
        <dt>Seed</dt>
        <dd>{secret ?? "shown when the round is over"}</dd>
        <dt>Its SHA-256</dt>
        <dd>{commitment}</dd>
      </dl>
      <details>
        <summary>Each submission’s SHA-256</summary>
        <dl>
          {places.flatMap(({ entrant, submission }) => [
            <dt key={entrant}>{nameOf(entrant)}</dt>,
            <dd key={`${entrant} hash`}>{submission?.sha256 ?? "–"}</dd>,
          ])}
        </dl>
      </details>
    </section>
  );
}
