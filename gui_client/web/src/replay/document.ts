/** Opens the JSON form of a replay. */

import type { ReplayDocument } from "../generated/schemas";
import { DamagedReplay } from "./event";
import { Recording } from "./recording";

/** Where a battle came from. */
export type Origin = Pick<
  ReplayDocument,
  "run" | "series" | "number" | "minds" | "rules_version"
> & { seed?: string | null };

export interface Replay {
  origin: Origin;
  recording: Recording;
}

export function openReplay(text: string): Replay {
  try {
    const { setup, events, notes, ...origin }: ReplayDocument = JSON.parse(text);
    if (origin.format !== "vbattle-replay" || origin.version !== 1) {
      throw new DamagedReplay("it is in a format that this viewer does not know");
    }
    const recording = new Recording(setup);
    recording.append(events, notes);
    return { origin, recording };
  } catch (error) {
    const cause = error instanceof DamagedReplay ? error.message : "part of it is missing";
    throw new DamagedReplay(`This replay is damaged: ${cause}.`);
  }
}
