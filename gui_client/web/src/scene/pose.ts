/** How a warrior holds itself. It depends only on the state and the time, so seeking is free. */

import { codes } from "../generated/events";
import { clamp } from "../numbers";
import { actionOf, activityOf, isMissile } from "../replay/profile";
import type { Fighter } from "../replay/state";
import type { Technique } from "./figures";

/** Angles are in radians, and an arm rises as its angle falls. */
const AT_EASE = {
  lean: 0,
  sway: 0,
  twist: 0,
  crouch: 0,
  lunge: 0,
  stride: 0.12,
  weapon: 0,
  reach: 0,
  other: 0,
  /** How far the other arm has come round to the front. */
  guard: 0,
  fallen: 0,
};

export type Pose = typeof AT_EASE;
type Gesture = Partial<Pose>;

const AIM: Gesture = { weapon: -0.6, other: -0.6, guard: 0.7, stride: 0.3 };
const WIND_UP: Record<Technique, Gesture> = {
  swing: { weapon: -1.55, twist: -0.35, lean: -0.08, stride: 0.35, lunge: -0.1 },
  thrust: { weapon: 1.25, reach: -0.12, twist: -0.5, lean: -0.1, stride: 0.35, lunge: -0.1 },
  shoot: { ...AIM, reach: -0.1, twist: -0.2 },
};
const STRIKE: Record<Technique, Gesture> = {
  swing: { weapon: 0.35, reach: 0.24, twist: 0.45, lean: 0.22, stride: 0.6, lunge: 0.42 },
  thrust: { weapon: 1.15, reach: 0.36, twist: 0.35, lean: 0.16, stride: 0.6, lunge: 0.3 },
  shoot: { ...AIM, lean: -0.08 },
};
const GUARD: Gesture = { guard: 1, other: -0.35, weapon: -0.3, crouch: 0.06, stride: 0.5 };
const KNEEL: Gesture = { crouch: 0.2, lean: 0.32, stride: 1.1, weapon: 0.5, other: 0.4 };
const REEL: Gesture = { lean: -0.38, lunge: -0.14, other: -0.5 };
const OFF_BALANCE: Gesture = { lean: 0.25, lunge: 0.2, stride: 0.55, weapon: 0.7, other: 0.5 };
const FALLEN: Gesture = { fallen: 1, weapon: 0.9, other: 1.1, stride: 0.25, lunge: 0 };

/** In ticks: how long a blow takes to land, and how long its effect lasts. */
const SWING = 0.8;
export const AFTERMATH = 2;

/** From 0 to 1 over some ticks, gently at both ends. */
function ease(time: number, from: number, ticks: number): number {
  const share = clamp((time - from) / ticks);
  return share * share * (3 - 2 * share);
}

export function poseOf(fighter: Fighter, technique: Technique, time: number): Pose {
  const pose = { ...AT_EASE };
  const blend = (gesture: Gesture, weight: number) => {
    for (const [joint, value] of Object.entries(gesture) as [keyof Pose, number][]) {
      pose[joint] += (value - pose[joint]) * weight;
    }
  };
  const fading = (tick: number) => 1 - ease(time, tick, AFTERMATH);
  const techniqueOf = (verb: number) =>
    technique === "shoot" && !isMissile(actionOf(fighter.profile, verb)) ? "swing" : technique;
  const { doing, dealt, taken, hurt, stun, recovery, death } = fighter;

  if (doing) {
    const begun = ease(time, doing.since, 1);
    const progress = clamp((time - doing.since) / (doing.due - doing.since));
    switch (activityOf(fighter.profile, doing.verb)) {
      case "attack":
        blend(WIND_UP[techniqueOf(doing.verb)], ease(progress, 0, 0.6));
        blend(STRIKE[techniqueOf(doing.verb)], ease(time, doing.due - SWING, SWING));
        break;
      case "defend":
        blend(GUARD, begun);
        break;
      case "rest":
        blend(KNEEL, begun * (1 - ease(time, doing.due - 1, 1)));
        break;
      case "move":
        blend({ stride: 0.65 * Math.sin(progress * 4 * Math.PI), lean: 0.1 }, 1);
        break;
      case "other":
        blend({ weapon: -0.8 + 0.25 * Math.sin(time * 2), other: -0.7 }, begun);
        break;
    }
  }
  if (recovery) blend(OFF_BALANCE, 1 - ease(time, recovery.since, recovery.until - recovery.since));
  if (stun) blend({ sway: 0.2 * Math.sin(time * 1.8), lean: 0.2, weapon: 0.9, other: 0.8 }, 1);
  if (taken?.attack.outcome === codes.BLOCKED) blend(GUARD, fading(taken.attack.tick));
  else if (hurt) blend(REEL, fading(hurt.tick));
  if (dealt) blend(STRIKE[techniqueOf(dealt.attack.verb)], fading(dealt.attack.tick));
  if (death) blend({ ...AT_EASE, ...FALLEN }, ease(time, death.tick, AFTERMATH));
  return pose;
}
