/** Warriors as seen from afar: each is its faction's emblem, drawn flat on the 2D overlay. */

import type { StyleBySide } from "../faction-styles";
import { codes } from "../generated/events";
import { clamp } from "../numbers";
import { BACKGROUND, TEXT } from "../palette";
import type { Context2D } from "../ui/canvas";
import type { Camera, ScreenPoint } from "./camera";
import type { Avatar, Avatars, TeamColour } from "./frame";

/** How long a line shows an attack that did damage. */
const STRIKE_TICKS = 1.5;

type Token = ScreenPoint & { avatar: Avatar; radius: number };

/** A healthy warrior's radius in pixels: nearly its whole cell from afar, and less of it nearer. */
function fullRadius(scale: number): number {
  return clamp(0.72 * scale, 2, 4 + 0.2 * scale);
}

/** The painter of tokens. It draws each side with a few paths, however many warriors it has. */
export class Tokens {
  constructor(
    private readonly camera: Camera,
    private readonly styleOf: StyleBySide,
    private readonly teamColour: TeamColour,
  ) {}

  draw(ctx: Context2D, avatars: Avatars, time: number): void {
    const bySide: Token[][] = [];
    for (const avatar of avatars.values()) {
      const at = this.camera.project(avatar.position);
      if (!at) continue;
      const { side, hp, profile } = avatar.warrior;
      const radius = fullRadius(at.scale) * (1 - clamp(1 - hp / profile.hp) / 3);
      bySide[side] ??= [];
      bySide[side].push({ x: at.x, y: at.y, scale: at.scale, avatar, radius });
    }
    bySide.forEach((tokens, side) => {
      this.drawTraces(ctx, tokens, avatars, time, side);
    });
    bySide.forEach((tokens, side) => {
      this.drawLiving(
        ctx,
        tokens.filter(({ avatar }) => !avatar.warrior.death),
        side,
      );
    });
  }

  /** Draws a cross for each of the dead, and a line for each blow that has just landed. */
  private drawTraces(
    ctx: Context2D,
    tokens: Token[],
    avatars: Avatars,
    time: number,
    side: number,
  ): void {
    ctx.beginPath();
    const line = (x: number, y: number, toX: number, toY: number) => {
      ctx.moveTo(x, y);
      ctx.lineTo(toX, toY);
    };
    for (const { x, y, radius, avatar } of tokens) {
      const attack = avatar.warrior.attackMade?.attack;
      const target =
        attack?.outcome === codes.HIT &&
        time - attack.tick < STRIKE_TICKS &&
        avatars.get(attack.target);
      const end = target && this.camera.project(target.position);
      if (end) line(x, y, end.x, end.y);
      if (!avatar.warrior.death) continue;
      const arm = 0.6 * radius;
      line(x - arm, y - arm, x + arm, y + arm);
      line(x - arm, y + arm, x + arm, y - arm);
    }
    Object.assign(ctx, { strokeStyle: this.styleOf(side).colour, lineWidth: 1.25 }).stroke();
  }

  private drawLiving(ctx: Context2D, tokens: Token[], side: number): void {
    const { emblem, colour } = this.styleOf(side);
    ctx.beginPath();
    for (const { x, y, radius } of tokens) {
      const [lastX = 0, lastY = 0] = emblem.at(-1) ?? [];
      ctx.moveTo(x + lastX * radius, y + lastY * radius);
      for (const corner of emblem) ctx.lineTo(x + corner[0] * radius, y + corner[1] * radius);
    }
    const rim = clamp(this.camera.scale / 4, 1, 3);
    const teamColour = this.teamColour(side);
    Object.assign(ctx, {
      strokeStyle: `${BACKGROUND}d0`,
      lineWidth: teamColour ? 2 * rim : rim,
    }).stroke();
    if (teamColour) Object.assign(ctx, { strokeStyle: teamColour, lineWidth: 1.4 * rim }).stroke();
    Object.assign(ctx, { fillStyle: colour }).fill();

    ctx.beginPath();
    for (const { x, y, radius, avatar } of tokens) {
      if (avatar.model.attackStyle !== "shoot") continue;
      ctx.moveTo(x, y);
      ctx.arc(x, y, 0.28 * radius, 0, 2 * Math.PI);
    }
    Object.assign(ctx, { fillStyle: TEXT }).fill();
  }
}
