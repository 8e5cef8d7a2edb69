/** Figures and colours for a faction's score. */

import type { Score } from "../generated/schemas";

/** The fraction of the available points that was won, with a draw as half a win. */
export function shareOfPoints({ wins, draws, battles }: Score): number {
  return (wins + draws / 2) / battles;
}

/** A cell's background for a lead from -1, every battle lost, to 1, every battle won. */
export function leadColour(lead: number): string {
  return `rgb(${lead > 0 ? "47 190 170" : "240 120 74"} / ${0.1 + 0.55 * Math.abs(lead)})`;
}
