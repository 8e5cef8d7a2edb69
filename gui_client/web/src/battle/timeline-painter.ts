/** The drawing of the timeline: a row for each warrior, and a bar for each action. */

import { codes } from "../generated/events";
import { roundAtLeast } from "../numbers";
import { ACCENT, ACTIVITY_COLOURS, BACKGROUND, DAMAGE, FAINT, FONT, PANEL, TEXT } from "../palette";
import { activityOf, verbName } from "../replay/actions";
import { perceives } from "../replay/event";
import { outcomeName } from "../replay/event-formatter";
import type { WarriorState } from "../replay/state";
import type { Span } from "../replay/timeline-rows";
import { sideOf } from "../replay/viewpoint";
import { type Context2D, drawCaption, drawEmblem, truncate } from "../ui/canvas";
import type { Session } from "./session";

export const RULER_HEIGHT = 20;

/** The timeline's viewport, which converts between pixels and ticks or rows. */
export class TimelineView {
  readonly gutter: number;
  readonly from: number;

  constructor(
    readonly width: number,
    readonly height: number,
    readonly rowHeight: number,
    readonly scrolled: number,
    readonly pixelsPerTick: number,
    centre: number,
    firstTick: number,
  ) {
    this.gutter = Math.min(150, width * 0.28);
    this.from = Math.max(firstTick, centre - (0.4 * (width - this.gutter)) / pixelsPerTick);
  }

  x(tick: number): number {
    return this.gutter + (tick - this.from) * this.pixelsPerTick;
  }

  y(row: number): number {
    return RULER_HEIGHT + row * this.rowHeight - this.scrolled;
  }

  tickAt(x: number): number {
    return this.from + (x - this.gutter) / this.pixelsPerTick;
  }

  rowAt(y: number): number {
    return Math.floor((y - RULER_HEIGHT + this.scrolled) / this.rowHeight);
  }
}

/** Draws the rows that are in view, the ruler, the playhead and the warriors' names. */
export function paintTimeline(ctx: Context2D, view: TimelineView, session: Session): void {
  const [first, last] = [view.rowAt(RULER_HEIGHT), view.rowAt(view.height)];
  const shown = [...session.recording.setup.seats.keys()].slice(Math.max(0, first), last + 1);
  for (const seat of shown) paintRow(ctx, view, session, seat);

  const now = view.x(session.player.time.value);
  ctx.fillStyle = `${PANEL}60`;
  ctx.fillRect(now, 0, view.width, view.height);
  paintRuler(ctx, view);
  ctx.fillStyle = ACCENT;
  ctx.fillRect(now - 1, RULER_HEIGHT - 5, 2, view.height);

  ctx.fillStyle = PANEL;
  ctx.fillRect(0, 0, view.gutter - 1, view.height);
  for (const seat of shown) paintName(ctx, view, session, seat);
  ctx.fillStyle = PANEL;
  ctx.fillRect(0, 0, view.gutter - 1, RULER_HEIGHT);
}

function paintRuler(ctx: Context2D, view: TimelineView): void {
  const step = roundAtLeast(56 / view.pixelsPerTick);
  ctx.fillStyle = PANEL;
  ctx.fillRect(0, 0, view.width, RULER_HEIGHT);
  ctx.font = `10px ${FONT}`;
  ctx.textAlign = "left";
  for (let tick = Math.ceil(view.from / step) * step; view.x(tick) < view.width; tick += step) {
    ctx.fillStyle = `${FAINT}22`;
    ctx.fillRect(view.x(tick), 4, 1, view.height);
    ctx.fillStyle = FAINT;
    ctx.fillText(String(tick), view.x(tick) + 4, 9);
  }
}

function paintName(ctx: Context2D, view: TimelineView, session: Session, seat: number): void {
  const { player, recording, styleOf, formatter } = session;
  const middle = view.y(seat) + view.rowHeight / 2;
  const isSelected = player.selected.value === seat;
  const death = player.moment.value.state.warriors[seat]?.death;
  ctx.globalAlpha = death && perceives(player.viewpoint.value, death.seen_by) ? 0.4 : 1;
  drawEmblem(ctx, styleOf(sideOf(recording.setup, seat)), 18, middle, 5);
  ctx.font = `${isSelected ? 650 : 450} 12px ${FONT}`;
  ctx.textAlign = "left";
  ctx.fillStyle = isSelected ? ACCENT : TEXT;
  ctx.fillText(truncate(ctx, formatter.value.name(seat), view.gutter - 36), 30, middle + 0.5);
  ctx.globalAlpha = 1;
}

function paintRow(ctx: Context2D, view: TimelineView, session: Session, seat: number): void {
  const { recording, player } = session;
  const [warrior, row] = [recording.latest.warriors[seat], recording.timelineRows[seat]];
  if (!warrior || !row) return;
  const viewpoint = player.viewpoint.value;
  if (player.selected.value === seat) {
    ctx.fillStyle = `${ACCENT}24`;
    ctx.fillRect(0, view.y(seat), view.width, view.rowHeight);
  }
  const [middle, to] = [view.y(seat) + view.rowHeight / 2, view.tickAt(view.width)];
  for (const span of row.between(view.from, to + row.maxLate)) {
    if (!perceives(viewpoint, span.seenBy)) continue;
    if (span.late > 0) paintWait(ctx, view, middle, span);
    paintSpan(ctx, view, span, warrior);
  }
  for (const { tick, seen_by } of row.refusals) {
    const isInView = view.from <= tick && tick <= to && perceives(viewpoint, seen_by);
    if (isInView) drawCaption(ctx, "!", view.x(tick) + 3, middle, DAMAGE, 14);
  }
  if (warrior.death && perceives(viewpoint, warrior.death.seen_by)) {
    drawCaption(ctx, "×", view.x(warrior.death.tick) + 8, middle, DAMAGE, 18);
  }
}

function paintWait(ctx: Context2D, view: TimelineView, y: number, { start, late }: Span): void {
  ctx.beginPath();
  ctx.moveTo(view.x(start) - 2, y);
  ctx.lineTo(Math.max(0, view.x(start - late) + 2), y);
  ctx.strokeStyle = FAINT;
  ctx.lineWidth = 1.5;
  ctx.setLineDash([1, 4]);
  ctx.stroke();
  ctx.setLineDash([]);
}

/** Draws a solid bar, or a hollow one if the action missed, was blocked or was cut short. */
function paintSpan(ctx: Context2D, view: TimelineView, span: Span, warrior: WarriorState): void {
  const { seat, profile } = warrior;
  const activity = activityOf(profile, span.verb);
  const colour = ACTIVITY_COLOURS[activity];
  const isQuiet = activity === "wait" || activity === "move";
  const succeeded =
    activity === "wait" || activity === "stunned" || (span.outcome ?? 0) <= codes.HIT;
  const margin = view.rowHeight * (activity === "wait" ? 0.42 : 0.14);
  const [left, top] = [view.x(span.start) + 1, view.y(seat) + margin];
  const width = Math.max(1, view.x(span.end) - left - 1);
  const height = view.rowHeight - 2 * margin;

  ctx.beginPath();
  ctx.roundRect(left, top, width, height, 3);
  ctx.fillStyle = succeeded ? colour : `${colour}22`;
  ctx.fill();
  ctx.strokeStyle = colour;
  ctx.lineWidth = 1;
  if (!succeeded) ctx.stroke();
  if (width < 22 || isQuiet) return;

  ctx.font = `550 ${view.rowHeight > 24 ? 12 : 10}px ${FONT}`;
  ctx.textAlign = "left";
  ctx.fillStyle = succeeded ? BACKGROUND : colour;
  const verb = verbName(profile, span.verb);
  const failure = succeeded ? null : outcomeName(span.outcome ?? 0);
  const text = [failure ? `${verb} · ${failure}` : verb, verb].find(
    (candidate) => ctx.measureText(candidate).width < width - 6,
  );
  if (text) ctx.fillText(text, left + 4, top + height / 2 + 0.5);
}
