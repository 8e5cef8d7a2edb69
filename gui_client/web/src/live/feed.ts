/** The page's model of a running tournament. */

import { batch, effect, signal } from "@preact/signals";
import { Session } from "../battle/session";
import type * as schemas from "../generated/schemas";
import { Recording } from "../replay/recording";
import { LiveSocket } from "./socket";

/** Building a scene is slow, so battles that go by faster than this are skipped. */
const MIN_SHOWN_MILLISECONDS = 2000;
/** If a prompt is still open this long after its answer, the answer was lost. */
const ANSWER_MILLISECONDS = 2500;
const POLL_MILLISECONDS = 250;
/** The most that the player may fall behind an engine that is keeping to a pace. */
const MAX_LAG_SECONDS = 1;

/** One run's live stream: the engine's status, the battle on screen and any open prompt. */
export class Feed {
  readonly socket: LiveSocket;
  readonly connection = signal<schemas.LinkStatus | null>(null);
  readonly status = signal<schemas.Status | null>(null);
  readonly shown = signal<Session | null>(null);
  /** The battle being streamed, which waits while an earlier one is still shown. */
  readonly newest = signal<Session | null>(null);
  /** The sides that people play. */
  readonly humans = signal<number[]>([]);
  readonly prompt = signal<schemas.Prompt | null>(null);
  /** False once the player has been paused or rewound. */
  readonly isFollowing = signal(true);
  private shownAt = 0;
  private movedAt = 0;
  private answered = { id: -1, at: 0 };
  private wantedBattle: number | null;
  private readonly pollTimer = setInterval(() => this.showNewestIfDue(), POLL_MILLISECONDS);
  private stopWatchingPlayer = () => {};

  constructor(run: string, query: URLSearchParams) {
    this.wantedBattle = query.has("battle") ? Number(query.get("battle")) : null;
    this.socket = new LiveSocket(run, query.get("side"), (report) => {
      batch(() => {
        if (report.type === "link") this.onLinkStatus(report);
        else if (report.type === "status") this.onStatus(report);
        else this.onStreamed(report);
      });
    });
  }

  close(): void {
    clearInterval(this.pollTimer);
    this.stopWatchingPlayer();
    this.socket.close();
  }

  /** Sets the engine's speed in ticks a second, or with null to full speed. */
  setPace(speed: number | null, paused: boolean): void {
    this.socket.send({ type: "pace", speed, paused });
  }

  /** Asks the engine to play on to the next decision, and pause. */
  step(): void {
    this.socket.send({ type: "step" });
    this.goLive();
  }

  /** Sends a person's orders, and closes the prompt. */
  answer({ id }: schemas.Prompt, orders: schemas.GivenOrder[]): void {
    this.socket.send({ type: "answer", prompt: id, orders });
    this.answered = { id, at: performance.now() };
    this.prompt.value = null;
    this.goLive();
  }

  /** Jumps to the latest tick of the newest battle, and follows the stream from there. */
  goLive(): void {
    const newest = this.newest.value;
    if (!newest) return;
    if (newest !== this.shown.value) this.show(newest);
    newest.player.seek(newest.player.lastTick.value);
    newest.player.playing.value = true;
    this.isFollowing.value = true;
  }

  private onLinkStatus(connection: schemas.LinkStatus): void {
    this.connection.value = connection;
    if (connection.trusted && this.wantedBattle !== null) {
      this.socket.send({ type: "ask_snapshot", number: this.wantedBattle });
    }
    this.wantedBattle = null;
  }

  private onStatus(status: schemas.Status): void {
    const before = this.status.value;
    this.status.value = status;
    const player = this.shown.value?.player;
    if (!player || !this.isFollowing.value || !this.connection.value?.trusted) return;
    if (status.speed !== null && status.speed !== before?.speed) player.speed.value = status.speed;
    if (status.paused && !before?.paused) this.goLive();
  }

  private onStreamed(report: schemas.SideSnapshot | schemas.Events): void {
    if (report.type === "snapshot") {
      this.newest.value = sessionOf(report);
      this.humans.value = report.humans;
    } else if (this.newest.value && report.events.length + report.notes.length > 0) {
      this.keepUp();
      this.newest.value.player.append(report.events, report.notes);
    }
    const { id, at } = this.answered;
    const isAnswered = report.prompt?.id === id && performance.now() - at < ANSWER_MILLISECONDS;
    const prompt = isAnswered ? null : report.prompt;
    if (prompt?.id !== this.prompt.value?.id) this.prompt.value = prompt;
    this.showNewestIfDue();
  }

  /** Whether battles arrive tick by tick. Otherwise each arrives whole, to be played back. */
  private isPaced(): boolean {
    const status = this.status.value;
    const isSlowed = status !== null && (status.speed !== null || status.paused);
    return this.connection.value?.trusted === true && (isSlowed || this.humans.value.length > 0);
  }

  /** Skips ahead if playback has fallen too far behind a paced engine. */
  private keepUp(): void {
    const shown = this.shown.value;
    if (!shown || shown !== this.newest.value || !this.isFollowing.value || !this.isPaced()) return;
    const { time, lastTick, speed } = shown.player;
    const lagSeconds = (lastTick.value - time.value) / speed.value;
    if (lagSeconds > MAX_LAG_SECONDS) shown.player.seek(lastTick.value);
  }

  private showNewestIfDue(): void {
    const [shown, newest] = [this.shown.value, this.newest.value];
    if (!newest || newest === shown || !this.isFollowing.value) return;
    const isPlayingOut = shown?.recording.latest.end && !this.isPaced();
    const since = isPlayingOut ? this.movedAt : this.shownAt;
    if (!shown || performance.now() - since > MIN_SHOWN_MILLISECONDS) this.show(newest);
  }

  private show(session: Session): void {
    const [before, { player }] = [this.shown.value, session];
    const speed = this.isPaced() ? this.status.value?.speed : null;
    player.speed.value = speed ?? before?.player.speed.value ?? player.speed.value;
    if (before?.camera.value === "top") session.setCamera("top");
    player.playing.value = true;
    this.shown.value = session;
    this.shownAt = performance.now();
    this.stopWatchingPlayer();
    let last = player.time.value;
    this.stopWatchingPlayer = effect(() => {
      const [time, isPlaying] = [player.time.value, player.playing.value];
      if (time < last || (!isPlaying && !player.isOver())) this.isFollowing.value = false;
      last = time;
      this.movedAt = performance.now();
    });
  }
}

function sessionOf(snapshot: schemas.SideSnapshot): Session {
  const { setup, events, notes, side } = snapshot;
  const recording = new Recording(setup);
  recording.append(events, notes);
  const lineup = setup.sides.map(({ faction }) => faction);
  const session = new Session({ origin: snapshot, recording, lineup }, side);
  session.player.seek(snapshot.tick); // Under a delay, a snapshot starts at tick 0.
  return session;
}
