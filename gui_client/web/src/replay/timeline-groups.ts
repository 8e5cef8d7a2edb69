/** The timeline's groups of warriors, and which of them matter at a given time. */

import { pluralOf } from "../format";
import { type Activity, activityOf } from "./actions";
import { perceives, type Viewpoint } from "./event";
import type { Recording } from "./recording";
import { enteredWarriors, type WarriorState } from "./state";

export const GROUPINGS = ["kind", "unit"] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** A side's warriors of one kind, or of one unit. */
export class WarriorGroup {
  readonly members: WarriorState[] = [];
  private readonly activities = new Map<number, Map<Activity, number>>();

  constructor(
    private readonly recording: Recording,
    private readonly viewpoint: Viewpoint,
    readonly key: string,
    readonly side: number,
    readonly name: string,
  ) {}

  /** How many members were seen doing each thing in the course of a tick. */
  activitiesAt(tick: number): Map<Activity, number> {
    let counts = this.activities.get(tick);
    if (counts) return counts;
    counts = new Map();
    for (const { seat, profile } of this.members) {
      const [span] = this.recording.timelineRows[seat]?.between(tick + 0.5, tick + 0.5) ?? [];
      if (!span || !perceives(this.viewpoint, span.seenBy)) continue;
      const activity = activityOf(profile, span.verb);
      counts.set(activity, (counts.get(activity) ?? 0) + 1);
    }
    this.activities.set(tick, counts);
    return counts;
  }

  /** The members that were seen to act between two ticks: those that attacked, and the rest. */
  activeBetween(from: number, to: number): { fighting: number[]; others: number[] } {
    const active = { fighting: [] as number[], others: [] as number[] };
    for (const { seat } of this.members) {
      const spans = this.recording.timelineRows[seat]?.between(from, to) ?? [];
      const seen = spans.filter((span) => perceives(this.viewpoint, span.seenBy));
      if (seen.length === 0) continue;
      active[seen.some((span) => span.attack !== null) ? "fighting" : "others"].push(seat);
    }
    return active;
  }
}

/** The groups of all who have entered. The sides take turns, so that each is near the top. */
export function groupWarriors(
  recording: Recording,
  grouping: Grouping,
  viewpoint: Viewpoint,
): WarriorGroup[] {
  const { seats, units, sides } = recording.setup;
  const bySide = sides.map(() => new Map<string, WarriorGroup>());
  for (const warrior of enteredWarriors(recording.latest)) {
    const { seat, side, profile } = warrior;
    const unit = units[(seats[seat]?.unit ?? 0) - seats.length];
    const isInUnit = grouping === "unit" && unit && unit.parent !== null;
    const name = isInUnit ? unit.name : pluralOf(profile.name);
    const key = `${side} ${isInUnit ? seats[seat]?.unit : name}`;
    const group = bySide[side]?.get(key) ?? new WarriorGroup(recording, viewpoint, key, side, name);
    group.members.push(warrior);
    bySide[side]?.set(key, group);
  }
  return bySide
    .flatMap((groups) => [...groups.values()].map((group, rank) => ({ group, rank })))
    .sort((one, other) => one.rank - other.rank)
    .map(({ group }) => group);
}

/** A line of the timeline: a group's summary, or one warrior. */
export type TimelineLine = { group: WarriorGroup; isOpen: boolean } | { seat: number };

/**
 * The lines for a period, with those who fight in it first, and without those who are gone.
 *
 * The selected warrior is always listed, under its group.
 */
export function linesBetween(
  groups: WarriorGroup[],
  [from, to]: readonly [number, number],
  open: ReadonlySet<string>,
  selected: number | null,
): TimelineLine[] {
  return groups
    .map((group) => ({ group, ...group.activeBetween(from, to) }))
    .sort((one, other) => other.fighting.length - one.fighting.length)
    .flatMap(({ group, fighting, others }) => {
      const chosen = group.members.filter(({ seat }) => seat === selected).map(({ seat }) => seat);
      const active = [...fighting, ...others];
      if (active.length + chosen.length === 0) return [];
      const isOpen = open.has(group.key);
      const seats = new Set(isOpen ? [...active, ...chosen] : chosen);
      return [{ group, isOpen }, ...[...seats].map((seat) => ({ seat }))];
    });
}
