/** The one player, for recorded and live battles: where it stands, and whose view it takes. */

import { batch, computed, signal } from "@preact/signals";
import type { Note } from "../generated/schemas";
import { clamp } from "../numbers";
import { perceives, type Viewpoint } from "./event";
import { Log, type Topic } from "./log";
import type { Recording } from "./recording";
import { type BattleState, present } from "./state";
import { sees } from "./viewpoint";

/** In ticks a second. */
const SPEEDS = [1, 2, 4, 8, 16, 32, 64, 128, 256];

/** The usual speeds, and this one, since an engine may keep any. */
export function speedsWith(speed: number): number[] {
  return [...new Set([...SPEEDS, speed])].sort((one, other) => one - other);
}

/** Ticks played after the end, to let the last warrior fall. */
const EPILOGUE = 4;

export interface Moment {
  /** How many events have happened. */
  count: number;
  /** Valid until the player next moves. */
  state: BattleState;
}

export class Player {
  /** In ticks, with a fraction while it plays. */
  readonly time = signal(0);
  readonly moment;
  readonly tick = computed(() => Math.min(Math.floor(this.time.value), this.lastTick.value));
  readonly playing = signal(false);
  readonly speed = signal(8);
  readonly selected = signal<number | null>(null);
  readonly viewpoint = signal<Viewpoint>(null);
  readonly topic = signal<Topic>("Story");
  readonly onlySelected = signal(false);
  /** Goes up whenever the recording grows. */
  readonly revision = signal(0);
  readonly lastTick;
  readonly log;

  constructor(readonly recording: Recording) {
    this.moment = signal<Moment>({ count: 0, state: recording.stateAfter(0) });
    this.lastTick = signal(recording.lastTick);
    this.log = computed(
      () =>
        new Log(recording, {
          topic: this.topic.value,
          viewpoint: this.viewpoint.value,
          actor: this.onlySelected.value ? this.selected.value : null,
        }),
    );
    this.seek(recording.firstTick);
  }

  get endTime(): number {
    return this.lastTick.value + (this.recording.latest.end ? EPILOGUE : 0);
  }

  /** Takes more of a battle that is still being fought, whether it is playing or paused. */
  append(integers: readonly number[], notes: readonly Note[] = []): void {
    const wasEmpty = this.recording.events.length === 0;
    this.recording.append(integers, notes);
    batch(() => {
      this.lastTick.value = this.recording.lastTick;
      this.revision.value += 1;
      if (wasEmpty) this.seek(this.recording.firstTick);
    });
  }

  /** Lets some seconds pass. At the end of a battle that has not ended, it waits for more. */
  advance(seconds: number): void {
    this.seek(this.time.value + seconds * this.speed.value);
    if (this.isOver()) this.playing.value = false;
  }

  toggle(): void {
    if (this.isOver()) this.seek(0);
    this.playing.value = !this.playing.value;
  }

  changeSpeed(steps: number): void {
    const speeds = speedsWith(this.speed.value);
    this.speed.value = speeds[speeds.indexOf(this.speed.value) + steps] ?? this.speed.value;
  }

  seek(time: number): void {
    const bounded = clamp(time, this.recording.firstTick, this.endTime);
    this.moveTo(bounded, this.recording.countAt(bounded));
  }

  /** Pauses just after an event, which may be in the middle of its tick. */
  showEvent(index: number): void {
    const { events } = this.recording;
    if (index < 0 || index >= events.length) return;
    this.playing.value = false;
    this.moveTo(events.tick(index), index + 1);
  }

  stepTicks(ticks: number): void {
    this.playing.value = false;
    this.seek(Math.floor(this.time.value) + ticks);
  }

  /** To the next or the previous event in the log. */
  stepEvent(direction: 1 | -1): void {
    const [log, { count }] = [this.log.value, this.moment.value];
    const row = direction > 0 ? log.rowsWithin(count) : log.rowsWithin(count - 1) - 1;
    this.showEvent(log.rows[row] ?? -1);
  }

  /** To the selected warrior's next or previous decision. */
  stepDecision(direction: 1 | -1): void {
    const shown = this.moment.value.count - 1;
    const decisions = (this.recording.lanes[this.selected.value ?? -1]?.spans ?? []).filter(
      (span) => !span.forced && perceives(this.viewpoint.value, span.seenBy),
    );
    const span =
      direction > 0
        ? decisions.find(({ event }) => event > shown)
        : decisions.findLast(({ event }) => event < shown);
    this.showEvent(span?.event ?? -1);
  }

  /** Selects the next or the previous warrior who is alive and in view. */
  selectNext(direction: 1 | -1): void {
    const seats = present(this.moment.value.state)
      .filter((fighter) => !fighter.death && sees(this.viewpoint.value, fighter))
      .map((fighter) => fighter.seat);
    const position = seats.indexOf(this.selected.value ?? -1);
    const next = position < 0 ? Math.min(0, direction) : position + direction;
    this.selected.value = seats.at(next % seats.length) ?? null;
  }

  isOver(): boolean {
    return this.recording.latest.end !== null && this.time.value >= this.endTime;
  }

  private moveTo(time: number, count: number): void {
    const now = this.moment.value;
    batch(() => {
      this.time.value = time;
      if (count === now.count) return;
      const isJustAhead = count > now.count && count - now.count < this.recording.stride;
      if (isJustAhead) this.recording.advance(now.state, now.count, count);
      const state = isJustAhead ? now.state : this.recording.stateAfter(count);
      this.moment.value = { count, state };
    });
  }
}
