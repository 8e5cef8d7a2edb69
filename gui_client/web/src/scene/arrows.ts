/** Intentions, as arrows over the map: units' orders, the selected warrior's aim, minds' paths. */

import { Vector3 } from "three";
import { TASKS } from "../generated/events";
import type { Heraldry } from "../heraldry";
import { ACCENT, FONT, INK, NIGHT } from "../palette";
import { cellOf, perceives } from "../replay/event";
import { marksInView } from "../replay/marks";
import type { Recording } from "../replay/recording";
import { taskMarks } from "../replay/review";
import type { Order } from "../replay/state";
import { chainOfCommand, isPrivy, orderFor, seatOf } from "../replay/viewpoint";
import { caption, type Pen } from "../ui/pen";
import type { Camera, ScreenPoint } from "./camera";
import { above, type Frame, type Ground, type Piece, type Pieces } from "./frame";

/** A group that is this near to its goal needs no arrow. */
const ARRIVED = 4;
const LABEL_SIZE = 11;
const LINE = 13;
const MOST_LINES = 6;

function overlap(a: DOMRect, b: DOMRect): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function middleOf(pieces: Piece[]): Vector3 {
  const sum = pieces.reduce((total, piece) => total.add(piece.position), new Vector3());
  return sum.divideScalar(pieces.length);
}

export class Arrows {
  /** They wait to be drawn over everything else. */
  private readonly labels: { text: string; at: ScreenPoint; colour: string }[] = [];

  constructor(
    private readonly recording: Recording,
    private readonly camera: Camera,
    private readonly ground: Ground,
    private readonly heraldry: Heraldry,
  ) {}

  draw(pen: Pen, pieces: Pieces, frame: Frame): void {
    const { selected, viewpoint, time } = frame;
    for (const { shape, cells, label } of marksInView(
      this.recording,
      selected,
      Math.floor(time),
      viewpoint,
    )) {
      const points = cells.map((cell) => this.ground.surface(cell));
      this.arrow(pen, shape === "path" ? points : points.slice(0, 1), ACCENT, label);
    }
    this.orders(pen, pieces, frame);
    const chosen = pieces.get(selected ?? -1);
    if (chosen && isPrivy(viewpoint, chosen.fighter.side)) this.aim(pen, chosen, pieces);
  }

  /** One arrow for each group of warriors who have the same order, unless a plan shows their tasks. */
  private orders(pen: Pen, pieces: Pieces, { state, viewpoint, selected, time }: Frame): void {
    if (state.orders.size === 0 || state.end) return;
    const { setup, events } = this.recording;
    const planners = [...this.recording.plans.keys()].filter(
      (actor) =>
        isPrivy(viewpoint, seatOf(setup, actor)?.side ?? -1) &&
        taskMarks(this.recording, actor, Math.floor(time)).length > 0,
    );
    const groups = new Map<string, { order: Order; members: Piece[] }>();
    for (const piece of pieces.values()) {
      const order = orderFor(setup, state, piece.fighter.seat);
      if (!order || piece.fighter.death || !perceives(viewpoint, order.seen_by)) continue;
      const { seat } = piece.fighter;
      const isPlanned = chainOfCommand(setup, seat).some((unit) => planners.includes(unit));
      if (isPlanned && seat !== selected) continue;
      const key = [setup.seats[seat]?.unit, order.verb, order.target, cellOf(order)].join();
      const group = groups.get(key) ?? { order, members: [] };
      group.members.push(piece);
      groups.set(key, group);
    }
    for (const { order, members } of groups.values()) {
      const route = events.waypoints(order).map((cell) => this.ground.surface(cell));
      const target = pieces.get(order.target);
      if (target && !target.fighter.death) route.push(target.position);
      const start = middleOf(members);
      if ((route.at(-1)?.distanceTo(start) ?? 0) < ARRIVED) continue;
      const { colour } = this.heraldry(seatOf(setup, order.actor)?.side ?? -1);
      this.arrow(pen, [start, ...route], colour, TASKS[order.verb]);
    }
  }

  private aim(pen: Pen, { fighter: { doing }, position }: Piece, pieces: Pieces): void {
    if (!doing) return;
    const goal = cellOf({ column: doing.goal_column, row: doing.goal_row });
    const end = goal ? this.ground.surface(goal) : pieces.get(doing.target)?.position;
    if (end && end.distanceTo(position) > 2) this.arrow(pen, [position, end], INK);
  }

  /** With one point it is only a label. */
  private arrow(pen: Pen, points: Vector3[], colour: string, label = ""): void {
    const path = points.flatMap((point) => this.camera.project(above(point, 0.1)) ?? []);
    const [tip, before] = [path.at(-1), path.at(-2)];
    if (!tip) return;
    if (before) {
      const angle = Math.atan2(tip.y - before.y, tip.x - before.x);
      const [shaft, head] = [new Path2D(), new Path2D()];
      for (const { x, y } of path) shaft.lineTo(x, y);
      for (const [turn, length] of [
        [0.5, 9],
        [0, 0],
        [-0.5, 9],
      ] as const) {
        head.lineTo(
          tip.x - length * Math.cos(angle + turn),
          tip.y - length * Math.sin(angle + turn),
        );
      }
      for (const [style, width] of [
        [`${NIGHT}70`, 4],
        [colour, 2],
      ] as const) {
        pen.strokeStyle = style;
        pen.lineWidth = width;
        pen.setLineDash([6, 7]);
        pen.stroke(shaft);
        pen.setLineDash([]);
        pen.stroke(head);
      }
    }
    if (label) this.labels.push({ text: label, at: tip, colour });
  }

  /** Each goes on the first free line under its point, unless the same words are already there. */
  drawLabels(pen: Pen): void {
    const placed: { text: string; box: DOMRect }[] = [];
    for (const { text, at, colour } of this.labels.splice(0)) {
      pen.font = `650 ${LABEL_SIZE}px ${FONT}`;
      const { width } = pen.measureText(text);
      for (let line = 1; line <= MOST_LINES; line++) {
        const box = new DOMRect(at.x - width / 2, at.y + line * LINE, width, LINE - 1);
        const rival = placed.find((other) => overlap(box, other.box));
        if (!rival) {
          placed.push({ text, box });
          caption(pen, text, at.x, box.y, colour, LABEL_SIZE);
        }
        if (!rival || rival.text === text) break;
      }
    }
  }
}
