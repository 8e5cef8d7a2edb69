/** The meaning of a warrior's verb numbers and state bits, read from its profile. */

import { BASIC_VERBS, codes } from "../generated/events";
import type { Attack, Defence, Misc, Warrior } from "../generated/schemas";

export type Action = Attack | Defence | Misc;
/** The category of what a warrior is doing, which sets its colour and pose. */
export type Activity =
  "attack" | "defend" | "other" | "move" | "rest" | "wait" | "stunned" | "recovering";

/** The action that a verb number stands for, or undefined for a basic verb such as `wait`. */
export function actionOf(profile: Warrior, verb: number): Action | undefined {
  return verb < codes.FIRST_ACTION ? undefined : profile.actions[verbName(profile, verb)];
}

const actionNames = new WeakMap<Warrior, string[]>();

export function verbName(profile: Warrior, verb: number): string {
  if (verb === codes.STUNNED) return "stunned";
  if (verb === codes.RECOVERING) return "recovering";
  if (!actionNames.has(profile)) actionNames.set(profile, Object.keys(profile.actions));
  return BASIC_VERBS[verb] ?? actionNames.get(profile)?.[verb - codes.FIRST_ACTION] ?? "?";
}

export function activityOf(profile: Warrior, verb: number): Activity {
  if (verb === codes.STUNNED) return "stunned";
  if (verb === codes.RECOVERING) return "recovering";
  if (verb === codes.REST) return "rest";
  if (verb === codes.MOVE || verb === codes.GO) return "move";
  const action = actionOf(profile, verb);
  if (!action) return "wait";
  return ({ offensive: "attack", defensive: "defend", misc: "other" } as const)[action.kind];
}

/** Whether an action is an attack with a long enough range to be drawn as a shot. */
export function isMissile(action: Action | undefined): boolean {
  return action?.kind === "offensive" && action.range[1] > 2;
}

/** The names of the states in a bit mask. The bits follow the names' sorted order. */
export function statesHeld(profile: Warrior, bits: number): string[] {
  const mentioned = Object.values(profile.actions).flatMap((action) => [
    ...action.requires,
    ...action.consumes,
    ...action.grants,
  ]);
  const names = [...new Set([...profile.states, ...mentioned])].sort();
  return names.filter((_, bit) => (bits >> bit) & 1);
}
