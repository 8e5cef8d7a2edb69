/** The events that the log lists, and that stepping moves through. */

import { COLUMNS, codes, KINDS } from "../generated/events";
import { countLeading } from "../numbers";
import { type EventOf, type EventTable, type Kind, perceives, type Viewpoint } from "./event";
import { cellKey } from "./hex";
import type { Recording } from "./recording";

const OUTCOME: Kind[] = ["death", "defeat", "end"];
const COMBAT: Kind[] = ["attack", "heal", "boost", "hazard", "cancel", "stun", ...OUTCOME];
const ORDERS: Kind[] = ["order", "refuse"];

export const TOPICS = {
  Story: ["declare", "terrain", "hold", ...COMBAT, ...ORDERS],
  Decisions: ["declare", ...ORDERS],
  Combat: COMBAT,
  Orders: ORDERS,
  Refusals: ["refuse"],
  Deaths: OUTCOME,
  Everything: KINDS.map((kind) => kind.name),
} satisfies Record<string, Kind[]>;

export type Topic = keyof typeof TOPICS;

export interface LogFilter {
  topic: Topic;
  viewpoint: Viewpoint;
  /** Only events by or against this actor. */
  actor: number | null;
}

const KIND = COLUMNS.indexOf("kind");
const ACTOR = COLUMNS.indexOf("actor");
const TARGET = COLUMNS.indexOf("target");
const VERB = COLUMNS.indexOf("verb");
const SEEN_BY = COLUMNS.indexOf("seen_by");
const TO = COLUMNS.length + KINDS[codes.ORDER].values.indexOf("to");

export class Log {
  private readonly matches: number[] = [];
  private readonly wanted: boolean[];
  private readonly events: EventTable;
  private readonly seats: number;
  private readonly cellsTold = new Map<string, string>();
  private scanned = 0;

  constructor(
    { events, setup }: Recording,
    private readonly filter: LogFilter,
  ) {
    this.events = events;
    this.seats = setup.seats.length;
    const kinds: Kind[] = TOPICS[filter.topic];
    this.wanted = KINDS.map((kind) => kinds.includes(kind.name));
  }

  /** The index of each event that passes the filter, including any that have just arrived. */
  get rows(): readonly number[] {
    for (; this.scanned < this.events.length; this.scanned++) {
      if (this.passes(this.scanned)) this.matches.push(this.scanned);
    }
    return this.matches;
  }

  /** How many rows are among the first `count` events. */
  rowsWithin(count: number): number {
    return countLeading(this.rows, (index) => index < count);
  }

  /** Steps, waits and orders to single warriors would drown the story. */
  private isRoutine(index: number): boolean {
    const verb = this.events.read(index, VERB);
    const kind = this.events.read(index, KIND);
    if (kind === codes.ORDER) {
      const to = this.events.read(index, TO);
      return verb === codes.TASK_WAIT || (to !== codes.NOBODY && to < this.seats);
    }
    return kind === codes.DECLARE && (verb === codes.MOVE || verb === codes.WAIT);
  }

  /** Under fog a change to the map is recorded again for each side that learns of it. */
  private isOldNews(index: number): boolean {
    if (this.events.read(index, KIND) !== codes.TERRAIN) return false;
    const event = this.events.at(index) as EventOf<"terrain">;
    const [cell, state] = [
      cellKey([event.column, event.row]),
      `${event.terrain} ${event.smoke > 0}`,
    ];
    const isOld = this.cellsTold.get(cell) === state;
    this.cellsTold.set(cell, state);
    return isOld;
  }

  private passes(index: number): boolean {
    const { events, filter } = this;
    return (
      this.wanted[events.read(index, KIND)] === true &&
      !(filter.topic === "Story" && this.isRoutine(index)) &&
      perceives(filter.viewpoint, events.read(index, SEEN_BY)) &&
      (filter.actor === null ||
        filter.actor === events.read(index, ACTOR) ||
        filter.actor === events.read(index, TARGET)) &&
      !(filter.topic === "Story" && this.isOldNews(index))
    );
  }
}
