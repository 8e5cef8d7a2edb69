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
