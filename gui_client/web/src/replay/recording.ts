/** All that is known of one battle. It may start in mid-battle, and may still be growing. */

import { codes } from "../generated/events";
import type { Note, Plan, Setup } from "../generated/schemas";
import { countLeading, countWhile } from "../numbers";
import { apply } from "./apply";
import { DamagedReplay, EventTable } from "./event";
import { Lane } from "./lanes";
import { type BattleState, copyState, emptyState } from "./state";

/** The HP that each side has left from this tick on. */
export interface Strength {
  tick: number;
  hp: number[];
}

export class Recording {
  readonly events = new EventTable();
  readonly lanes: Lane[];
  readonly strength: Strength[] = [];
  /** By commander, and then by the tick at which it was made: each plan as it was last told. */
  readonly plans = new Map<number, Map<number, Plan>>();
  /** The state after the last event. */
  readonly latest: BattleState;
  /** Events between keyframes: enough that keyframes take no more room than the events do. */
  readonly stride: number;
  private readonly keyframes: BattleState[];
  private readonly notes = new Map<number, Note[]>();

  constructor(readonly setup: Setup) {
    this.lanes = setup.seats.map(() => new Lane());
    this.latest = emptyState(setup);
    this.keyframes = [copyState(this.latest)];
    this.stride = Math.max(256, 4 * setup.seats.length);
  }

  get firstTick(): number {
    return this.events.tick(0);
  }

  get lastTick(): number {
    return this.events.tick(Math.max(0, this.events.length - 1));
  }

  /** Takes whole events, with their integers end to end. */
  append(integers: readonly number[], notes: readonly Note[] = []): void {
    if (integers.length % codes.EVENT_WIDTH) throw new DamagedReplay("its last event is cut short");
    for (let start = 0; start < integers.length; start += codes.EVENT_WIDTH) {
      this.appendEvent(integers.slice(start, start + codes.EVENT_WIDTH));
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

  /** The state after `count` events, which costs the same wherever they end. */
  stateAfter(count: number): BattleState {
    const number = Math.floor(count / this.stride);
    const state = copyState(this.keyframes[number] as BattleState);
    this.advance(state, number * this.stride, count);
    return state;
  }

  /** Brings a state that has had `from` events up to `to`. */
  advance(state: BattleState, from: number, to: number): void {
    for (let index = from; index < to; index++) apply(this.setup, state, this.events.at(index));
  }

  /** What an actor's mind noted at the last tick, up to this one, at which it noted anything. */
  notesOf(actor: number, tick: number): Note[] {
    const notes = this.notes.get(actor) ?? [];
    const end = countLeading(notes, (note) => note.tick <= tick);
    const latest = notes[end - 1]?.tick ?? 0;
    const start = countLeading(notes, (note) => note.tick < latest);
    return notes.slice(start, end);
  }

  private appendEvent(row: readonly number[]): void {
    const before = this.lastTick;
    const event = this.events.push(row);
    if (event.tick < before) throw new DamagedReplay(`event ${event.index} goes back in time`);

    const patient = event.kind === "heal" ? event.target : event.actor;
    const hpBefore = this.hpOf(patient);
    apply(this.setup, this.latest, event);
    this.noteStrength(event.tick, patient, this.hpOf(patient) - hpBefore);
    this.lanes[event.actor]?.add(event);
    if (this.events.length % this.stride === 0) this.keyframes.push(copyState(this.latest));
  }

  private hpOf(seat: number): number {
    const fighter = this.latest.fighters[seat];
    return fighter && !fighter.death ? Math.max(0, fighter.hp) : 0;
  }

  private noteStrength(tick: number, seat: number, change: number): void {
    const side = this.setup.seats[seat]?.side;
    if (change === 0 || side === undefined) return;
    let last = this.strength.at(-1);
    if (last?.tick !== tick) {
      last = { tick, hp: last ? [...last.hp] : this.setup.sides.map(() => 0) };
      this.strength.push(last);
    }
    last.hp[side] = (last.hp[side] ?? 0) + change;
  }
}
