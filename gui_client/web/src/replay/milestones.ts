/** The moments that shape a battle: first contact, turning points, objectives and defeats. */

import { type BattleEvent, perceives, type Viewpoint } from "./event";
import type { EventFormatter } from "./event-formatter";
import type { Recording } from "./recording";
import { leads, total } from "./tallies";
import { teamsOf } from "./teams";
import { seesEverySide, sideOf } from "./viewpoint";

/** A lead counts once it is this share of all the HP that is left. */
const CLEAR_LEAD = 0.06;
/** A lead that is taken within this share of the battle after first contact turns nothing. */
const OPENING = 0.05;
/** Of each kind, only the latest are kept, since a long battle may have any number. */
const MAX_OF_A_KIND = 6;

export interface Milestone {
  tick: number;
  kind: "contact" | "turn" | "objective" | "fall";
  /** The side in whose colour to show it, or -1. */
  side: number;
  text: string;
}

/** The tick at which a team drew ahead in HP, on its way to a clear lead. */
interface TurningPoint {
  tick: number;
  team: number[];
}

function turningPoints(recording: Recording): TurningPoint[] {
  const teams = teamsOf(recording.setup);
  const opening = (recording.firstContact?.tick ?? Infinity) + OPENING * recording.lastTick;
  const points: TurningPoint[] = [];
  let [ahead, aheadSince, clearLeader] = [-1, 0, -1];
  for (const { tick, tallies } of recording.samples) {
    const margins = leads(tallies, teams);
    const leader = margins.findIndex((margin) => margin > 0);
    if (leader !== ahead) [ahead, aheadSince] = [leader, tick];
    const isClear = (margins[leader] ?? 0) > CLEAR_LEAD * total(tallies, teams.flat()).hp;
    if (!isClear || leader === clearLeader) continue;
    clearLeader = leader;
    if (aheadSince > opening) points.push({ tick: aheadSince, team: teams[leader] ?? [] });
  }
  return points;
}

function milestoneOf(
  recording: Recording,
  formatter: EventFormatter,
  event: BattleEvent,
): Milestone {
  const { tick } = event;
  if (event.kind === "attack") return { tick, kind: "contact", side: -1, text: "First contact" };
  const text = formatter.describe(event);
  if (event.kind === "hold" && event.since < 0) return { tick, kind: "objective", side: -1, text };
  if ("side" in event) {
    return { tick, kind: event.kind === "hold" ? "objective" : "fall", side: event.side, text };
  }
  const side = sideOf(recording.setup, event.actor);
  return { tick, kind: "fall", side, text: `${formatter.faction(side)}’s leader ${text}` };
}

/** The milestones that a viewpoint knows of, in order. */
export function milestonesOf(
  recording: Recording,
  formatter: EventFormatter,
  viewpoint: Viewpoint,
): Milestone[] {
  const turns = seesEverySide(recording.setup, viewpoint) ? turningPoints(recording) : [];
  const all = [
    ...recording.notableEvents
      .filter((event) => perceives(viewpoint, event.seen_by))
      .map((event) => milestoneOf(recording, formatter, event)),
    ...turns.map(({ tick, team }): Milestone => {
      const text = `The lead goes to ${formatter.factions(team)}`;
      return { tick, kind: "turn", side: team[0] ?? -1, text };
    }),
  ];
  return [...new Set(all.map(({ kind }) => kind))]
    .flatMap((kind) => all.filter((milestone) => milestone.kind === kind).slice(-MAX_OF_A_KIND))
    .sort((one, other) => one.tick - other.tick);
}
