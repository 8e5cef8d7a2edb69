/** The minimap: the whole map from above, with the warriors and the camera's view. */

import { Plane, Vector3 } from "three";
import type { StyleBySide } from "../faction-styles";
import { ACCENT, BACKGROUND, TEXT } from "../palette";
import type { Grid } from "../replay/hex";
import { type Context2D, resetCanvas } from "../ui/canvas";
import type { Camera } from "./camera";
import type { Avatars, Ground } from "./frame";
import { terrainStyle } from "./terrain-styles";

/** The minimap fits in this share of the field's width and height. */
const MAX_SHARE = { x: 0.2, y: 0.2 };
const GROUND = new Plane(new Vector3(0, 1, 0));

/** The terrain at the start, as a picture with one pixel for each cell. */
function terrainPicture({ map }: Grid): HTMLCanvasElement {
  const colours = Object.entries(map.terrains).map(
    ([name, terrain]) => terrainStyle(name, terrain).colour,
  );
  const size = { width: map.rows[0]?.length, height: map.rows.length };
  const picture = Object.assign(document.createElement("canvas"), size);
  const ctx = picture.getContext("2d") as Context2D;
  for (const [y, row] of map.rows.entries()) {
    // A map's ragged edge is filled in, since the picture has no half cells.
    const terrains = row.map((terrain, x) =>
      terrain < 0 ? Math.max(row[x - 1] ?? -1, row[x + 1] ?? -1) : terrain,
    );
    for (const [x, terrain] of terrains.entries()) {
      if (terrains[x - 1] === terrain) continue;
      // To the row's end, so that a run of one terrain takes one call.
      ctx.fillStyle = colours[terrain] ?? BACKGROUND;
      ctx.fillRect(x, y, row.length, 1);
    }
  }
  return picture;
}

/** The minimap's canvas, turned as the camera usually is. A press on it moves the camera there. */
export class Minimap {
  private readonly terrain: HTMLCanvasElement;
  /** From the ground's x and z to the canvas's CSS pixels. */
  private transform = new DOMMatrix();

  constructor(
    private readonly canvas: HTMLCanvasElement,
    grid: Grid,
    private readonly ground: Ground,
    private readonly camera: Camera,
    private readonly styleOf: StyleBySide,
  ) {
    this.terrain = terrainPicture(grid);
    canvas.onpointerdown = canvas.onpointermove = ({ offsetX, offsetY, buttons }) => {
      if (!buttons) return;
      const { x, y } = this.transform.inverse().transformPoint({ x: offsetX, y: offsetY });
      camera.centreOn(new Vector3(x, 0, y));
    };
  }

  /** Fits the canvas to the field's size. */
  resize(): void {
    const { size, azimuth } = this.camera;
    const { x, z } = this.ground.bounds.getSize(new Vector3());
    const centre = this.ground.bounds.getCenter(new Vector3());
    const [across, down] = azimuth === 0 ? [x, z] : [z, x];
    const scale = Math.min((MAX_SHARE.x * size.x) / across, (MAX_SHARE.y * size.y) / down);
    const [width, height] = [Math.round(across * scale), Math.round(down * scale)];
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    this.transform = new DOMMatrix()
      .translate(width / 2, height / 2)
      .rotate((azimuth * 180) / Math.PI)
      .scale(scale)
      .translate(-centre.x, -centre.z);
  }

  draw(avatars: Avatars, selected: number | null): void {
    const ctx = resetCanvas(this.canvas);
    const { a, b, c, d, e, f } = this.transform;
    const pixel = 1 / Math.hypot(a, b);
    const { min, max } = this.ground.bounds;
    ctx.transform(a, b, c, d, e, f);
    ctx.globalAlpha = 0.55;
    ctx.drawImage(this.terrain, min.x, min.z, max.x - min.x, max.z - min.z);
    ctx.globalAlpha = 1;

    const dot = Math.max(1.5, 1.5 * pixel);
    let painted = -1;
    for (const { warrior, position } of avatars.values()) {
      if (warrior.death) continue;
      if (warrior.side !== painted) ctx.fillStyle = this.styleOf(warrior.side).colour;
      painted = warrior.side;
      ctx.fillRect(position.x - dot / 2, position.z - dot / 2, dot, dot);
    }

    ctx.beginPath();
    for (const { x, z } of this.viewCorners()) ctx.lineTo(x, z);
    ctx.closePath();
    Object.assign(ctx, { strokeStyle: TEXT, lineWidth: pixel }).stroke();

    const position = avatars.get(selected ?? -1)?.position;
    if (!position) return;
    ctx.beginPath();
    ctx.arc(position.x, position.z, 4 * pixel, 0, 2 * Math.PI);
    Object.assign(ctx, { strokeStyle: ACCENT, lineWidth: 2 * pixel }).stroke();
  }

  /** Where the corners of the view meet the ground, or a far point for those that show the sky. */
  private viewCorners(): Vector3[] {
    const { size, perspective } = this.camera;
    const rays = [0, 1, 2, 3].map((corner) =>
      this.camera.rayThrough(corner === 1 || corner === 2 ? size.x : 0, corner > 1 ? size.y : 0),
    );
    return rays.map((ray) => ray.at(ray.distanceToPlane(GROUND) ?? perspective.far, new Vector3()));
  }
}
