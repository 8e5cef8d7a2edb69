/** Events as objects. What each column means comes from the table that the engine uses. */

import { COLUMNS, codes, KINDS } from "../generated/events";
import type { Cell } from "./hex";

type Columns = Record<Exclude<(typeof COLUMNS)[number], "kind">, number>;
type Named<Entry> = Entry extends { name: infer Name; values: readonly (infer Value)[] }
  ? Columns & { index: number; kind: Name } & Record<Value & string, number>
  : never;

export type BattleEvent = Named<(typeof KINDS)[number]>;
export type Kind = BattleEvent["kind"];
export type EventOf<K extends Kind> = Extract<BattleEvent, { kind: K }>;

/** A side's number, or null for the view that sees everything. */
export type Viewpoint = number | null;

export class DamagedReplay extends Error {}

export function cellOf(event: { column: number; row: number }): Cell | null {
  return event.column === codes.NOWHERE ? null : [event.column, event.row];
}

/** The actor that an order is for. */
export function recipient(order: EventOf<"order">): number {
  return order.to === codes.NOBODY ? order.actor : order.to;
}

export function hasSide(bits: number, side: number): boolean {
  return ((bits >> side) & 1) === 1;
}

export function perceives(viewpoint: Viewpoint, seenBy: number): boolean {
  return viewpoint === null || hasSide(seenBy, viewpoint);
}

const TICK = COLUMNS.indexOf("tick");
const KIND = COLUMNS.indexOf("kind");

/** A growing table of events, kept as integers because there may be millions. */
export class EventTable {
  length = 0;
  private cells = new Int32Array(1024 * codes.EVENT_WIDTH);

  push(row: readonly number[]): BattleEvent {
    const start = this.length * codes.EVENT_WIDTH;
    if (start === this.cells.length) {
      const larger = new Int32Array(start * 2);
      larger.set(this.cells);
      this.cells = larger;
    }
    this.cells.set(row, start);
    return this.at(this.length++);
  }

  at(index: number): BattleEvent {
    let cell = index * codes.EVENT_WIDTH;
    const kind = KINDS[this.read(index, KIND)];
    if (!kind) throw new DamagedReplay(`event ${index} is of an unknown kind`);
    const event: Record<string, unknown> = { index };
    for (const name of COLUMNS) event[name] = this.cells[cell++];
    for (const name of kind.values) event[name] = this.cells[cell++];
    event.kind = kind.name;
    return event as BattleEvent;
  }

  /** The cells of an order, which the events after it hold. */
  waypoints({ index, waypoints }: EventOf<"order">): Cell[] {
    const count = Math.min(waypoints, this.length - index - 1);
    const cells = Array.from({ length: count }, (_, step) => cellOf(this.at(index + 1 + step)));
    return cells.filter((cell) => cell !== null);
  }

  /** One integer of an event, without the cost of making its object. */
  read(index: number, column: number): number {
    return this.cells[index * codes.EVENT_WIDTH + column] ?? 0;
  }

  tick(index: number): number {
    return this.read(index, TICK);
  }
}
