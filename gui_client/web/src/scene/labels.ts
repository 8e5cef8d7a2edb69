/** The bars, verbs and numbers that float over the warriors. */

import type { StyleBySide } from "../faction-styles";
import { plural } from "../format";
import { codes } from "../generated/events";
import { clamp } from "../numbers";
import { ACTIVITY_COLOURS, BACKGROUND, DAMAGE, ENERGY, HEALTH, TEXT } from "../palette";
import { activityOf, verbName } from "../replay/actions";
import type { WarriorState } from "../replay/state";
import { ghosts } from "../replay/viewpoint";
import { type Context2D, drawCaption, drawEmblem } from "../ui/canvas";
import type { Camera, ScreenPoint } from "./camera";
import { type Avatars, above, type Frame, type Ground, headHeight } from "./frame";

/** The pixels per world unit below which each detail is left out, as clutter. */
const MIN_SCALE = { fullBars: 12, numbers: 14, verbs: 60 };
/** How long a floating number takes to fade. */
const NUMBER_TICKS = 4;

/** The painter of warriors' labels on the 2D overlay. */
export class Labels {
  constructor(
    private readonly camera: Camera,
    private readonly ground: Ground,
    private readonly styleOf: StyleBySide,
  ) {}

  draw(ctx: Context2D, avatars: Avatars, { time, state, viewpoint, selected }: Frame): void {
    for (const avatar of avatars.values()) {
      const at = this.camera.project(above(avatar.position, headHeight(avatar) + 0.12));
      const feet = this.camera.project(avatar.position);
      if (!at || !feet) continue;
      // Seen from straight above, the head is where the feet are, and a bar would hide both.
      at.y = Math.min(at.y, feet.y - 0.7 * feet.scale);
      const { warrior } = avatar;
      const isSelected = warrior.seat === selected;
      const isWounded = warrior.hp < warrior.profile.hp;
      if (!warrior.death) {
        if (at.scale > MIN_SCALE.fullBars || isWounded || isSelected)
          this.drawBars(ctx, warrior, at);
        if (at.scale > MIN_SCALE.verbs || isSelected) this.drawVerb(ctx, warrior, at);
      }
      if (at.scale > MIN_SCALE.numbers) this.drawChanges(ctx, warrior, at, time);
    }
    for (const { cell, tick } of ghosts(state, viewpoint)) {
      const at = cell && this.camera.project(above(this.ground.surface(cell), 1.9));
      if (at && at.scale > MIN_SCALE.fullBars) {
        drawCaption(ctx, `${plural(Math.floor(time) - tick, "tick")} ago`, at.x, at.y, TEXT, 10);
      }
    }
  }

  private drawBars(ctx: Context2D, warrior: WarriorState, { x, y, scale }: ScreenPoint): void {
    const { hp, ep, profile, side } = warrior;
    const width = clamp(scale * 0.95, 7, 104);
    const height = clamp(Math.sqrt(scale) * 0.6, 1.5, 7);
    const epHeight = scale > MIN_SCALE.fullBars ? Math.max(1, height / 2) : 0;
    const [left, top] = [x - width / 2, y - height - epHeight];
    ctx.fillStyle = `${BACKGROUND}d0`;
    ctx.fillRect(left - 1, top - 1, width + 2, height + 2 + (epHeight && epHeight + 1));
    ctx.fillStyle = hp / profile.hp > 0.3 ? HEALTH : DAMAGE;
    ctx.fillRect(left, top, width * clamp(hp / profile.hp), height);
    ctx.fillStyle = ep < 0 ? DAMAGE : ENERGY;
    ctx.fillRect(left, top + height + 1, width * clamp(Math.abs(ep) / (profile.ep || 1)), epHeight);
    if (epHeight)
      drawEmblem(ctx, this.styleOf(side), left - height - 3, y - height * 0.6, height + 0.5);
  }

  private drawVerb(ctx: Context2D, warrior: WarriorState, { x, y, scale }: ScreenPoint): void {
    const { action, stun, recovery, profile } = warrior;
    const verb = stun ? codes.STUNNED : recovery ? codes.RECOVERING : action?.verb;
    if (verb === undefined) return;
    const activity = activityOf(profile, verb);
    const colour = activity === "wait" || activity === "move" ? TEXT : ACTIVITY_COLOURS[activity];
    const size = clamp(scale / 7, 12, 16);
    drawCaption(ctx, verbName(profile, verb), x, y - size * 1.5, colour, size);
  }

  /** Draws recent damage, healing, blocks and misses, rising and fading beside a warrior. */
  private drawChanges(ctx: Context2D, warrior: WarriorState, at: ScreenPoint, time: number): void {
    const { attackTaken, lastDamage, lastHeal } = warrior;
    const size = clamp(at.scale / 4.5, 11, 26);
    const rise = (text: string, colour: string, tick: number, line: number) => {
      const age = (time - tick) / NUMBER_TICKS;
      if (age >= 1) return;
      const y = at.y + at.scale * (0.5 - 0.4 * age) + line * size;
      ctx.globalAlpha = clamp(3 * (1 - age));
      drawCaption(ctx, text, at.x + at.scale * 0.6, y, colour, line > 0 ? size * 0.8 : size);
      ctx.globalAlpha = 1;
    };
    if (lastDamage?.amount) rise(`−${lastDamage.amount}`, DAMAGE, lastDamage.tick, 0);
    if (lastHeal) rise(`+${lastHeal.amount}`, HEALTH, lastHeal.tick, -1);
    if (attackTaken && attackTaken.attack.outcome !== codes.HIT) {
      const { outcome, tick } = attackTaken.attack;
      if (outcome === codes.BLOCKED) rise("block", ACTIVITY_COLOURS.defend, tick, 1);
      else rise("miss", TEXT, tick, 1);
    }
  }
}
