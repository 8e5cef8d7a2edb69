/** The camera, which orbits freely, follows the selected warrior, or looks straight down. */

import { PerspectiveCamera, type Ray, Raycaster, Vector2, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Ground } from "./frame";

export const CAMERA_MODES = ["orbit", "follow", "top"] as const;
export type CameraMode = (typeof CAMERA_MODES)[number];

const FOLLOW_DISTANCE = 30;

/** A point on the canvas in CSS pixels, with the pixels that one world unit covers there. */
export interface ScreenPoint {
  x: number;
  y: number;
  scale: number;
}

/** A perspective camera with pointer controls, which frames the ground until the user moves it. */
export class Camera {
  readonly perspective = new PerspectiveCamera(30);
  private readonly controls: OrbitControls;
  private readonly size = new Vector2(1, 1);
  private mode: CameraMode = "orbit";
  private wasMovedByHand = false;

  constructor(
    private readonly ground: Ground,
    element: HTMLElement,
    onMove: () => void,
  ) {
    const span = ground.bounds.getSize(new Vector3()).length();
    this.perspective.near = Math.max(0.5, span / 200);
    this.perspective.far = span * 30;
    this.controls = new OrbitControls(this.perspective, element);
    this.controls.screenSpacePanning = false;
    this.controls.maxPolarAngle = 1.48;
    this.controls.minDistance = 4;
    this.controls.maxDistance = span * 12;
    this.controls.addEventListener("change", onMove);
    this.controls.addEventListener("start", () => {
      this.wasMovedByHand = true;
    });
  }

  resize(width: number, height: number): void {
    this.size.set(width, height);
    this.perspective.aspect = width / height;
    this.perspective.updateProjectionMatrix();
    if (!this.wasMovedByHand) this.setMode(this.mode);
  }

  /** Changes the mode, and frames the ground again. */
  setMode(mode: CameraMode): void {
    this.mode = mode;
    this.wasMovedByHand = false;
    this.controls.enableRotate = mode !== "top";
    this.controls.zoomToCursor = mode !== "follow";
    this.ground.bounds.getCenter(this.controls.target);
    const tilt = mode === "top" ? 0.001 : this.ground.tilt;
    // In perspective the near half of a map looks the larger, so aim a little short of its middle.
    const { max, min } = this.ground.bounds;
    if (mode === "orbit" && this.ground.canCropCorners)
      this.controls.target.z += 0.04 * (max.z - min.z);
    const fitDistance = this.distanceToFit(tilt);
    this.moveTo(mode === "follow" ? Math.min(fitDistance, FOLLOW_DISTANCE) : fitDistance, tilt);
    this.controls.update();
  }

  /** Centres a point when following. Otherwise centres it only if it is new and out of view. */
  track(point: Vector3, isNew: boolean): void {
    if (this.mode !== "follow" && (!isNew || this.isInView(point, 0.95))) return;
    const shift = point.clone().sub(this.controls.target);
    this.controls.target.add(shift);
    this.perspective.position.add(shift);
    this.perspective.updateMatrixWorld();
  }

  /** A world point's place on the canvas, or null if it is behind the camera. */
  project(point: Vector3): ScreenPoint | null {
    const local = point.clone().applyMatrix4(this.perspective.matrixWorldInverse);
    if (local.z > -this.perspective.near) return null;
    const scale = this.size.y / (2 * Math.tan((this.perspective.fov * Math.PI) / 360) * -local.z);
    return { x: this.size.x / 2 + local.x * scale, y: this.size.y / 2 - local.y * scale, scale };
  }

  /** The ray through a point of the canvas, given in CSS pixels. */
  rayThrough(x: number, y: number): Ray {
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * x) / this.size.x - 1, 1 - (2 * y) / this.size.y),
      this.perspective,
    );
    return caster.ray;
  }

  dispose(): void {
    this.controls.dispose();
  }

  private moveTo(distance: number, tilt: number): void {
    this.perspective.position.setFromSphericalCoords(distance, tilt, 0).add(this.controls.target);
    this.perspective.lookAt(this.controls.target);
    this.perspective.updateMatrixWorld();
  }

  private distanceToFit(tilt: number): number {
    const { min, max } = this.ground.bounds;
    const middle = this.controls.target;
    const corners = [min.x, max.x].flatMap((x) =>
      [min.y, max.y].flatMap((y) => [min.z, max.z].map((z) => new Vector3(x, y, z))),
    );
    const edges = [
      ...[min.x, max.x].map((x) => middle.clone().setX(x)),
      ...[min.z, max.z].map((z) => middle.clone().setZ(z)),
    ];
    const points = this.ground.canCropCorners && this.mode !== "top" ? edges : corners;
    let distance = this.controls.minDistance;
    for (; distance < this.controls.maxDistance; distance *= 1.02) {
      this.moveTo(distance, tilt);
      if (points.every((point) => this.isInView(point, 0.96))) break;
    }
    return distance;
  }

  private isInView(point: Vector3, margin: number): boolean {
    const { x, y, z } = point.clone().project(this.perspective);
    return Math.abs(x) < margin && Math.abs(y) < margin && Math.abs(z) < 1;
  }
}
