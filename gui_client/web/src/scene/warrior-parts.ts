/**
 * The bodies, armour and weapons that warriors' models are built from.
 *
 * Each faces +z. A part that is held has its grip at the origin.
 */

import { arc, box, cylinder, ellipsoid, merge, type Paint, type Shape, TINT } from "./shapes";

export const STEEL = "#cfd6df";
export const IRON = "#7d8794";
export const WOOD = "#8a5d36";
export const LEATHER = "#5d4130";
export const GOLD = "#f3c44d";
export const LINEN = "#f1ebdc";
const SKIN = "#eab98f";
const SHADOW = "#1c1f28";
const QUARTER = Math.PI / 2;

export const sword = (length = 0.55): Shape =>
  merge(
    cylinder(LEATHER, [0.02, 0.02, 0.16, 4], [0, 0, 0]),
    box(GOLD, [0.04, 0.035, 0.2], [0, 0.085, 0]),
    box(STEEL, [0.022, length, 0.075], [0, 0.1 + length / 2, 0]),
    cylinder(STEEL, [0, 0.038, 0.1, 4], [0, 0.15 + length, 0]).scale(0.3, 1, 1),
  );

export const spear = (): Shape =>
  merge(
    cylinder(WOOD, [0.02, 0.02, 1.35, 4], [0, 0.3, 0]),
    cylinder(STEEL, [0, 0.055, 0.24, 4], [0, 1.08, 0]),
  );

export const lance = (): Shape => merge(spear(), box(TINT, [0.012, 0.15, 0.28], [0, 0.84, -0.15]));

export const staff = (): Shape =>
  merge(
    cylinder(WOOD, [0.022, 0.022, 1.05, 4], [0, 0.15, 0]),
    ellipsoid("#8dffc0", [0.085, 0.11, 0.085], [0, 0.75, 0]),
  );

export const maul = (): Shape =>
  merge(
    cylinder(WOOD, [0.024, 0.024, 0.62, 4], [0, 0.2, 0]),
    box(IRON, [0.15, 0.15, 0.3], [0, 0.5, 0]),
  );

export const bow = (): Shape =>
  merge(
    arc(WOOD, [0.46, 0.026, 2], [0, 0, -0.44], [0, -QUARTER, 0]),
    box(LINEN, [0.008, 0.77, 0.008], [0, 0, -0.19]),
  );

export const crossbow = (): Shape =>
  merge(
    box(WOOD, [0.06, 0.06, 0.5], [0.1, 0.04, 0.1]),
    arc(IRON, [0.32, 0.024, 1.9], [0.1, 0.06, 0.02], [QUARTER, -QUARTER, 0]),
  );

export const roundShield = (): Shape =>
  merge(
    cylinder(IRON, [0.235, 0.235, 0.03, 10], [0, 0, 0.05], [QUARTER, 0, 0]),
    cylinder(TINT, [0.2, 0.2, 0.04, 10], [0, 0, 0.06], [QUARTER, 0, 0]),
    cylinder(STEEL, [0.02, 0.065, 0.06, 6], [0, 0, 0.1], [QUARTER, 0, 0]),
  );

export const tallShield = (cross: Paint = LINEN): Shape =>
  merge(
    box(TINT, [0.33, 0.34, 0.04], [0, 0.06, 0.06]),
    box(TINT, [0.233, 0.233, 0.04], [0, -0.11, 0.06], [0, 0, Math.PI / 4]),
    box(cross, [0.06, 0.44, 0.012], [0, 0, 0.083]),
    box(cross, [0.32, 0.06, 0.012], [0, 0.08, 0.083]),
  );

/** A tunic in the faction's colour, and a head. The feet are at y = 0. */
export const torso = (cloth: Paint = TINT, shoulders: Paint = IRON): Shape =>
  merge(
    cylinder(cloth, [0.2, 0.15, 0.28], [0, 0.62, 0]),
    cylinder(LEATHER, [0.16, 0.16, 0.05], [0, 0.47, 0]),
    cylinder(cloth, [0.15, 0.215, 0.17], [0, 0.37, 0]),
    ellipsoid(shoulders, [0.1, 0.08, 0.11], [-0.22, 0.73, 0]),
    ellipsoid(shoulders, [0.1, 0.08, 0.11], [0.22, 0.73, 0]),
    cylinder(SKIN, [0.135, 0.115, 0.22, 8], [0, 0.87, 0]),
    box(SHADOW, [0.026, 0.036, 0.02], [-0.05, 0.885, 0.113]),
    box(SHADOW, [0.026, 0.036, 0.02], [0.05, 0.885, 0.113]),
  );

export const crestedHelm = (): Shape =>
  merge(
    cylinder(STEEL, [0.125, 0.18, 0.14, 8], [0, 0.99, -0.01]),
    cylinder(STEEL, [0.16, 0.165, 0.14, 8], [0, 0.86, -0.06]),
    box(STEEL, [0.03, 0.1, 0.02], [0, 0.89, 0.145]),
    ellipsoid(TINT, [0.04, 0.11, 0.19], [0, 1.08, -0.03]),
  );

export const pointedHelm = (): Shape => cylinder(STEEL, [0, 0.165, 0.26, 8], [0, 1.05, 0]);

export const kettleHat = (): Shape =>
  merge(
    cylinder(STEEL, [0.14, 0.25, 0.05, 8], [0, 0.95, 0]),
    cylinder(TINT, [0.08, 0.14, 0.1, 8], [0, 1.02, 0]),
  );

export const greatHelm = (): Shape =>
  merge(
    cylinder(STEEL, [0.145, 0.155, 0.28, 8], [0, 0.9, 0]),
    cylinder(SHADOW, [0.14, 0.14, 0.035, 8], [0, 0.92, 0.02]),
    ellipsoid(TINT, [0.04, 0.09, 0.16], [0, 1.09, -0.08], 1),
  );

export const hood = (cloth: Paint): Shape =>
  merge(
    cylinder(cloth, [0, 0.18, 0.26], [0, 1.04, -0.03], [-0.3, 0, 0]),
    cylinder(cloth, [0.15, 0.18, 0.2], [0, 0.85, -0.06]),
  );

export const cap = (): Shape => cylinder(TINT, [0.11, 0.155, 0.1, 8], [0, 0.98, 0]);

export const crown = (): Shape =>
  merge(
    cylinder(GOLD, [0.155, 0.14, 0.08, 8], [0, 0.99, 0]),
    ...[0, 1, 2, 3, 4].map((point) =>
      cylinder(GOLD, [0, 0.045, 0.12, 4], [0, 1.08, 0.12]).rotateY(point * 0.4 * Math.PI),
    ),
    ellipsoid(LINEN, [0.1, 0.09, 0.06], [0, 0.78, 0.1]),
  );

export const cloak = (): Shape => box(0.7, [0.42, 0.62, 0.03], [0, 0.46, -0.24], [0.25, 0, 0]);
export const quiver = (): Shape =>
  merge(
    cylinder(LEATHER, [0.06, 0.05, 0.36, 5], [0, 0.66, -0.21], [0, 0, 0.4]),
    cylinder(LINEN, [0.06, 0.03, 0.1, 5], [-0.09, 0.87, -0.21], [0, 0, 0.4]),
  );
export const keg = (): Shape =>
  cylinder(WOOD, [0.14, 0.14, 0.34], [0, 0.62, -0.28], [0, 0, QUARTER]);
export const robe = (): Shape =>
  merge(
    cylinder(LINEN, [0.16, 0.26, 0.42], [0, 0.25, 0]),
    box(TINT, [0.12, 0.66, 0.03], [0, 0.42, 0.205], [-0.08, 0, 0]),
  );

/** A horse without its legs, which are animated separately. */
export const horse = (): Shape =>
  merge(
    box(TINT, [0.36, 0.32, 0.8], [0, 0.46, 0]),
    box(LINEN, [0.375, 0.05, 0.815], [0, 0.31, 0]),
    box("#e7dfd2", [0.16, 0.42, 0.2], [0, 0.72, 0.4], [0.45, 0, 0]),
    box("#e7dfd2", [0.14, 0.15, 0.34], [0, 0.86, 0.6], [0.55, 0, 0]),
    box(LEATHER, [0.05, 0.44, 0.08], [0, 0.8, 0.3], [0.45, 0, 0]),
    box(LEATHER, [0.07, 0.36, 0.07], [0, 0.42, -0.47], [0.35, 0, 0]),
    box(IRON, [0.5, 0.26, 0.12], [0, 0.5, 0.05]),
  );

/** A leg, with its hip at the origin. */
export const leg = (): Shape =>
  merge(
    box("#3d4352", [0.1, 0.24, 0.11], [0, -0.11, 0]),
    box(LEATHER, [0.115, 0.12, 0.16], [0, -0.28, 0.02]),
  );

/** A bent arm, with its shoulder at the origin, and optionally something in its hand. */
export function arm(held?: Shape, tilt = 0): Shape {
  return merge(
    box(0.75, [0.085, 0.2, 0.09], [0, -0.09, 0]),
    box(LEATHER, [0.08, 0.08, 0.18], [0, -0.18, 0.07]),
    box(SKIN, [0.075, 0.085, 0.08], [0, -0.18, 0.19]),
    ...(held ? [held.rotateX(tilt).translate(0, -0.18, 0.19)] : []),
  );
}
