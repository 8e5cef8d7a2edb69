/** Numbers as they are written. */

export function count(number: number, digits = 0): string {
  return number.toLocaleString("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits || 3,
  });
}

/** Such as "1 tick" or "2,000 ticks". */
export function counted(number: number, noun: string): string {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function percent(fraction: number, digits = 0): string {
  return `${(100 * fraction).toFixed(digits)}%`;
}

export function speedName(ticksASecond: number): string {
  return `${counted(ticksASecond, "tick")}/s`;
}
