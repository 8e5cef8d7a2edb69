/** The marks on the map: minds' drawings, and the places in their plans. */

import type { Mark } from "../generated/schemas";
import type { Viewpoint } from "./event";
import type { Recording } from "./recording";
import { taskMarks } from "./review";
import { canInspect, chainOfCommand, sideOf } from "./viewpoint";

/** The marks of the selected warrior and its commanders or, with none, of every commander. */
export function marksInView(
  recording: Recording,
  selected: number | null,
  tick: number,
  viewpoint: Viewpoint,
): Mark[] {
  const { setup } = recording;
  const authors =
    selected === null
      ? setup.units.map((_, unit) => setup.seats.length + unit)
      : [selected, ...chainOfCommand(setup, selected)];
  return authors
    .filter((actor) => canInspect(viewpoint, sideOf(setup, actor)))
    .flatMap((actor) => [
      ...recording.notesOf(actor, tick).flatMap((note) => note.marks),
      ...taskMarks(recording, actor, tick),
    ]);
}
