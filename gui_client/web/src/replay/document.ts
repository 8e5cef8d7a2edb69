/** The parser of a replay's JSON form. */

import type { ReplayDocument } from "../generated/schemas";
import { DamagedReplayError } from "./event";
import { Recording } from "./recording";

/** A battle's identity: its run, number, minds and seed. */
export type Origin = Pick<
  ReplayDocument,
  "run" | "series" | "number" | "minds" | "rules_version"
> & { seed?: string | null };

/** A battle's recording, with its identity. */
export interface Replay {
  origin: Origin;
  recording: Recording;
}

/** Parses a replay. Throws DamagedReplayError, with a message for the user, if it cannot. */
export function openReplay(text: string): Replay {
  try {
    const { setup, events, notes, ...origin }: ReplayDocument = JSON.parse(text);
    if (origin.format !== "vbattle-replay" || origin.version !== 1) {
      throw new DamagedReplayError("it is in a format that this viewer does not know");
    }
    const recording = new Recording(setup);
    recording.append(events, notes);
    return { origin, recording };
  } catch (error) {
    const cause = error instanceof DamagedReplayError ? error.message : "part of it is missing";
    throw new DamagedReplayError(`This replay is damaged: ${cause}.`);
  }
}
