import type { Arms } from "../heraldry";

export type ArmsByName = (faction: string) => Arms;

export function count(number: number): string {
  return number.toLocaleString("en");
}

export function rate(fraction: number, digits = 1): string {
  return `${(100 * fraction).toFixed(digits)}%`;
}
