/** Commanders' plans against what happened, and each unit's losses. It follows `review.py`. */

import type { Assignment, Mark, Phase, Plan, Setup } from "../generated/schemas";
import { clamp, roundAtLeast } from "../numbers";
import type { Recording } from "./recording";
import { seatOf } from "./viewpoint";

const MOST_SPANS = 8;

/** Whoever fell after tick `started`, and by tick `ended`, fell in it. */
export interface Period {
  started: number;
  ended: number;
  name: string;
}

export interface TimedPhase extends Phase {
  /** Null if it never started. */
  period: Period | null;
}

export interface TimedPlan extends Plan {
  /** Among its commander's plans, from 1. */
  number: number;
  ended: number;
  phases: TimedPhase[];
}

/** A unit with those under it, or a group that a commander made. */
export interface Branch {
  unit: Assignment["unit"];
  depth: number;
  seats: number[];
}

/** Each as it was last told. Its ticks are a mind's word, so they are kept in bounds. */
export function plansOf(recording: Recording, commander: number): TimedPlan[] {
  const told = [...(recording.plans.get(commander) ?? [])].sort(([one], [other]) => one - other);
  return told.map(([made, plan], index) => {
    const ended = told[index + 1]?.[0] ?? Math.max(made, recording.lastTick);
    const number = index + 1;
    const phases: TimedPhase[] = plan.phases.map((phase, place) => {
      const name = `${number}.${place + 1} ${phase.name}`;
      const started = clamp(phase.started ?? 0, made, ended);
      return { ...phase, period: phase.started === null ? null : { started, ended, name } };
    });
    periodsOf(phases).forEach((period, place, all) => {
      period.ended = all[place + 1]?.started ?? ended;
    });
    return { ...plan, number, made, ended, phases };
  });
}

function periodsOf(phases: TimedPhase[]): Period[] {
  return phases.flatMap(({ period }) => period ?? []).sort((a, b) => a.started - b.started);
}

export function planAt(plans: TimedPlan[], tick: number): TimedPlan | undefined {
  return plans.findLast((plan) => plan.made <= tick);
}

export function phaseAt({ phases }: TimedPlan, tick: number): TimedPhase | undefined {
  const present = periodsOf(phases).findLast(({ started }) => started <= tick);
  return phases.find(({ period }) => period === present);
}

/** The places and routes of the tasks that a commander's units are at. */
export function taskMarks(recording: Recording, commander: number, tick: number): Mark[] {
  if (!recording.plans.has(commander)) return [];
  const plan = planAt(plansOf(recording, commander), tick);
  const tasks = (plan && phaseAt(plan, tick))?.tasks ?? [];
  return tasks.flatMap(({ unit, verb, cells, route, ended }): Mark[] => {
    if (ended !== null && ended < tick) return [];
    const label = `${unitName(recording.setup, unit)}: ${verb}`;
    return [
      { shape: "cells", cells, label, values: [] },
      { shape: "path", cells: route, label: cells.length > 0 ? "" : label, values: [] },
    ];
  });
}

export function unitName(setup: Setup, unit: Branch["unit"]): string {
  return typeof unit === "string" ? unit : (seatOf(setup, unit)?.name ?? `unit ${unit}`);
}

/** Those of a side who have told of a plan, the highest first. */
export function plannersOf({ setup, plans }: Recording, side: number): number[] {
  const units = unitsOf(setup, side).sort((one, other) => one.depth - other.depth);
  const actors = [...units.map(({ unit }) => Number(unit)), ...(units[0]?.seats ?? [])];
  return actors.filter((actor) => plans.has(actor));
}

/** A side's top unit, and then each one under it, as in a table of contents. */
export function unitsOf({ seats, units, sides }: Setup, side: number): Branch[] {
  const members = units.map((): number[] => []);
  const below = units.map((): number[] => []);
  for (const [seat, { unit }] of seats.entries()) members[unit - seats.length]?.push(seat);
  for (const [index, { parent }] of units.entries()) {
    if (parent !== null) below[parent - seats.length]?.push(seats.length + index);
  }
  const grow = (unit: number, depth: number): Branch[] => {
    // Taking the list empties it, so a damaged replay cannot lead this round in a circle.
    const trees = (below[unit - seats.length]?.splice(0) ?? []).map((one) => grow(one, depth + 1));
    const theirs = trees.flatMap(([top]) => top?.seats ?? []);
    return [
      { unit, depth, seats: [...(members[unit - seats.length] ?? []), ...theirs] },
      ...trees.flat(),
    ];
  };
  return grow(sides[side]?.unit ?? -1, 0);
}

/** A warrior counts in the last group that it was put in. */
export function groupsOf(plans: Plan[], { seats }: Branch): Branch[] {
  const groups = plans.flatMap((plan) => Object.entries(plan.groups));
  const homes = new Map(groups.flatMap(([name, members]) => members.map((seat) => [seat, name])));
  return [...new Set(groups.map(([name]) => name))]
    .map((unit) => ({ unit, depth: 1, seats: seats.filter((seat) => homes.get(seat) === unit) }))
    .filter((group) => group.seats.length > 0);
}

/** The phases of these plans and the gaps between, or with no plans, equal spans of time. */
export function lossPeriods({ firstTick, lastTick }: Recording, plans: TimedPlan[]): Period[] {
  const periods = plans[0]
    ? [{ started: 0, ended: plans[0].made, name: "no plan" }, ...plans.flatMap(coverage)]
    : equalPeriods(lastTick);
  // A live battle's earlier dead all fall at the tick at which the viewer joined.
  return periods
    .map((period) => ({ ...period, started: Math.max(firstTick, period.started) }))
    .filter(({ started, ended }) => started < ended);
}

function coverage({ made, ended, phases }: TimedPlan): Period[] {
  const periods = periodsOf(phases);
  const name = phases.length > 0 ? "waiting" : "no plan";
  return [{ started: made, ended: periods[0]?.started ?? ended, name }, ...periods];
}

function equalPeriods(ticks: number): Period[] {
  const size = roundAtLeast(ticks / MOST_SPANS);
  return Array.from({ length: Math.ceil(ticks / size) }, (_, span) => ({
    started: span * size,
    ended: Math.min(ticks, (span + 1) * size),
    name: "",
  }));
}
