/** What the parts of the scene are given to draw one picture. */

import type { Box3, Object3D, Ray, Vector3 } from "three";
import type { Viewpoint } from "../replay/event";
import type { Cell } from "../replay/hex";
import type { BattleState, Fighter } from "../replay/state";
import type { Figure } from "./figures";

export interface Frame {
  time: number;
  /** How many events the state has had. */
  count: number;
  state: BattleState;
  viewpoint: Viewpoint;
  selected: number | null;
  offered: Offered | null;
}

/** The targets that a person is choosing among. */
export interface Offered {
  seats: number[];
  cells: Cell[];
}

export interface Footing {
  position: Vector3;
  /** The angle about the vertical from +z. */
  heading: number;
}

/** A warrior who is in view, and where. */
export interface Piece extends Footing {
  fighter: Fighter;
  figure: Figure;
}

/** By seat. */
export type Pieces = ReadonlyMap<number, Piece>;

/** What a battle is fought on: a map, or the stage. */
export interface Ground extends Object3D {
  /** What the camera should take in. */
  readonly bounds: Box3;
  /** The camera's first angle from the vertical. */
  readonly tilt: number;
  /** Whether the camera may crop the corners of the bounds, to stand closer. */
  readonly hasIdleCorners: boolean;
  update(frame: Frame): void;
  footing(fighter: Fighter, frame: Frame): Footing;
  /** The middle of a cell's surface. */
  surface(cell: Cell): Vector3;
  cellUnder(ray: Ray): Cell | null;
}

/** Figures are drawn larger than life, to be legible from above. */
export const FIGURE_SIZE = 1.55;

export function headingTo(from: Vector3, to: Vector3): number {
  return Math.atan2(to.x - from.x, to.z - from.z);
}

export function above(point: Vector3, height: number): Vector3 {
  return point.clone().setY(point.y + height);
}

export function headHeight({ figure }: Piece): number {
  return FIGURE_SIZE * (figure.mounted ? 1.55 : 1.25);
}
