/** Numeric helpers: binary search, clamping and round numbers. */

/** Counts, by binary search, the indexes that pass a test that only the first ones pass. */
export function countWhile(length: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** `countWhile` over the items of a list. */
export function countLeading<T>(items: readonly T[], passes: (item: T) => boolean): number {
  return countWhile(items.length, (index) => passes(items[index] as T));
}

export function clamp(value: number, min = 0, max = 1): number {
  return Math.min(max, Math.max(min, value));
}

/** The first of 1, 2, 5, 10, 20, 50 and so on that is at least `min`. */
export function roundAtLeast(min: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, min)));
  return power * ([1, 2, 5].find((digit) => digit * power >= min) ?? 10);
}
