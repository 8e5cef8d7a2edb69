/** Tests of what is derived from events: states, spans, sightings, log rows and text. */

import { expect, test } from "vitest";
import { codes } from "../generated/events";
import { openReplay } from "./document";
import { EventFormatter } from "./event-formatter";
import { FilteredLog } from "./log";
import { enteredWarriors } from "./state";
import { enterEvents, event, recordingOf, SETUP } from "./test-events";
import { ghosts, knownTerrain, orderFor, sees } from "./viewpoint";

test("a stun cuts short the span that it cancels", () => {
  const { timelineRows } = recordingOf([
    ...enterEvents(),
    event(0, "declare", { actor: 0, verb: codes.REST, since: 0, due: 15 }),
    event(6, "cancel", { actor: 0, verb: codes.REST }),
    event(6, "stun", { actor: 0, until: 13 }),
    event(13, "complete", { actor: 0, verb: codes.STUNNED }),
  ]);
  expect(timelineRows[0]?.spans).toMatchObject([
    { verb: codes.REST, start: 0, end: 6, outcome: codes.INTERRUPTED },
    { verb: codes.STUNNED, start: 6, end: 13, outcome: codes.DONE },
  ]);
});

test("a side remembers where it last saw an enemy, and learns nothing more of it", () => {
  const recording = recordingOf([
    ...enterEvents(),
    event(5, "sight", { actor: 1, seen_by: 2 }),
    event(9, "arrive", { actor: 1, column: 7, row: 7, seen_by: 2 }),
    event(9, "terrain", { column: 7, row: 8, terrain: 1, seen_by: 2 }),
    event(12, "attack", { actor: 1, target: 0 }),
    event(14, "death", { actor: 1, seen_by: 2 }),
  ]);
  const { latest, events } = recording;
  expect(enteredWarriors(latest).map((warrior) => sees(0, warrior))).toEqual([true, false]);
  expect(ghosts(latest, 0)).toMatchObject([{ tick: 5, cell: [1, 0] }]);
  expect([0, 1].map((side) => knownTerrain(latest, side).size)).toEqual([0, 1]);
  const log = new FilteredLog(recording, { topic: "Everything", viewpoint: 0, actor: 1 });
  expect(log.rows).toEqual([1, 5]);
  expect(
    [0, 1].map((side) => new EventFormatter(recording, side).isUnseenIn(1, events.at(5))),
  ).toEqual([true, false]);
});

test("a warrior is under the latest order to it or its unit, and waiting leaves it so", () => {
  const { latest, events } = recordingOf([
    ...enterEvents(),
    event(0, "order", { actor: 2, verb: codes.TASK_HOLD, to: 0 }),
    event(3, "order", { actor: 2, verb: codes.TASK_MOVE, to: -1, waypoints: 1 }),
    event(3, "waypoint", { actor: 2, column: 4, row: 2 }),
    event(3, "order", { actor: 2, verb: codes.TASK_WAIT, to: -1 }),
  ]);
  const order = orderFor(SETUP, latest, 0);
  expect(order && events.waypoints(order)).toEqual([[4, 2]]);
  expect(orderFor(SETUP, latest, 1)).toBeUndefined();
});

test.each([
  ["cut short", [1, 2, 3]],
  ["unknown kind", event(0, "end", {}).with(1, 99)],
  ["never entered", event(0, "damage", { actor: 0 })],
  ["unknown warrior", event(0, "enter", { actor: 5 })],
  ["back in time", [...enterEvents(9), ...enterEvents(2)].flat()],
])("a damaged replay says how: %s", (cause, events) => {
  const document = { format: "vbattle-replay", version: 1, setup: SETUP, events };
  expect(() => openReplay(JSON.stringify(document))).toThrow(cause);
});

test("a recovery may be cancelled, and an order may come late", () => {
  const jab = { actor: 0, verb: codes.FIRST_ACTION };
  const recording = recordingOf([
    ...enterEvents(),
    event(2, "declare", { ...jab, since: 2, due: 6 }),
    event(6, "complete", jab),
    event(6, "recover", { ...jab, since: 6, until: 20 }),
    event(9, "complete", { actor: 0, verb: codes.RECOVERING, outcome: codes.INTERRUPTED }),
    event(9, "declare", { ...jab, since: 9, due: 13 }),
    event(13, "complete", jab),
    event(13, "recover", { ...jab, since: 13, until: 27 }),
    event(15, "stun", { actor: 0, until: 18 }),
    event(18, "complete", { actor: 0, verb: codes.STUNNED }),
    event(19, "declare", { ...jab, since: 19, due: 23 }),
  ]);
  expect(recording.timelineRows[0]?.spans[1]).toMatchObject({
    verb: codes.RECOVERING,
    start: 6,
    end: 9,
  });
  const recoveries = [5, 6, 9, 10].map(
    (count) => recording.stateAfter(count).warriors[0]?.recovery,
  );
  expect(recoveries.map((recovery) => recovery?.until)).toEqual([20, undefined, 27, undefined]);
  const formatter = new EventFormatter(recording);
  expect([2, 6, 11].map((index) => formatter.describe(recording.events.at(index)))).toEqual([
    "begins jab, 2 ticks late",
    "cancels into jab",
    "begins jab, 1 tick late",
  ]);
});

test("the story lists each change to the map once, and no order to one warrior", () => {
  const cell = { column: 7, row: 8, terrain: 1 };
  const recording = recordingOf([
    ...enterEvents(),
    event(1, "terrain", { ...cell, seen_by: 1 }),
    event(2, "terrain", { ...cell, seen_by: 2 }),
    event(3, "terrain", { ...cell, terrain: 0 }),
    event(4, "order", { actor: 2, verb: codes.TASK_HOLD, to: 0 }),
    event(4, "order", { actor: 2, verb: codes.TASK_HOLD, to: -1 }),
  ]);
  const story = (viewpoint: number | null) =>
    new FilteredLog(recording, { topic: "Story", viewpoint, actor: null }).rows;
  expect([story(null), story(1)]).toEqual([
    [2, 4, 6],
    [3, 4, 6],
  ]);
});
