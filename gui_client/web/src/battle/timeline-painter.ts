/** Paints the timeline: a lane for each warrior, with each action as a bar through time. */

import { codes } from "../generated/events";
import type { Warrior } from "../generated/schemas";
import { roundAtLeast } from "../numbers";
import { ACCENT, ACTIVITY_COLOURS, FAINT, FONT, INK, NIGHT, PANEL, WOUND } from "../palette";
import { perceives } from "../replay/event";
import type { Span } from "../replay/lanes";
import { outcomeName } from "../replay/narrator";
import { activityOf, verbName } from "../replay/profile";
import { caption, emblem, fitted, type Pen } from "../ui/pen";
import type { Session } from "./session";

export const RULER = 20;

/** Which ticks and lanes are in view, and where. */
export class TimelineView {
  readonly gutter: number;
  readonly from: number;

  constructor(
    readonly width: number,
    readonly height: number,
    readonly laneHeight: number,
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

  y(lane: number): number {
    return RULER + lane * this.laneHeight - this.scrolled;
  }

  tickAt(x: number): number {
    return this.from + (x - this.gutter) / this.pixelsPerTick;
  }

  laneAt(y: number): number {
    return Math.floor((y - RULER + this.scrolled) / this.laneHeight);
  }
}

export function paintTimeline(pen: Pen, view: TimelineView, session: Session): void {
  const seats = session.recording.setup.seats.length;
  const lanes: number[] = [];
  for (let seat = view.laneAt(RULER); seat <= view.laneAt(view.height) && seat < seats; seat++) {
    lanes.push(seat);
  }
  for (const seat of lanes) paintLane(pen, view, session, seat);

  const now = view.x(session.player.time.value);
  pen.fillStyle = `${PANEL}60`;
  pen.fillRect(now, 0, view.width, view.height);
  paintRuler(pen, view);
  pen.fillStyle = ACCENT;
  pen.fillRect(now - 1, RULER - 5, 2, view.height);

  pen.fillStyle = PANEL;
  pen.fillRect(0, 0, view.gutter - 1, view.height);
  for (const seat of lanes) paintName(pen, view, session, seat);
  pen.fillStyle = PANEL;
  pen.fillRect(0, 0, view.gutter - 1, RULER);
}

function paintRuler(pen: Pen, view: TimelineView): void {
  const step = roundAtLeast(56 / view.pixelsPerTick);
  pen.fillStyle = PANEL;
  pen.fillRect(0, 0, view.width, RULER);
  pen.font = `10px ${FONT}`;
  pen.textAlign = "left";
  for (let tick = Math.ceil(view.from / step) * step; view.x(tick) < view.width; tick += step) {
    pen.fillStyle = `${FAINT}22`;
    pen.fillRect(view.x(tick), 4, 1, view.height);
    pen.fillStyle = FAINT;
    pen.fillText(String(tick), view.x(tick) + 4, 9);
  }
}

function paintName(pen: Pen, view: TimelineView, session: Session, seat: number): void {
  const { player, heraldry, narrator } = session;
  const middle = view.y(seat) + view.laneHeight / 2;
  const isSelected = player.selected.value === seat;
  const death = player.moment.value.state.fighters[seat]?.death;
  pen.globalAlpha = death && perceives(player.viewpoint.value, death.seen_by) ? 0.4 : 1;
  emblem(pen, heraldry(narrator.value.sideOf(seat) ?? -1), 18, middle, 5);
  pen.font = `${isSelected ? 650 : 450} 12px ${FONT}`;
  pen.textAlign = "left";
  pen.fillStyle = isSelected ? ACCENT : INK;
  pen.fillText(fitted(pen, narrator.value.name(seat), view.gutter - 36), 30, middle + 0.5);
  pen.globalAlpha = 1;
}

function paintLane(
  pen: Pen,
  view: TimelineView,
  { recording, player }: Session,
  seat: number,
): void {
  const [fighter, lane] = [recording.latest.fighters[seat], recording.lanes[seat]];
  if (!fighter || !lane) return;
  const viewpoint = player.viewpoint.value;
  if (player.selected.value === seat) {
    pen.fillStyle = `${ACCENT}24`;
    pen.fillRect(0, view.y(seat), view.width, view.laneHeight);
  }
  const [middle, to] = [view.y(seat) + view.laneHeight / 2, view.tickAt(view.width)];
  for (const span of lane.between(view.from, to + lane.longestIdle)) {
    if (!perceives(viewpoint, span.seenBy)) continue;
    if (span.late > 0) paintIdleness(pen, view, middle, span);
    paintSpan(pen, view, seat, span, fighter.profile);
  }
  for (const { tick, seen_by } of lane.refusals) {
    const isInView = view.from <= tick && tick <= to && perceives(viewpoint, seen_by);
    if (isInView) caption(pen, "!", view.x(tick) + 3, middle, WOUND, 14);
  }
  if (fighter.death && perceives(viewpoint, fighter.death.seen_by)) {
    caption(pen, "×", view.x(fighter.death.tick) + 8, middle, WOUND, 18);
  }
}

function paintIdleness(pen: Pen, view: TimelineView, y: number, { start, late }: Span): void {
  pen.beginPath();
  pen.moveTo(view.x(start) - 2, y);
  pen.lineTo(Math.max(0, view.x(start - late) + 2), y);
  pen.strokeStyle = FAINT;
  pen.lineWidth = 1.5;
  pen.setLineDash([1, 4]);
  pen.stroke();
  pen.setLineDash([]);
}

/** An action that came off is solid. One that missed, was blocked or was cut short is hollow. */
function paintSpan(pen: Pen, view: TimelineView, seat: number, span: Span, profile: Warrior): void {
  const activity = activityOf(profile, span.verb);
  const colour = ACTIVITY_COLOURS[activity];
  const isQuiet = activity === "wait" || activity === "move";
  const cameOff = activity === "wait" || activity === "stunned" || (span.outcome ?? 0) <= codes.HIT;
  const margin = view.laneHeight * (activity === "wait" ? 0.42 : 0.14);
  const [left, top] = [view.x(span.start) + 1, view.y(seat) + margin];
  const width = Math.max(1, view.x(span.end) - left - 1);
  const height = view.laneHeight - 2 * margin;

  pen.beginPath();
  pen.roundRect(left, top, width, height, 3);
  pen.fillStyle = cameOff ? colour : `${colour}22`;
  pen.fill();
  pen.strokeStyle = colour;
  pen.lineWidth = 1;
  if (!cameOff) pen.stroke();
  if (width < 22 || isQuiet) return;

  pen.font = `550 ${view.laneHeight > 24 ? 12 : 10}px ${FONT}`;
  pen.textAlign = "left";
  pen.fillStyle = cameOff ? NIGHT : colour;
  const verb = verbName(profile, span.verb);
  const fate = cameOff ? null : outcomeName(span.outcome ?? 0);
  const text = [fate ? `${verb} · ${fate}` : verb, verb].find(
    (words) => pen.measureText(words).width < width - 6,
  );
  if (text) pen.fillText(text, left + 4, top + height / 2 + 0.5);
}
