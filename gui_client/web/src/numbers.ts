/** How many of `length` items pass a test that holds for the first ones and fails for the rest. */
export function countWhile(length: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The same, over the items of a list. */
export function countLeading<T>(items: readonly T[], passes: (item: T) => boolean): number {
  return countWhile(items.length, (index) => passes(items[index] as T));
}

export function clamp(value: number, least = 0, most = 1): number {
  return Math.min(most, Math.max(least, value));
}

/** The first of 1, 2, 5, 10, 20, 50 and so on that is large enough. */
export function roundAtLeast(least: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  return power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
}
