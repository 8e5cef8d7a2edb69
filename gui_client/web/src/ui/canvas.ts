/** Helpers for drawing on a 2D canvas, in CSS pixels. */

import type { FactionStyle } from "../faction-styles";
import { BACKGROUND, FONT } from "../palette";

export type Context2D = CanvasRenderingContext2D;

/** Clears a canvas, sizes it to its element, and returns its context. */
export function resetCanvas(canvas: HTMLCanvasElement): Context2D {
  const ctx = canvas.getContext("2d") as Context2D;
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  ctx.reset();
  ctx.scale(devicePixelRatio, devicePixelRatio);
  ctx.textBaseline = "middle";
  ctx.lineJoin = ctx.lineCap = "round";
  return ctx;
}

/** Draws centred text, with a dark outline so that it is legible on any background. */
export function drawCaption(
  ctx: Context2D,
  text: string,
  x: number,
  y: number,
  colour: string,
  size = 12,
): void {
  ctx.font = `650 ${size}px ${FONT}`;
  ctx.textAlign = "center";
  ctx.lineWidth = 3;
  ctx.strokeStyle = `${BACKGROUND}cc`;
  ctx.strokeText(text, x, y);
  ctx.fillStyle = colour;
  ctx.fillText(text, x, y);
}

/** Draws a faction's emblem in its colour, centred on a point. */
export function drawEmblem(
  ctx: Context2D,
  style: FactionStyle,
  x: number,
  y: number,
  radius: number,
): void {
  ctx.beginPath();
  for (const [dx, dy] of style.emblem) ctx.lineTo(x + dx * radius, y + dy * radius);
  ctx.fillStyle = style.colour;
  ctx.fill();
}

/** Shortens text with an ellipsis to fit a width in the current font, but keeps a final number. */
export function truncate(ctx: Context2D, text: string, width: number): string {
  const full = ctx.measureText(text).width;
  if (full <= width) return text;
  const [number = ""] = /\s?\d{1,6}$/.exec(text) ?? [];
  const kept = Math.floor((text.length * width) / full) - 2 - number.length;
  return `${text.slice(0, Math.max(0, kept))}…${number}`;
}
