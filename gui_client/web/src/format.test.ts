/** Tests of the formatting of numbers and nouns. */

import { expect, test } from "vitest";
import { plural, signed } from "./format";

test("nouns take their plurals", () => {
  const nouns = ["spearman", "shaman", "witch", "mercenary", "entry point"];
  expect(nouns.map((noun) => plural(1200, noun))).toEqual(
    ["spearmen", "shamans", "witches", "mercenaries", "entry points"].map(
      (noun) => `1,200 ${noun}`,
    ),
  );
});

test("a number that rounds to zero has no sign", () => {
  expect([-0.04, 0.06, -1234].map((number) => signed(number, 1))).toEqual([
    "0.0",
    "+0.1",
    "−1,234.0",
  ]);
});
