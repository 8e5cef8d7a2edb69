/** The camera, which frames the fighting, the whole map or one warrior until the user moves it. */

import {
  type Box3,
  PerspectiveCamera,
  type Ray,
  Raycaster,
  Spherical,
  Vector2,
  Vector3,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { clamp } from "../numbers";
import type { CameraMode, CameraPose, Ground } from "./frame";

const FIELD_OF_VIEW = 30;
const SLOPE = Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
/** The share of the canvas's width and height that a framed box may fill. */
const FILL = { x: 0.97, y: 0.93 };
/** The pixels that a world unit covers at a followed warrior. */
const FOLLOW_SCALE = 38;
/** A pointer that moves further than this is dragging the camera, not clicking. */
const MAX_CLICK_PIXELS = 5;

const scratch = new Vector3();

/** A point on the canvas in CSS pixels, with the pixels that one world unit covers there. */
export interface ScreenPoint {
  x: number;
  y: number;
  scale: number;
}

/** A perspective camera with pointer controls. `onMove` is told where the user has put it. */
export class Camera {
  readonly perspective = new PerspectiveCamera(FIELD_OF_VIEW);
  /** The canvas's size in CSS pixels. */
  readonly size = new Vector2(1, 1);
  /** Whether the pointer's latest press has become a drag. */
  wasDragged = false;
  private readonly controls: OrbitControls;

  constructor(
    private readonly ground: Ground,
    element: HTMLElement,
    private readonly onMove: (pose: CameraPose) => void,
  ) {
    const span = ground.bounds.getSize(new Vector3()).length();
    this.perspective.near = Math.max(0.5, span / 200);
    this.perspective.far = span * 30;
    this.controls = new OrbitControls(this.perspective, element);
    this.controls.screenSpacePanning = false;
    this.controls.maxPolarAngle = 1.48;
    this.controls.minDistance = 4;
    this.controls.maxDistance = span * 12;

    let pressed = { x: 0, y: 0 };
    element.onpointerdown = ({ x, y }) => {
      pressed = { x, y };
      this.wasDragged = false;
    };
    element.addEventListener("pointermove", ({ x, y, buttons }) => {
      if (buttons && Math.hypot(x - pressed.x, y - pressed.y) > MAX_CLICK_PIXELS)
        this.wasDragged = true;
    });
    element.addEventListener("wheel", () => onMove(this.pose), { passive: true });
    this.controls.addEventListener("change", () => this.wasDragged && onMove(this.pose));
  }

  get pose(): CameraPose {
    const { position } = this.perspective;
    const { radius, phi, theta } = new Spherical().setFromVector3(
      scratch.subVectors(position, this.controls.target),
    );
    return [...this.controls.target.toArray(), radius, phi, theta];
  }

  /** The pixels that one world unit covers in the middle of the view. */
  get scale(): number {
    return this.size.y / (2 * SLOPE * this.controls.getDistance());
  }

  /** The camera's usual angle about the vertical. A tall map is turned to fill a wide canvas. */
  get azimuth(): number {
    const { x, z } = this.ground.bounds.getSize(scratch);
    return this.ground.canTurn && z > 1.1 * x && this.perspective.aspect > 1.3 ? -Math.PI / 2 : 0;
  }

  resize(width: number, height: number): void {
    this.size.set(width, height);
    this.perspective.aspect = width / height;
    this.perspective.updateProjectionMatrix();
  }

  /** Takes the user's pose or else frames `box`. Either way, it centres a `followed` point. */
  aim(mode: CameraMode, pose: CameraPose | null, box: Box3, followed?: Vector3): void {
    this.controls.enableRotate = mode !== "top";
    this.controls.zoomToCursor = mode !== "follow";
    const [x, y, z, distance, tilt, azimuth] =
      pose ?? this.poseToFit(box, mode === "top" ? 0.001 : this.ground.tilt);
    const { target, minDistance, maxDistance, maxPolarAngle } = this.controls;
    const limit = followed && !pose ? this.size.y / (2 * SLOPE * FOLLOW_SCALE) : maxDistance;
    target.copy(followed ?? { x, y, z });
    this.perspective.position
      .setFromSphericalCoords(
        clamp(distance, minDistance, limit),
        clamp(tilt, 0.001, maxPolarAngle),
        azimuth,
      )
      .add(target);
    this.perspective.lookAt(target);
    this.perspective.updateMatrixWorld();
  }

  /** Moves to look at a point, as the user might. */
  centreOn({ x, y, z }: Vector3): void {
    const [, , , ...rest] = this.pose;
    this.onMove([x, y, z, ...rest]);
  }

  /** A world point's place on the canvas, or null if it is behind the camera. */
  project(point: Vector3): ScreenPoint | null {
    const local = scratch.copy(point).applyMatrix4(this.perspective.matrixWorldInverse);
    if (local.z > -this.perspective.near) return null;
    const scale = this.size.y / (2 * SLOPE * -local.z);
    return { x: this.size.x / 2 + local.x * scale, y: this.size.y / 2 - local.y * scale, scale };
  }

  /** Whether a point is on the canvas, or within `margin` world units of it. */
  sees(point: Vector3, margin = 0): boolean {
    const at = this.project(point);
    if (!at) return false;
    const slack = margin * at.scale;
    return (
      at.x > -slack && at.y > -slack && at.x < this.size.x + slack && at.y < this.size.y + slack
    );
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

  /** The nearest pose from which all of a box is in view. */
  private poseToFit(box: Box3, tilt: number): CameraPose {
    const { azimuth } = this;
    const back = new Vector3().setFromSphericalCoords(1, tilt, azimuth);
    const right = new Vector3(Math.cos(azimuth), 0, -Math.sin(azimuth));
    const up = back.clone().cross(right);
    const { min, max } = box;
    const centre = box.getCenter(new Vector3());
    const corners = [min.x, max.x].flatMap((x) =>
      [min.y, max.y].flatMap((y) => [min.z, max.z].map((z) => new Vector3(x, y, z).sub(centre))),
    );
    // How far back the camera must stand for every corner to be inside one edge of the view.
    const distanceFor = (edge: Vector3, slope: number) =>
      Math.max(...corners.map((corner) => corner.dot(back) + corner.dot(edge) / slope));
    const [slopeX, slopeY] = [FILL.x * SLOPE * this.perspective.aspect, FILL.y * SLOPE];
    const [top, bottom] = [distanceFor(up, slopeY), distanceFor(up.clone().negate(), slopeY)];
    const distance = Math.max((top + bottom) / 2, distanceFor(right, slopeX));
    // The near half looks the larger, so aim short of the centre, at a point of the same height.
    const lift = (slopeY * (top - bottom)) / 2;
    const slide = (lift * up.y) / back.y;
    const target = centre.addScaledVector(up, lift).addScaledVector(back, -slide);
    return [...target.toArray(), distance + slide, tilt, azimuth];
  }
}
