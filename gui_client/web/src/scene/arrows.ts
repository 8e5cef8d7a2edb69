/** Intentions, as arrows over the map: units' orders, the selected warrior's aim, minds' paths. */

import { Vector3 } from "three";
import { TASKS } from "../generated/events";
import type { Heraldry } from "../heraldry";
import { ACCENT, FONT, INK, NIGHT } from "../palette";
import { cellOf, perceives } from "../replay/event";
import { marksInView } from "../replay/marks";
import type { Recording } from "../replay/recording";
import type { Order } from "../replay/state";
import { isPrivy, orderFor, seatOf } from "../replay/viewpoint";
import { caption, type Pen } from "../ui/pen";
import type { Camera, ScreenPoint } from "./camera";
import { above, type Frame, type Ground, type Piece, type Pieces } from "./frame";

/** A group that is this near to its goal needs no arrow. */
const ARRIVED = 4;
const LABEL_SIZE = 11;
const LINE = 13;

function overlap(a: DOMRect, b: DOMRect): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function middleOf(pieces: Piece[]): Vector3 {
  const sum = pieces.reduce((total, piece) => total.add(piece.position), new Vector3());
  return sum.divideScalar(pieces.length);
}

export class Arrows {
  /** The box of each label in this picture. */
  private labels: DOMRect[] = [];

  constructor(
    private readonly recording: Recording,
    private readonly camera: Camera,
    private readonly ground: Ground,
    private readonly heraldry: Heraldry,
  ) {}

  draw(pen: Pen, pieces: Pieces, frame: Frame): void {
    const { selected, viewpoint, time } = frame;
    this.labels = [];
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

  /** One arrow for each group of warriors who have the same order. */
  private orders(pen: Pen, pieces: Pieces, { state, viewpoint }: Frame): void {
    if (state.orders.size === 0 || state.end) return;
    const { setup, events } = this.recording;
    const groups = new Map<string, { order: Order; members: Piece[] }>();
    for (const piece of pieces.values()) {
      const order = orderFor(setup, state, piece.fighter.seat);
      if (!order || piece.fighter.death || !perceives(viewpoint, order.seen_by)) continue;
      const key = [
        setup.seats[piece.fighter.seat]?.unit,
        order.verb,
        order.target,
        cellOf(order),
      ].join();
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
    if (label) this.label(pen, label, tip, colour);
  }

  /** It goes on the first free line under its point, and is left out if there is none. */
  private label(pen: Pen, text: string, { x, y }: ScreenPoint, colour: string): void {
    pen.font = `650 ${LABEL_SIZE}px ${FONT}`;
    const { width } = pen.measureText(text);
    const boxes = [1, 2, 3, 4].map(
      (n) => new DOMRect(x - width / 2, y + n * LINE, width, LINE - 1),
    );
    const box = boxes.find((one) => !this.labels.some((other) => overlap(one, other)));
    if (!box) return;
    this.labels.push(box);
    caption(pen, text, x, box.y, colour, LABEL_SIZE);
  }
}
