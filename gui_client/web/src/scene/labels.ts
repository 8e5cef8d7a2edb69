/** The bars, names and numbers that float over the warriors. */

import { codes } from "../generated/events";
import type { Heraldry } from "../heraldry";
import { clamp } from "../numbers";
import { ACTIVITY_COLOURS, ENERGY, HEALTH, INK, NIGHT, WOUND } from "../palette";
import { activityOf, verbName } from "../replay/profile";
import type { Fighter } from "../replay/state";
import { ghosts } from "../replay/viewpoint";
import { caption, emblem, type Pen } from "../ui/pen";
import { counted } from "../words";
import type { Camera, ScreenPoint } from "./camera";
import { above, type Frame, type Ground, headHeight, type Pieces } from "./frame";

/** Pixels to a unit of the world, below which each detail would only be clutter. */
const SCALE_FOR = { fullBars: 12, numbers: 14, verbs: 60 };
/** In ticks. */
const NUMBER_LIFE = 4;

export class Labels {
  constructor(
    private readonly camera: Camera,
    private readonly ground: Ground,
    private readonly heraldry: Heraldry,
  ) {}

  draw(pen: Pen, pieces: Pieces, { time, state, viewpoint, selected }: Frame): void {
    for (const piece of pieces.values()) {
      const at = this.camera.project(above(piece.position, headHeight(piece) + 0.12));
      const feet = this.camera.project(piece.position);
      if (!at || !feet) continue;
      // Seen from straight above, the head is where the feet are, and a bar would hide both.
      at.y = Math.min(at.y, feet.y - 0.7 * feet.scale);
      const { fighter } = piece;
      const isSelected = fighter.seat === selected;
      const isWounded = fighter.hp < fighter.profile.hp;
      if (!fighter.death) {
        if (at.scale > SCALE_FOR.fullBars || isWounded || isSelected) this.bars(pen, fighter, at);
        if (at.scale > SCALE_FOR.verbs || isSelected) this.verb(pen, fighter, at);
      }
      if (at.scale > SCALE_FOR.numbers) this.news(pen, fighter, at, time);
    }
    for (const { cell, tick } of ghosts(state, viewpoint)) {
      const at = cell && this.camera.project(above(this.ground.surface(cell), 1.9));
      if (at && at.scale > SCALE_FOR.fullBars) {
        caption(pen, `${counted(Math.floor(time) - tick, "tick")} ago`, at.x, at.y, INK, 10);
      }
    }
  }

  private bars(pen: Pen, { hp, ep, profile, side }: Fighter, { x, y, scale }: ScreenPoint): void {
    const width = clamp(scale * 0.95, 7, 104);
    const height = clamp(Math.sqrt(scale) * 0.6, 1.5, 7);
    const thin = scale > SCALE_FOR.fullBars ? Math.max(1, height / 2) : 0;
    const [left, top] = [x - width / 2, y - height - thin];
    pen.fillStyle = `${NIGHT}d0`;
    pen.fillRect(left - 1, top - 1, width + 2, height + 2 + (thin && thin + 1));
    pen.fillStyle = hp / profile.hp > 0.3 ? HEALTH : WOUND;
    pen.fillRect(left, top, width * clamp(hp / profile.hp), height);
    pen.fillStyle = ep < 0 ? WOUND : ENERGY;
    pen.fillRect(left, top + height + 1, width * clamp(Math.abs(ep) / (profile.ep || 1)), thin);
    if (thin) emblem(pen, this.heraldry(side), left - height - 3, y - height * 0.6, height + 0.5);
  }

  private verb(
    pen: Pen,
    { doing, stun, recovery, profile }: Fighter,
    { x, y, scale }: ScreenPoint,
  ): void {
    const verb = stun ? codes.STUNNED : recovery ? codes.RECOVERING : doing?.verb;
    if (verb === undefined) return;
    const activity = activityOf(profile, verb);
    const colour = activity === "wait" || activity === "move" ? INK : ACTIVITY_COLOURS[activity];
    const size = clamp(scale / 7, 12, 16);
    caption(pen, verbName(profile, verb), x, y - size * 1.5, colour, size);
  }

  /** What has just happened to a warrior, rising and fading beside it. */
  private news(pen: Pen, { taken, hurt, healed }: Fighter, at: ScreenPoint, time: number): void {
    const size = clamp(at.scale / 4.5, 11, 26);
    const rise = (text: string, colour: string, tick: number, line: number) => {
      const age = (time - tick) / NUMBER_LIFE;
      if (age >= 1) return;
      const y = at.y + at.scale * (0.5 - 0.4 * age) + line * size;
      pen.globalAlpha = clamp(3 * (1 - age));
      caption(pen, text, at.x + at.scale * 0.6, y, colour, line > 0 ? size * 0.8 : size);
      pen.globalAlpha = 1;
    };
    if (hurt?.amount) rise(`−${hurt.amount}`, WOUND, hurt.tick, 0);
    if (healed) rise(`+${healed.amount}`, HEALTH, healed.tick, -1);
    if (taken && taken.attack.outcome !== codes.HIT) {
      const isBlock = taken.attack.outcome === codes.BLOCKED;
      rise(
        isBlock ? "block" : "miss",
        isBlock ? ACTIVITY_COLOURS.defend : INK,
        taken.attack.tick,
        1,
      );
    }
  }
}
