import type { Arms } from "../heraldry";

export type ArmsByName = (faction: string) => Arms;
export type NameOf = (faction: string) => string;

/** For a lead from -1, every battle lost, to 1. */
export function leadColour(lead: number): string {
  return `rgb(${lead > 0 ? "47 190 170" : "240 120 74"} / ${0.1 + 0.55 * Math.abs(lead)})`;
}
