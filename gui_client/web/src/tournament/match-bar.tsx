/** The bar over a battle that is a round of a match, or is fought against a clock. */

import type { SessionProps } from "../battle/session";
import { formatNumber } from "../format";
import type { MatchScore } from "../generated/schemas";
import { NameTag } from "../ui/widgets";

/** `match` may be ahead of the picture. A round's score is held back until its end is shown. */
export function MatchBar({ session, match }: SessionProps & { match: MatchScore | null }) {
  const clock = session.origin.context?.clock;
  if (!match && !clock) return null;
  return (
    <section class="match-bar" aria-label="Match">
      {match && (
        <b>
          Round {match.scores.length} of {match.rounds}
        </b>
      )}
      {clock && <TimeLeft session={session} clock={clock} />}
      {match && <Totals session={session} match={match} />}
    </section>
  );
}

function TimeLeft({ session: { player, recording }, clock }: SessionProps & { clock: number }) {
  const seconds = Math.ceil((recording.setup.stop.ticks - player.tick.value) / clock);
  return (
    <span>
      {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")}{" "}
      <span class="faint">left</span>
    </span>
  );
}

function Totals({ session, match }: SessionProps & { match: MatchScore }) {
  const { player, recording, formatter, styleOf } = session;
  const isOver = player.moment.value.state.end !== null;
  const played = (isOver ? match.scores : match.scores.slice(0, -1)).filter((each) => each.length);
  const winner = match.results.indexOf(1);
  return (
    <>
      {recording.setup.sides.map((_, side) => {
        const scores = played.map((round) => round[side] ?? 0);
        const total = scores.reduce((sum, score) => sum + score, 0);
        const sum = scores.map((score) => formatNumber(score, 1)).join(" + ");
        return (
          <span key={side} class="total" title="Each round shares 100 points by the damage dealt">
            <NameTag style={styleOf(side)} name={formatter.value.faction(side)} />{" "}
            <b>{formatNumber(total, 1)}</b>
            {scores.length > 1 && <span class="faint wide-only"> ({sum})</span>}
          </span>
        );
      })}
      {isOver && match.results.length > 0 && (
        <b class="winner" role="status">
          {winner < 0 ? "The match is drawn" : `${formatter.value.faction(winner)} wins the match`}
        </b>
      )}
    </>
  );
}
