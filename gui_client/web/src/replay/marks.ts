/** The marks on the map: minds' drawings, their plans' tasks, and the names of places. */

import type { Mark } from "../generated/schemas";
import type { Viewpoint } from "./event";
import type { Cell } from "./hex";
import type { Recording } from "./recording";
import { plannedTasks, taskMarks } from "./review";
import { canInspect, chainOfCommand, sideOf } from "./viewpoint";

/** The selected warrior and its commanders or, with none, every commander. */
function authorsInView(
  { setup }: Recording,
  selected: number | null,
  viewpoint: Viewpoint,
): number[] {
  const authors =
    selected === null
      ? setup.units.map((_, unit) => setup.seats.length + unit)
      : [selected, ...chainOfCommand(setup, selected)];
  return authors.filter((actor) => canInspect(viewpoint, sideOf(setup, actor)));
}

export function marksInView(
  recording: Recording,
  selected: number | null,
  tick: number,
  viewpoint: Viewpoint,
): Mark[] {
  return authorsInView(recording, selected, viewpoint).flatMap((actor) => [
    ...recording.notesOf(actor, tick).flatMap((note) => note.marks),
    ...taskMarks(recording, actor, tick),
  ]);
}

/** The places of the objectives and of the plans in view, or with `all` the map's others too. */
export function placesInView(
  recording: Recording,
  selected: number | null,
  tick: number,
  viewpoint: Viewpoint,
  all: boolean,
): [name: string, cells: Cell[]][] {
  const { map, sides } = recording.setup;
  const planned = authorsInView(recording, selected, viewpoint)
    .flatMap((actor) => plannedTasks(recording, actor, tick))
    .filter(({ place, cells }) => place && cells.length > 0)
    .map(({ place, cells }): [string, Cell[]] => [place, cells]);
  const mapped = Object.entries(map?.places ?? {}).filter(
    ([name]) => all || sides.some(({ objective }) => objective.place === name),
  );
  return [...mapped, ...planned];
}
