import { expect, test } from "vitest";
import type { Assignment, Note, Plan } from "../generated/schemas";
import { marksInView } from "./marks";
import { lossPeriods, plansOf } from "./review";
import { entrances, event, recordingOf } from "./sample";

const task = (verb: string, ended: number | null) =>
  ({ unit: 2, verb, cells: [[1, 1]], route: [], ended }) as unknown as Assignment;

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
  const recording = recordingOf([...entrances(joinedAt), event(30, "death", { actor: 0 })]);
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
  expect(lossPeriods(recording, plansOf(recording, 2))).toEqual([
    { name: "1.2 assault", started: 12, ended: 30 },
  ]);
});
