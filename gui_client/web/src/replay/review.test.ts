/** Tests of the after-action review, with the cases that it shares with the reports. */

import { expect, test } from "vitest";
import type { Assignment, Note, Plan, Setup } from "../generated/schemas";
import { marksInView } from "./marks";
import { Recording } from "./recording";
import { lossesOf, plannersOf, plansOf } from "./review";
import shared from "./review-cases.json";
import { enterEvents, event, recordingOf, SETUP } from "./test-events";

const task = (verb: string, ended: number | null) =>
  ({ unit: 2, verb, place: verb, cells: [[1, 1]], route: [], ended }) as unknown as Assignment;

const PLAN: Plan = {
  made: 0,
  cause: "",
  groups: {},
  phases: [
    { name: "approach", signal: "", started: 0, tasks: [task("move", 6), task("cover", null)] },
    { name: "assault", signal: "", started: 10, tasks: [task("clear", null)] },
  ],
};

function planned(joinedAt: number) {
  const recording = recordingOf([...enterEvents(joinedAt), event(30, "death", { actor: 0 })]);
  recording.append([], [{ tick: 10, actor: 2, marks: [], plan: PLAN } as unknown as Note]);
  return recording;
}

test("the map shows the places of the tasks under way, and only to their own side", () => {
  const labels = (tick: number, viewpoint: number | null) =>
    marksInView(planned(0), null, tick, viewpoint).flatMap(({ label }) => label || []);
  expect(labels(3, null)).toEqual(["red: move", "red: cover"]);
  expect(labels(7, 0)).toEqual(["red: cover"]);
  expect(labels(10, 0)).toEqual(["red: clear"]);
  expect(labels(10, 1)).toEqual([]);
});

test("losses are counted by phase only from the tick at which the viewer joined", () => {
  const recording = planned(12);
  expect(lossesOf(recording, 0, null).periods).toEqual([
    { name: "1.2 assault", started: 12, ended: 30 },
  ]);
});

test.each(shared.cases)("$name", ({ ticks, deaths, notes, expected }) => {
  const recording = new Recording({ ...SETUP, ...shared.setup } as Setup);
  const events = [
    ...shared.setup.seats.map(({ reserve }, actor) =>
      reserve ? [] : event(0, "enter", { actor }),
    ),
    ...deaths.map(({ seat, tick }) => event(tick, "death", { actor: seat })),
    event(ticks, "end", {}),
  ];
  recording.append(events.flat(), notes as unknown as Note[]);

  const plans = plannersOf(recording, 0).flatMap((commander) =>
    plansOf(recording, commander).map(({ made, ended, phases }) => {
      const times = phases.map(({ period }) => [period?.started ?? null, period?.ended ?? null]);
      return [commander, made, ended, times];
    }),
  );
  const { periods, rows } = lossesOf(recording, 0, null);
  const enemies = rows.pop();
  expect({
    plans,
    periods: periods.map(({ name, started, ended }) => [name, started, ended]),
    losses: rows.map(({ name, depth, warriors, byPeriod }) => [name, depth, warriors, byPeriod]),
    enemyLosses: enemies?.byPeriod,
  }).toEqual(expected);
});
