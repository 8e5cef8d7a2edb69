/** What minds have drawn on the map, and the places in their plans. */

import type { Mark } from "../generated/schemas";
import type { Viewpoint } from "./event";
import type { Recording } from "./recording";
import { taskMarks } from "./review";
import { chainOfCommand, isPrivy, seatOf } from "./viewpoint";

/** What the selected warrior's mind and commanders drew. With none selected, every commander's. */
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
    .filter((actor) => isPrivy(viewpoint, seatOf(setup, actor)?.side ?? -1))
    .flatMap((actor) => [
      ...recording.notesOf(actor, tick).flatMap((note) => note.marks),
      ...taskMarks(recording, actor, tick),
    ]);
}
