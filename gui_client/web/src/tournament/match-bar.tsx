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
  const verdict = isOver && verdictOf(match, (side) => formatter.value.faction(side));
  return (
    <>
      <span class="totals">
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
      </span>
      {verdict && (
        <b class="winner" role="status">
          {verdict}
        </b>
      )}
    </>
  );
}

/** Who won the match or, until it is over, scored most in its last round. */
function verdictOf({ scores, results }: MatchScore, nameOf: (side: number) => string) {
  if (results.includes(1)) return `${nameOf(results.indexOf(1))} wins the match`;
  if (results.length > 0) return "The match is drawn";
  const round = scores.at(-1) ?? [];
  const best = Math.max(...round);
  const isAlone = round.filter((score) => score === best).length === 1;
  return (
    isAlone && `${nameOf(round.indexOf(best))} takes ${formatNumber(best, 1)} of this round’s 100`
  );
}
