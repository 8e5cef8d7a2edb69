/** Playback of a recorded or live battle, with no drawing. */

import { batch, computed, signal } from "@preact/signals";
import type { Note } from "../generated/schemas";
import { clamp } from "../numbers";
import { perceives, type Viewpoint } from "./event";
import { FilteredLog, type Topic } from "./log";
import type { Recording } from "./recording";
import { type BattleState, enteredWarriors } from "./state";
import { sees } from "./viewpoint";

/** The playback speeds on offer, in ticks a second. */
const SPEEDS = [1, 2, 4, 8, 16, 32, 64, 128, 256];

/** The usual speeds in order, with this one among them, since an engine may run at any. */
export function speedsWith(speed: number): number[] {
  return [...new Set([...SPEEDS, speed])].sort((one, other) => one - other);
}

/** Playback goes on this long after the end, so that the last death is animated. */
const TICKS_AFTER_END = 4;

/** A position in a recording, and the state there. */
interface Moment {
  /** How many events have happened. */
  count: number;
  /** The state after those events. The player changes it in place when it next moves. */
  state: BattleState;
}

/** The playback of one recording: its position, speed, selection and viewpoint, as signals. */
export class Player {
  /** The position in ticks, with a fraction during playback. */
  readonly time = signal(0);
  readonly moment;
  readonly tick = computed(() => Math.min(Math.floor(this.time.value), this.lastTick.value));
  readonly playing = signal(false);
  readonly speed = signal(8);
  /** The seat of the selected warrior. */
  readonly selected = signal<number | null>(null);
  readonly viewpoint = signal<Viewpoint>(null);
  readonly topic = signal<Topic>("Story");
  readonly onlySelected = signal(false);
  /** A counter that goes up whenever the recording grows. */
  readonly revision = signal(0);
  readonly lastTick;
  readonly log;

  constructor(readonly recording: Recording) {
    this.moment = signal<Moment>({ count: 0, state: recording.stateAfter(0) });
    this.lastTick = signal(recording.lastTick);
    this.log = computed(
      () =>
        new FilteredLog(recording, {
          topic: this.topic.value,
          viewpoint: this.viewpoint.value,
          actor: this.onlySelected.value ? this.selected.value : null,
        }),
    );
    this.seek(recording.firstTick);
  }

  get endTime(): number {
    return this.lastTick.value + (this.recording.latest.end ? TICKS_AFTER_END : 0);
  }

  /** Adds events and notes to a live battle, whether it is playing or paused. */
  append(integers: readonly number[], notes: readonly Note[] = []): void {
    const wasEmpty = this.recording.events.length === 0;
    this.recording.append(integers, notes);
    batch(() => {
      this.lastTick.value = this.recording.lastTick;
      this.revision.value += 1;
      if (wasEmpty) this.seek(this.recording.firstTick);
    });
  }

  /** Plays on for some seconds. At the end of an unfinished battle, it waits for more events. */
  advance(seconds: number): void {
    this.seek(this.time.value + seconds * this.speed.value);
    if (this.isOver()) this.playing.value = false;
  }

  /** Plays or pauses. At the end of the battle, it starts again. */
  toggle(): void {
    if (this.isOver()) this.seek(0);
    this.playing.value = !this.playing.value;
  }

  /** Moves up or down the list of speeds. */
  changeSpeed(steps: number): void {
    const speeds = speedsWith(this.speed.value);
    this.speed.value = speeds[speeds.indexOf(this.speed.value) + steps] ?? this.speed.value;
  }

  /** Moves to a time in ticks, clamped to the recording. */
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

  pauseAt(time: number): void {
    this.playing.value = false;
    this.seek(time);
  }

  stepTicks(ticks: number): void {
    this.pauseAt(Math.floor(this.time.value) + ticks);
  }

  /** Pauses at the next or the previous event in the log. */
  stepEvent(direction: 1 | -1): void {
    const [log, { count }] = [this.log.value, this.moment.value];
    const row = direction > 0 ? log.rowsWithin(count) : log.rowsWithin(count - 1) - 1;
    this.showEvent(log.rows[row] ?? -1);
  }

  /** Pauses at the selected warrior's next or previous decision. */
  stepDecision(direction: 1 | -1): void {
    const shown = this.moment.value.count - 1;
    const decisions = (this.recording.timelineRows[this.selected.value ?? -1]?.spans ?? []).filter(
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
    const seats = enteredWarriors(this.moment.value.state)
      .filter((warrior) => !warrior.death && sees(this.viewpoint.value, warrior))
      .map((warrior) => warrior.seat);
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
      const isJustAhead = count > now.count && count - now.count < this.recording.keyframeInterval;
      if (isJustAhead) this.recording.advance(now.state, now.count, count);
      const state = isJustAhead ? now.state : this.recording.stateAfter(count);
      this.moment.value = { count, state };
    });
  }
}
