/** The types and helpers that the parts of the scene share. */

import type { Box3, Object3D, Ray, Vector3 } from "three";
import type { Viewpoint } from "../replay/event";
import type { HeatCell } from "../replay/heat";
import type { Cell } from "../replay/hex";
import type { BattleState, WarriorState } from "../replay/state";
import type { WarriorModel } from "./warrior-models";

/** The camera frames the fighting, the whole map, the selected warrior, or the map from above. */
export const CAMERA_MODES = ["auto", "map", "follow", "top"] as const;
export type CameraMode = (typeof CAMERA_MODES)[number];

/** The point that the camera looks at, and where it stands from there. Angles are in radians. */
export type CameraPose = [
  x: number,
  y: number,
  z: number,
  distance: number,
  tilt: number,
  azimuth: number,
];

/** The colour that a side shares with its allies, or undefined if it has none. */
export type TeamColour = (side: number) => string | undefined;

/** Everything that is needed to draw one frame. */
export interface Frame {
  time: number;
  /** How many events have been applied to the state. */
  count: number;
  state: BattleState;
  viewpoint: Viewpoint;
  selected: number | null;
  targets: Targets | null;
  camera: CameraMode;
  /** Where the user has put the camera, if anywhere. */
  pose: CameraPose | null;
  heatCells: HeatCell[];
  /** Whether every warrior has a bar, however far away it is. */
  showsBars: boolean;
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
  /** Whether it may be seen from its side, if it fits the canvas better so. */
  readonly canTurn: boolean;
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
