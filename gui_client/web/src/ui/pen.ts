/** Drawing on a flat canvas, in CSS pixels. */

import type { Arms } from "../heraldry";
import { FONT, NIGHT } from "../palette";

export type Pen = CanvasRenderingContext2D;

/** Wipes a canvas, and sizes it to its place in the page. */
export function freshPen(canvas: HTMLCanvasElement): Pen {
  const pen = canvas.getContext("2d") as Pen;
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.textBaseline = "middle";
  pen.lineJoin = pen.lineCap = "round";
  return pen;
}

/** Centred, with a dark edge so that it reads on any ground. */
export function caption(
  pen: Pen,
  text: string,
  x: number,
  y: number,
  colour: string,
  size = 12,
): void {
  pen.font = `650 ${size}px ${FONT}`;
  pen.textAlign = "center";
  pen.lineWidth = 3;
  pen.strokeStyle = `${NIGHT}cc`;
  pen.strokeText(text, x, y);
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

export function emblem(pen: Pen, arms: Arms, x: number, y: number, radius: number): void {
  pen.beginPath();
  for (const [dx, dy] of arms.emblem) pen.lineTo(x + dx * radius, y + dy * radius);
  pen.fillStyle = arms.colour;
  pen.fill();
}

/** Cuts text short to fit a width. */
export function fitted(pen: Pen, text: string, width: number): string {
  const full = pen.measureText(text).width;
  if (full <= width) return text;
  return `${text.slice(0, Math.max(0, Math.floor((text.length * width) / full) - 2))}…`;
}
