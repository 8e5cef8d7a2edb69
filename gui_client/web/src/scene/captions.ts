/** The names of places and orders, set where they cover neither warriors nor each other. */

import type { Vector3 } from "three";
import { BACKGROUND, FONT } from "../palette";
import type { Context2D } from "../ui/canvas";
import type { Camera, ScreenPoint } from "./camera";

const SIZE = 11;
const HEIGHT = 16;
/** The same text is written only once within this many pixels. */
const REPEAT_PIXELS = 60;
/** A caption lies within this share of the canvas's width from its point. */
const MAX_REACH = 0.25;
/** A caption's offsets from its point, the nearest first. */
const OFFSETS = [14, 30, 48, 70, 95, 125, 160, 200].flatMap((distance) =>
  [3, 9, 0, 6, 1, 5, 7, 11, 2, 4, 8, 10].map((hour) => {
    const angle = (hour * Math.PI) / 6;
    return { x: distance * Math.cos(angle), y: distance * Math.sin(angle), distance };
  }),
);

interface Caption {
  text: string;
  at: ScreenPoint;
  colour: string;
}

function overlap(a: DOMRect, b: DOMRect): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/** The captions of one frame. Those added first get the best places. */
export class Captions {
  private readonly queue: Caption[] = [];

  constructor(private readonly camera: Camera) {}

  add(text: string, point: Vector3, colour: string): void {
    const at = text && this.camera.sees(point) && this.camera.project(point);
    if (!at) return;
    const isRepeat = (other: Caption) =>
      other.text === text && Math.hypot(other.at.x - at.x, other.at.y - at.y) < REPEAT_PIXELS;
    if (!this.queue.some(isRepeat)) this.queue.push({ text, at, colour });
  }

  /** Draws and forgets the captions. One that finds no free place is left out. */
  draw(ctx: Context2D, warriors: Vector3[], reserved: DOMRect[]): void {
    if (this.queue.length === 0) return;
    const crowd = warriors.flatMap((position) => this.camera.project(position) ?? []);
    const taken = [...reserved];
    ctx.font = `600 ${SIZE}px ${FONT}`;
    ctx.textAlign = "center";
    const placed = this.queue.splice(0).flatMap((caption) => {
      const box = this.place(caption.at, ctx.measureText(caption.text).width + 10, crowd, taken);
      if (box) taken.push(box);
      return box ? { ...caption, box } : [];
    });
    for (const { at, colour, box } of placed) {
      ctx.beginPath();
      ctx.arc(at.x, at.y, 1.5, 0, 2 * Math.PI);
      ctx.lineTo(box.x + box.width / 2, box.y + HEIGHT / 2);
      Object.assign(ctx, { strokeStyle: `${colour}b0`, lineWidth: 1 }).stroke();
    }
    for (const { text, colour, box } of placed) {
      ctx.beginPath();
      ctx.roundRect(box.x, box.y, box.width, HEIGHT, 4);
      Object.assign(ctx, { fillStyle: `${BACKGROUND}e0` }).fill();
      Object.assign(ctx, { fillStyle: colour }).fillText(
        text,
        box.x + box.width / 2,
        box.y + HEIGHT / 2 + 0.5,
      );
    }
  }

  private place(
    at: ScreenPoint,
    width: number,
    crowd: ScreenPoint[],
    taken: DOMRect[],
  ): DOMRect | null {
    const { size } = this.camera;
    for (const offset of OFFSETS) {
      if (offset.distance > MAX_REACH * size.x) break;
      // Sideways, it is the caption's near end that keeps the distance.
      const left = at.x + offset.x + (offset.x / offset.distance - 1) * (width / 2);
      const top = at.y + offset.y - HEIGHT / 2;
      const [right, bottom] = [left + width, top + HEIGHT];
      if (left < 0 || top < 0 || right > size.x || bottom > size.y) continue;
      const covers = ({ x, y, scale }: ScreenPoint) =>
        x + 0.7 * scale > left &&
        x - 0.7 * scale < right &&
        y + 0.7 * scale > top &&
        y - 0.7 * scale < bottom;
      if (crowd.some(covers)) continue;
      const box = new DOMRect(left, top, width, HEIGHT + 2);
      if (!taken.some((other) => overlap(box, other))) return box;
    }
    return null;
  }
}
