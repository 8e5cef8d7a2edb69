import { expect, test } from "vitest";
import { factionStyles, sideStyles } from "./faction-styles";

const MANY = Array.from({ length: 48 }, (_, index) => `entrant${index}`);

test("48 factions all look different", () => {
  const styleOf = factionStyles(MANY);
  expect(new Set(MANY.map((faction) => JSON.stringify(styleOf(faction)))).size).toBe(48);
});

test("a faction looks the same on either side, even in a replay that lists no factions", () => {
  for (const factions of [[], ["c", "b", "a"]]) {
    expect(sideStyles(["a", "b"], factions)(0)).toEqual(sideStyles(["b", "a"], factions)(1));
  }
  expect(sideStyles(["a", "b"], ["c", "b", "a"])(0)).toEqual(factionStyles(["c", "b", "a"])("a"));
});

test("two sides never share a colour", () => {
  const [styleOf, side] = [factionStyles(MANY), sideStyles(["entrant8", "entrant0"], MANY)];
  expect(side(1)).toEqual(styleOf("entrant0"));
  expect(side(0).emblem).toBe(styleOf("entrant8").emblem);
  expect(side(0).colour).not.toBe(side(1).colour);
});
