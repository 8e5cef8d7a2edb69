/** Draws the warriors: a batch for each limb of each figure, however many there are. */

import {
  Color,
  Euler,
  Group,
  Matrix4,
  Shape as Polygon,
  ShapeGeometry,
  Vector2,
  Vector3,
} from "three";
import type { Heraldry, Outline } from "../heraldry";
import { Batch, Batches } from "./batch";
import { SADDLE } from "./figures";
import { above, FIGURE_SIZE, type Piece, type Pieces } from "./frame";
import { leg } from "./gear";
import { type Pose, poseOf } from "./pose";
import type { Shape, Triple } from "./shapes";

const ASHEN = new Color("#4a4a50");
const SIZE = new Vector3().setScalar(FIGURE_SIZE);
const HIP = 0.34;
const SHOULDER = 0.72;
/** Each leg's x and z, and which way it steps first. */
const TWO_LEGS: Triple[] = [
  [-0.085, 0, 1],
  [0.085, 0, -1],
];
const FOUR_LEGS: Triple[] = [
  [-0.11, 0.3, 1],
  [0.11, 0.3, -1],
  [-0.11, -0.3, -1],
  [0.11, -0.3, 1],
];

const angles = new Euler();
const local = new Matrix4();

function joint(parent: Matrix4, at: Triple, turn: Triple): Matrix4 {
  local.makeRotationFromEuler(angles.set(...turn, "YXZ")).setPosition(...at);
  return parent.clone().multiply(local);
}

function plate(emblem: Outline): Batch {
  const polygon = new Polygon(emblem.map(([x, y]) => new Vector2(x, -y)));
  return Batch.unlit(new ShapeGeometry(polygon).rotateX(-Math.PI / 2), 0.75);
}

export class Troops extends Group {
  private readonly limbs = new Batches<() => Shape>((model) => new Batch(model()));
  private readonly plates = new Batches(plate);

  constructor(private readonly heraldry: Heraldry) {
    super();
    this.add(this.limbs, this.plates);
  }

  update(pieces: Pieces, time: number): void {
    this.limbs.empty();
    this.plates.empty();
    for (const piece of pieces.values()) {
      const arms = this.heraldry(piece.fighter.side);
      const pose = poseOf(piece.fighter, piece.figure.technique, time);
      const colour = new Color(arms.colour).lerp(ASHEN, 0.8 * pose.fallen);
      this.assemble(piece, pose, colour);
      if (piece.fighter.death) continue;
      this.plates.of(arms.emblem).stand(above(piece.position, 0.05), colour, 0, 0.62);
    }
  }

  private assemble({ figure, position, heading }: Piece, pose: Pose, colour: Color): void {
    const put = (limb: () => Shape, matrix: Matrix4) => this.limbs.of(limb).put(matrix, colour);
    const fall = (pose.fallen * Math.PI) / 2;
    // A horse neither kneels nor twists, and it falls on its side.
    const [supple, seat] = figure.mounted ? [0.2, SADDLE] : [1, 0];
    const feet = joint(
      new Matrix4().makeRotationY(heading).scale(SIZE).setPosition(position),
      [0, 0.05 * pose.fallen - supple * pose.crouch, pose.lunge + 0.45 * pose.fallen],
      figure.mounted ? [0, 0, fall] : [-fall, 0, 0],
    );
    for (const [x, z, step] of figure.mounted ? FOUR_LEGS : TWO_LEGS) {
      put(leg, joint(feet, [x, HIP, z], [step * pose.stride, 0, 0]));
    }

    const hips = joint(feet, [0, HIP, 0], [supple * pose.lean, supple * pose.twist, pose.sway]);
    const trunk = joint(hips, [0, -HIP, 0], [0, 0, 0]);
    const y = SHOULDER + seat;
    const { guard } = pose;
    put(figure.body, trunk);
    put(figure.weaponArm, joint(trunk, [-0.25, y, pose.reach], [pose.weapon, 0, 0]));
    put(
      figure.otherArm,
      joint(trunk, [0.25 - 0.1 * guard, y, 0.12 * guard], [pose.other, 0.45 - 0.7 * guard, 0]),
    );
  }
}
