/** The formatting of numbers for display. */

/** Such as "12,345.6". With `digits`, it has exactly that many decimals. */
export function formatNumber(number: number, digits = 0): string {
  return number.toLocaleString("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits || 3,
  });
}

/** Such as "1 tick" or "2,000 ticks". */
export function plural(number: number, noun: string): string {
  return `${formatNumber(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** Such as "25%" for 0.25. */
export function percent(fraction: number, digits = 0): string {
  return `${(100 * fraction).toFixed(digits)}%`;
}

export function formatSpeed(ticksPerSecond: number): string {
  return `${plural(ticksPerSecond, "tick")}/s`;
}
