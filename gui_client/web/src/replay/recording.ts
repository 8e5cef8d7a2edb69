/** The record of one battle, indexed for seeking. */

import { codes } from "../generated/events";
import type { Note, Plan, Setup } from "../generated/schemas";
import { countLeading, countWhile } from "../numbers";
import { apply } from "./apply";
import { type BattleEvent, DamagedReplayError, EventTable } from "./event";
import { History, type Sample } from "./history";
import { type BattleState, copyState, emptyState } from "./state";
import { TimelineRow } from "./timeline-rows";

/** A battle's events and notes, with keyframes. It may start in mid-battle, and may grow. */
export class Recording {
  readonly events = new EventTable();
  /** By seat. */
  readonly timelineRows: TimelineRow[];
  /** The first attack, each change in the holding of a place, each leader's death, each defeat. */
  readonly notableEvents: BattleEvent[] = [];
  /** The first attack. */
  firstContact: BattleEvent | null = null;
  /** By commander, and then by the tick at which it was made: each plan's latest version. */
  readonly plans = new Map<number, Map<number, Plan>>();
  /** The state after the last event. */
  readonly latest: BattleState;
  /** Events between keyframes: enough that keyframes take no more room than the events do. */
  readonly keyframeInterval: number;
  private readonly keyframes: BattleState[];
  private readonly history = new History();
  private readonly notes = new Map<number, Note[]>();

  constructor(readonly setup: Setup) {
    this.timelineRows = setup.seats.map(({ reserve }) => new TimelineRow(reserve));
    this.latest = emptyState(setup);
    this.keyframes = [copyState(this.latest)];
    this.keyframeInterval = Math.max(256, 4 * setup.seats.length);
  }

  get firstTick(): number {
    return this.events.tick(0);
  }

  get lastTick(): number {
    return this.events.tick(Math.max(0, this.events.length - 1));
  }

  /** The tallies through the battle, from the first tick to the last. */
  get samples(): Sample[] {
    return [...this.history.samples, { tick: this.lastTick, tallies: this.latest.tallies }];
  }

  /** Adds whole events, with their integers end to end. Throws DamagedReplayError on a bad one. */
  append(integers: readonly number[], notes: readonly Note[] = []): void {
    if (integers.length % codes.EVENT_WIDTH)
      throw new DamagedReplayError("its last event is cut short");
    for (let start = 0; start < integers.length; start += codes.EVENT_WIDTH) {
      this.appendEvent(integers, start);
    }
    for (const note of notes) {
      const earlier = this.notes.get(note.actor);
      if (earlier) earlier.push(note);
      else this.notes.set(note.actor, [note]);
      if (note.plan) {
        const own = this.plans.get(note.actor) ?? new Map();
        this.plans.set(note.actor, own.set(Math.min(note.plan.made, note.tick), note.plan));
      }
    }
  }

  /** How many events have happened by this time. */
  countAt(time: number): number {
    return countWhile(this.events.length, (index) => this.events.tick(index) <= time);
  }

  /** A new copy of the state after `count` events, built from the nearest keyframe. */
  stateAfter(count: number): BattleState {
    const number = Math.floor(count / this.keyframeInterval);
    const state = copyState(this.keyframes[number] as BattleState);
    this.advance(state, number * this.keyframeInterval, count);
    return state;
  }

  /** Applies the events from index `from` up to `to` to a state, in place. */
  advance(state: BattleState, from: number, to: number): void {
    for (let index = from; index < to; index++) apply(this.setup, state, this.events.at(index));
  }

  /** An actor's notes from the latest tick, up to this one, at which it made any. */
  notesOf(actor: number, tick: number): Note[] {
    const notes = this.notes.get(actor) ?? [];
    const end = countLeading(notes, (note) => note.tick <= tick);
    const latest = notes[end - 1]?.tick ?? 0;
    const start = countLeading(notes, (note) => note.tick < latest);
    return notes.slice(start, end);
  }

  private appendEvent(integers: readonly number[], start: number): void {
    const before = this.lastTick;
    const event = this.events.push(integers, start);
    if (event.tick < before) throw new DamagedReplayError(`event ${event.index} goes back in time`);
    if (event.tick > before && event.index > 0) this.history.offer(before, this.latest.tallies);

    apply(this.setup, this.latest, event);
    this.timelineRows[event.actor]?.add(event);
    if (event.kind === "attack") this.firstContact ??= event;
    if (this.isNotable(event)) this.notableEvents.push(event);
    if (this.events.length % this.keyframeInterval === 0)
      this.keyframes.push(copyState(this.latest));
  }

  /** A record that starts in mid-battle has missed the true first contact. */
  private isNotable(event: BattleEvent): boolean {
    if (event === this.firstContact) return this.firstTick === 0;
    if (event.kind === "death") return this.setup.seats[event.actor]?.leader === true;
    return event.kind === "hold" || event.kind === "defeat";
  }
}
