/** The figure that stands for each kind of warrior. */

import type { Warrior } from "../generated/schemas";
import { isMissile } from "../replay/profile";
import * as gear from "./gear";
import { merge, type Shape, TINT } from "./shapes";

export type Technique = "swing" | "thrust" | "shoot";

export interface Figure {
  body: () => Shape;
  weaponArm: () => Shape;
  otherArm: () => Shape;
  technique: Technique;
  mounted?: true;
}

/** How far a saddle lifts its rider. */
export const SADDLE = 0.3;

const UNARMED: Figure = {
  body: () => merge(gear.trunk(), gear.cap()),
  weaponArm: () => gear.arm(),
  otherArm: () => gear.arm(),
  technique: "swing",
};

const FIGURES = {
  swordsman: {
    body: () => merge(gear.trunk(), gear.crestedHelm()),
    weaponArm: () => gear.arm(gear.sword(), 0.7),
    otherArm: () => gear.arm(gear.roundShield()),
    technique: "swing",
  },
  spearman: {
    body: () => merge(gear.trunk(), gear.pointedHelm()),
    weaponArm: () => gear.arm(gear.spear(), 0.2),
    otherArm: () => gear.arm(gear.tallShield()),
    technique: "thrust",
  },
  archer: {
    body: () => merge(gear.trunk(TINT, gear.LEATHER), gear.hood(0.7), gear.quiver()),
    weaponArm: () => gear.arm(),
    otherArm: () => gear.arm(gear.bow(), 0.6),
    technique: "shoot",
  },
  crossbowman: {
    body: () => merge(gear.trunk(), gear.kettleHat(), gear.quiver()),
    weaponArm: () => gear.arm(gear.crossbow(), 0.6),
    otherArm: () => gear.arm(),
    technique: "shoot",
  },
  knight: {
    body: () =>
      merge(
        merge(gear.trunk(TINT, gear.STEEL), gear.greatHelm()).translate(0, SADDLE, 0),
        gear.horse(),
      ),
    weaponArm: () => gear.arm(gear.lance(), 0.2),
    otherArm: () => gear.arm(gear.tallShield(gear.GOLD)),
    technique: "thrust",
    mounted: true,
  },
  healer: {
    body: () => merge(gear.trunk(gear.LINEN, TINT), gear.hood(TINT), gear.robe()),
    weaponArm: () => gear.arm(gear.staff(), 0.1),
    otherArm: () => gear.arm(),
    technique: "swing",
  },
  sapper: {
    body: () => merge(gear.trunk(TINT, gear.LEATHER), gear.cap(), gear.keg()),
    weaponArm: () => gear.arm(gear.maul(), 0.6),
    otherArm: () => gear.arm(),
    technique: "swing",
  },
  lord: {
    body: () => merge(gear.trunk(TINT, gear.GOLD), gear.crown(), gear.cloak()),
    weaponArm: () => gear.arm(gear.sword(0.68), 0.6),
    otherArm: () => gear.arm(gear.tallShield(gear.GOLD)),
    technique: "swing",
  },
  boxer: UNARMED,
  kicker: UNARMED,
} satisfies Record<string, Figure>;

/** Knights fight a duel on foot. */
const KNIGHT_ON_FOOT: Figure = {
  body: () => merge(gear.trunk(TINT, gear.STEEL), gear.greatHelm(), gear.cloak()),
  weaponArm: FIGURES.lord.weaponArm,
  otherArm: FIGURES.knight.otherArm,
  technique: "swing",
};

/** Chosen by the warrior's name, or failing that by what it can do. */
export function figureFor(profile: Warrior, onMap: boolean): Figure {
  const name = profile.name.toLowerCase();
  const named = Object.entries(FIGURES).find(([kind]) => name.includes(kind))?.[1];
  if (named === FIGURES.knight && !onMap) return KNIGHT_ON_FOOT;
  if (named) return named;

  const actions = Object.values(profile.actions);
  const missile = actions.find(isMissile);
  const attacks = actions.filter((action) => action.kind === "offensive");
  const others = actions.filter((action) => action.kind === "misc");
  if (missile) return missile.requires.length > 0 ? FIGURES.crossbowman : FIGURES.archer;
  if (others.some((action) => action.heal > 0 && action.target === "ally")) return FIGURES.healer;
  if (others.some((action) => action.breaches)) return FIGURES.sapper;
  return attacks.some((attack) => attack.range[1] === 2) ? FIGURES.spearman : FIGURES.swordsman;
}
