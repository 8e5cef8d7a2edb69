/** The sections that only a signed-in entrant sees: their rank and their mind's log. */

import { useFetched } from "../api";
import { formatNumber } from "../format";
import type { Log } from "../generated/schemas";
import { formatElo, formatInterval } from "../tournament/scores";
import { type BoardProps, formatPoints } from "./leaderboard";

const NO_BATTLES = {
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
          : NO_BATTLES[kind]}
      </p>
    );
  }
  const ranked = places.filter((place) => place.rating?.group === rating.group).length;
  const cards = [
    ["Your rank", rank, `of ${ranked}`],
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

export function OwnLog({ run }: { run: string }) {
  const text = useFetched<Log>(`/runs/${run}/log`).data?.text;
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
