/** The parser of a replay's JSON form. */

import type { BattleContext, ReplayDocument, Setup } from "../generated/schemas";
import { DamagedReplayError } from "./event";
import { Recording } from "./recording";

/** A battle's identity: its run, number, minds and seed, and what is shown of its run. */
export type Origin = Pick<
  ReplayDocument,
  "run" | "series" | "number" | "minds" | "rules_version"
> & { seed?: string | null; context?: BattleContext | null };

/** A battle's recording, with its identity. */
export interface Replay {
  origin: Origin;
  recording: Recording;
  /** Each side's faction. The recording's setup has the name to show instead, if there is one. */
  lineup: string[];
}

/** Gives the sides and their top units these names, and returns the factions that they had. */
function renameSides({ sides, units }: Setup, names: string[]): string[] {
  const lineup = sides.map((side) => side.faction);
  for (const [index, side] of sides.entries()) {
    const top = units.find((unit) => unit.side === index && unit.name === side.faction);
    side.faction = names[index] ?? side.faction;
    if (top) top.name = side.faction;
  }
  return lineup;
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
    return { origin, recording, lineup: renameSides(setup, origin.context?.side_names ?? []) };
  } catch (error) {
    const cause = error instanceof DamagedReplayError ? error.message : "part of it is missing";
    throw new DamagedReplayError(`This replay is damaged: ${cause}.`);
  }
}
