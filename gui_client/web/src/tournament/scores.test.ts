/** Tests of how scores and ratings are written. */

import { expect, test } from "vitest";
import { formatElo } from "./scores";

test("a rating is rounded as the terminal rounds it", () => {
  const written = [-84.5, -67.5, -0.5, 0.4, 1.5, 2.5, 2.51].map(formatElo);
  expect(written).toEqual(["−84", "−68", "0", "0", "+2", "+2", "+3"]);
});
