/** The drawing of warriors' bodies. */

import {
  Color,
  Euler,
  Group,
  Matrix4,
  Shape as Polygon,
  RingGeometry,
  ShapeGeometry,
  Vector2,
  Vector3,
} from "three";
import type { Outline, StyleBySide } from "../faction-styles";
import { Batch, Batches } from "./batch";
import { type Avatar, type Avatars, above, MODEL_SCALE, type TeamColour } from "./frame";
import { type Pose, poseOf } from "./pose";
import type { Shape, Vec3 } from "./shapes";
import { SADDLE_HEIGHT } from "./warrior-models";
import { leg } from "./warrior-parts";

const DEAD_TINT = new Color("#4a4a50");
const SIZE = new Vector3().setScalar(MODEL_SCALE);
const HIP = 0.34;
const SHOULDER = 0.72;
/** Each leg's x and z, and which way it steps first. */
const TWO_LEGS: Vec3[] = [
  [-0.085, 0, 1],
  [0.085, 0, -1],
];
const FOUR_LEGS: Vec3[] = [
  [-0.11, 0.3, 1],
  [0.11, 0.3, -1],
  [-0.11, -0.3, -1],
  [0.11, -0.3, 1],
];

const angles = new Euler();
const local = new Matrix4();

function joint(parent: Matrix4, at: Vec3, rotation: Vec3): Matrix4 {
  local.makeRotationFromEuler(angles.set(...rotation, "YXZ")).setPosition(...at);
  return parent.clone().multiply(local);
}

function basePlate(emblem: Outline): Batch {
  const polygon = new Polygon(emblem.map(([x, y]) => new Vector2(x, -y)));
  return Batch.unlit(new ShapeGeometry(polygon).rotateX(-Math.PI / 2), 0.75);
}

/** The meshes of all warriors: one batch for each part of each model, however many use it. */
export class WarriorMeshes extends Group {
  private readonly limbs = new Batches<() => Shape>((model) => new Batch(model()));
  private readonly plates = new Batches(basePlate);
  private readonly teamRings = Batch.unlit(new RingGeometry(0.64, 0.8, 20).rotateX(-Math.PI / 2));

  constructor(
    private readonly styleOf: StyleBySide,
    private readonly teamColour: TeamColour,
  ) {
    super();
    this.add(this.limbs, this.plates, this.teamRings);
  }

  update(avatars: Avatars, time: number): void {
    this.limbs.reset();
    this.plates.reset();
    this.teamRings.reset();
    for (const avatar of avatars.values()) {
      const style = this.styleOf(avatar.warrior.side);
      const pose = poseOf(avatar.warrior, avatar.model.attackStyle, time);
      const colour = new Color(style.colour).lerp(DEAD_TINT, 0.8 * pose.fallen);
      this.assemble(avatar, pose, colour);
      if (avatar.warrior.death) continue;
      this.plates.of(style.emblem).addUpright(above(avatar.position, 0.05), colour, 0, 0.62);
      const teamColour = this.teamColour(avatar.warrior.side);
      if (teamColour)
        this.teamRings.addUpright(above(avatar.position, 0.05), new Color(teamColour));
    }
  }

  private assemble({ model, position, heading }: Avatar, pose: Pose, colour: Color): void {
    const add = (limb: () => Shape, matrix: Matrix4) => this.limbs.of(limb).addCopy(matrix, colour);
    const fall = (pose.fallen * Math.PI) / 2;
    // A horse neither kneels nor twists, and it falls on its side.
    const [flex, lift] = model.mounted ? [0.2, SADDLE_HEIGHT] : [1, 0];
    const feet = joint(
      new Matrix4().makeRotationY(heading).scale(SIZE).setPosition(position),
      [0, 0.05 * pose.fallen - flex * pose.crouch, pose.lunge + 0.45 * pose.fallen],
      model.mounted ? [0, 0, fall] : [-fall, 0, 0],
    );
    for (const [x, z, step] of model.mounted ? FOUR_LEGS : TWO_LEGS) {
      add(leg, joint(feet, [x, HIP, z], [step * pose.stride, 0, 0]));
    }

    const hips = joint(feet, [0, HIP, 0], [flex * pose.lean, flex * pose.twist, pose.sway]);
    const torso = joint(hips, [0, -HIP, 0], [0, 0, 0]);
    const y = SHOULDER + lift;
    const { guard } = pose;
    add(model.body, torso);
    add(model.weaponArm, joint(torso, [-0.25, y, pose.reach], [pose.weapon, 0, 0]));
    add(
      model.otherArm,
      joint(torso, [0.25 - 0.1 * guard, y, 0.12 * guard], [pose.other, 0.45 - 0.7 * guard, 0]),
    );
  }
}
