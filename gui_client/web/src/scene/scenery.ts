/** The models that stand on terrain. The middle of a passable cell is left clear for a warrior. */

import { box, cylinder, ellipsoid, merge, noise, type Shape, TINT } from "./shapes";
import { GOLD, IRON, LEATHER, WOOD } from "./warrior-parts";

const STONE = "#a5a6a8";

/** Several copies of a shape, each slightly different, in a ring about a cell's centre. */
function around(count: number, radius: number, thing: (n: number) => Shape): Shape {
  const copies = Array.from({ length: count }, (_, n) => {
    const size = 0.75 + 0.45 * noise(n, count);
    const angle = ((n + 0.4 * noise(count, n)) * 2 * Math.PI) / count;
    return thing(n).scale(size, size, size).translate(radius, 0, 0).rotateY(angle);
  });
  return merge(...copies);
}

const tuft = () => ellipsoid("#9dbb68", [0.1, 0.13, 0.1], [0, 0.02, 0]);

const pine = (n: number) =>
  merge(
    cylinder(LEATHER, [0.05, 0.06, 0.3, 4], [0, 0.15, 0]),
    cylinder(n % 2 ? "#2c6b45" : "#38794a", [0, 0.36, 0.7, 6], [0, 0.58, 0]),
    cylinder(n % 2 ? "#37804f" : "#4a9256", [0, 0.26, 0.6, 6], [0, 0.98, 0]),
  );

export const SCENERY = {
  grass: () => around(3, 0.1, tuft).translate(0.55, 0, 0),
  pines: () => around(3, 0.62, pine),
  bushes: () =>
    around(5, 0.6, (n) => ellipsoid(n % 2 ? "#55803a" : "#6b9140", [0.3, 0.3, 0.3], [0, 0.16, 0])),
  reeds: () =>
    merge(
      around(7, 0.66, () => cylinder("#b0a95c", [0, 0.04, 0.5, 3], [0, 0.25, 0])),
      around(3, 0.38, () => cylinder("#3f6a66", [0.27, 0.27, 0.02, 6], [0, 0.01, 0])),
    ),
  stones: () => around(5, 0.6, () => ellipsoid(STONE, [0.17, 0.11, 0.14], [0, 0.03, 0])),
  ripples: () => around(2, 0.4, () => box("#8cc6e6", [0.035, 0.01, 0.4], [0, 0.01, 0])),
  crags: () => around(3, 0.66, () => cylinder("#8f8d8c", [0.03, 0.28, 0.6, 5], [0, 0.28, 0])),
  peak: () =>
    merge(
      cylinder("#8b8a8e", [0.27, 0.85, 1, 5], [0, 0.5, 0]),
      cylinder("#f2f5f8", [0, 0.27, 0.45, 5], [0, 1.225, 0]),
    ),
  boulders: () =>
    merge(
      ellipsoid("#96979c", [0.62, 0.72, 0.58], [0, 0.3, 0]),
      around(3, 0.58, () => ellipsoid("#83858b", [0.3, 0.3, 0.3], [0, 0.1, 0])),
    ),
  wall: () =>
    merge(
      cylinder("#b3ada1", [0.98, 1, 1, 6], [0, 0.5, 0]),
      ...[0, 1, 2, 3, 4, 5].map((side) =>
        box("#c9c3b6", [0.2, 0.24, 0.46], [0.73, 1.1, 0]).rotateY((side * Math.PI) / 3),
      ),
    ),
  doorway: () =>
    merge(
      box("#c9c3b6", [0.24, 1.5, 0.5], [-0.76, 0.75, 0]),
      box("#c9c3b6", [0.24, 1.5, 0.5], [0.76, 0.75, 0]),
    ),
  door: (): Shape =>
    merge(
      SCENERY.doorway(),
      box(WOOD, [1.3, 1.25, 0.2], [0, 0.62, 0]),
      box(IRON, [1.3, 0.08, 0.24], [0, 0.3, 0]),
      box(IRON, [1.3, 0.08, 0.24], [0, 0.95, 0]),
    ),
  planks: () =>
    merge(
      ...[-3, -2, -1, 0, 1, 2, 3].map((n) =>
        box(n % 2 ? "#a97a4a" : "#b98a56", [1.55, 0.06, 0.22], [0, 0, n * 0.25]),
      ),
    ),
  flames: () =>
    around(5, 0.52, () =>
      merge(
        cylinder("#ff5a1f", [0, 0.22, 0.62, 4], [0, 0.3, 0]),
        cylinder("#ffd54a", [0, 0.14, 0.42, 4], [-0.1, 0.2, 0.08]),
      ),
    ),
  flag: () =>
    merge(
      cylinder(WOOD, [0.035, 0.045, 2.6, 5], [0, 1.3, 0]),
      ellipsoid(GOLD, [0.08, 0.08, 0.08], [0, 2.64, 0]),
      box(TINT, [0.5, 0.62, 0.03], [0.26, 2.2, 0.05], [0, -0.25, 0]),
      box(0.8, [0.45, 0.56, 0.03], [0.71, 2.18, 0.05], [0, 0.3, 0]),
    ),
};

export type SceneryKind = keyof typeof SCENERY;

export const smoke = (): Shape =>
  around(4, 0.4, () => ellipsoid(TINT, [0.6, 0.55, 0.6], [0, 0.7, 0], 1));
