/** Reading a warrior's profile: what its verbs and state bits stand for. */

import { BASIC_VERBS, codes } from "../generated/events";
import type { Attack, Defence, Misc, Warrior } from "../generated/schemas";

export type Action = Attack | Defence | Misc;
export type Activity =
  "attack" | "defend" | "other" | "move" | "rest" | "wait" | "stunned" | "recovering";

export function actionOf(profile: Warrior, verb: number): Action | undefined {
  return verb < codes.FIRST_ACTION ? undefined : profile.actions[verbName(profile, verb)];
}

export function verbName(profile: Warrior, verb: number): string {
  if (verb === codes.STUNNED) return "stunned";
  if (verb === codes.RECOVERING) return "recovering";
  return BASIC_VERBS[verb] ?? Object.keys(profile.actions)[verb - codes.FIRST_ACTION] ?? "?";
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

export function isMissile(action: Action | undefined): boolean {
  return action?.kind === "offensive" && action.range[1] > 2;
}

export function statesHeld(profile: Warrior, bits: number): string[] {
  const mentioned = Object.values(profile.actions).flatMap((action) => [
    ...action.requires,
    ...action.consumes,
    ...action.grants,
  ]);
  const names = [...new Set([...profile.states, ...mentioned])].sort();
  return names.filter((_, bit) => (bits >> bit) & 1);
}
