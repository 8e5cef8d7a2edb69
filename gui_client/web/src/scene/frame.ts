/** The types and helpers that the parts of the scene share. */

import type { Box3, Object3D, Ray, Vector3 } from "three";
import type { Viewpoint } from "../replay/event";
import type { Cell } from "../replay/hex";
import type { BattleState, WarriorState } from "../replay/state";
import type { WarriorModel } from "./warrior-models";

/** Everything that is needed to draw one frame. */
export interface Frame {
  time: number;
  /** How many events have been applied to the state. */
  count: number;
  state: BattleState;
  viewpoint: Viewpoint;
  selected: number | null;
  targets: Targets | null;
}

/** The targets that a person is choosing among. */
export interface Targets {
  seats: number[];
  cells: Cell[];
}

/** Where a warrior stands, and which way it faces. */
export interface Placement {
  position: Vector3;
  /** The angle about the vertical from +z. */
  heading: number;
}

/** A warrior who is in view, with its model and placement. */
export interface Avatar extends Placement {
  warrior: WarriorState;
  model: WarriorModel;
}

/** The avatars of one frame, by seat. */
export type Avatars = ReadonlyMap<number, Avatar>;

/** What the warriors stand on: a map, or an arena for a battle without one. */
export interface Ground extends Object3D {
  /** The box that the camera frames. */
  readonly bounds: Box3;
  /** The camera's initial angle from the vertical, in radians. */
  readonly tilt: number;
  /** Whether the camera may crop the corners of the bounds, to stand closer. */
  readonly canCropCorners: boolean;
  update(frame: Frame): void;
  placementOf(warrior: WarriorState, frame: Frame): Placement;
  /** The middle of a cell's surface. */
  surface(cell: Cell): Vector3;
  /** The first cell that a ray hits, if any. */
  cellUnder(ray: Ray): Cell | null;
}

/** Models are drawn larger than life, to be legible from above. */
export const MODEL_SCALE = 1.55;

export function headingTo(from: Vector3, to: Vector3): number {
  return Math.atan2(to.x - from.x, to.z - from.z);
}

/** A new point at some height over this one. */
export function above(point: Vector3, height: number): Vector3 {
  return point.clone().setY(point.y + height);
}

export function headHeight({ model }: Avatar): number {
  return MODEL_SCALE * (model.mounted ? 1.55 : 1.25);
}
