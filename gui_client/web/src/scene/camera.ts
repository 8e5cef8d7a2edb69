/** The camera: free to orbit, following the selected warrior, or looking straight down. */

import { PerspectiveCamera, type Ray, Raycaster, Vector2, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Ground } from "./frame";

export const CAMERA_MODES = ["orbit", "follow", "top"] as const;
export type CameraMode = (typeof CAMERA_MODES)[number];

const FOLLOW_DISTANCE = 30;

/** A place in the picture, in CSS pixels, and how many of them one unit of the world covers. */
export interface ScreenPoint {
  x: number;
  y: number;
  scale: number;
}

export class Camera {
  readonly lens = new PerspectiveCamera(30);
  private readonly controls: OrbitControls;
  private readonly size = new Vector2(1, 1);
  private mode: CameraMode = "orbit";
  private wasMovedByHand = false;

  constructor(
    private readonly ground: Ground,
    surface: HTMLElement,
    onMove: () => void,
  ) {
    const span = ground.bounds.getSize(new Vector3()).length();
    this.lens.near = Math.max(0.5, span / 200);
    this.lens.far = span * 30;
    this.controls = new OrbitControls(this.lens, surface);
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
    this.lens.aspect = width / height;
    this.lens.updateProjectionMatrix();
    if (!this.wasMovedByHand) this.setMode(this.mode);
  }

  setMode(mode: CameraMode): void {
    this.mode = mode;
    this.wasMovedByHand = false;
    this.controls.enableRotate = mode !== "top";
    this.controls.zoomToCursor = mode !== "follow";
    this.ground.bounds.getCenter(this.controls.target);
    const tilt = mode === "top" ? 0.001 : this.ground.tilt;
    // In perspective the near half of a map looks the larger, so aim a little short of its middle.
    const { max, min } = this.ground.bounds;
    if (mode === "orbit" && this.ground.hasIdleCorners)
      this.controls.target.z += 0.04 * (max.z - min.z);
    const whole = this.distanceToFit(tilt);
    this.stand(mode === "follow" ? Math.min(whole, FOLLOW_DISTANCE) : whole, tilt);
    this.controls.update();
  }

  /** Keeps a point in the middle when following, and otherwise brings it into the picture. */
  track(point: Vector3, isNew: boolean): void {
    if (this.mode !== "follow" && (!isNew || this.shows(point, 0.95))) return;
    const shift = point.clone().sub(this.controls.target);
    this.controls.target.add(shift);
    this.lens.position.add(shift);
    this.lens.updateMatrixWorld();
  }

  /** Null for a point that is behind the camera. */
  project(point: Vector3): ScreenPoint | null {
    const seen = point.clone().applyMatrix4(this.lens.matrixWorldInverse);
    if (seen.z > -this.lens.near) return null;
    const scale = this.size.y / (2 * Math.tan((this.lens.fov * Math.PI) / 360) * -seen.z);
    return { x: this.size.x / 2 + seen.x * scale, y: this.size.y / 2 - seen.y * scale, scale };
  }

  rayThrough(x: number, y: number): Ray {
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * x) / this.size.x - 1, 1 - (2 * y) / this.size.y),
      this.lens,
    );
    return caster.ray;
  }

  dispose(): void {
    this.controls.dispose();
  }

  private stand(distance: number, tilt: number): void {
    this.lens.position.setFromSphericalCoords(distance, tilt, 0).add(this.controls.target);
    this.lens.lookAt(this.controls.target);
    this.lens.updateMatrixWorld();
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
    const points = this.ground.hasIdleCorners && this.mode !== "top" ? edges : corners;
    let distance = this.controls.minDistance;
    for (; distance < this.controls.maxDistance; distance *= 1.02) {
      this.stand(distance, tilt);
      if (points.every((point) => this.shows(point, 0.96))) break;
    }
    return distance;
  }

  private shows(point: Vector3, margin: number): boolean {
    const { x, y, z } = point.clone().project(this.lens);
    return Math.abs(x) < margin && Math.abs(y) < margin && Math.abs(z) < 1;
  }
}
