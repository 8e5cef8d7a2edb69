/** Figures and colours for a faction's score. */

import type { Rating, Score } from "../generated/schemas";

/** The fraction of the available points that was won, with a draw as half a win. */
export function shareOfPoints({ wins, draws, battles }: Score): number {
  return (wins + draws / 2) / battles;
}

/** A cell's background for a lead from -1, every battle lost, to 1, every battle won. */
export function leadColour(lead: number): string {
  return `rgb(${lead > 0 ? "47 190 170" : "240 120 74"} / ${0.1 + 0.55 * Math.abs(lead)})`;
}

/** Such as "+120" or "−35". */
export function formatElo(elo: number): string {
  // A half goes to the even number, as it does in `vbattle report`.
  const whole = Math.abs(elo % 1) === 0.5 ? 2 * Math.round(elo / 2) : Math.round(elo);
  return `${whole > 0 ? "+" : whole < 0 ? "−" : ""}${Math.abs(whole)}`;
}

/** Such as "−20 to +45", or "at least +100" for an interval with one end. */
export function formatInterval({ low, high }: Rating): string {
  if (low === null) return high === null ? "–" : `at most ${formatElo(high)}`;
  return high === null ? `at least ${formatElo(low)}` : `${formatElo(low)} to ${formatElo(high)}`;
}
