/** A running tournament's stream: the battle on show, and whether the player keeps up with it. */

import { batch, effect, signal } from "@preact/signals";
import { Session } from "../battle/session";
import type {
  Events,
  GivenOrder,
  LinkStatus,
  Prompt,
  SideSnapshot,
  Status,
} from "../generated/schemas";
import { Recording } from "../replay/recording";
import { Line } from "./line";

/** Setting out a scene takes a while, so battles that go by faster than this are passed over. */
const LEAST_SHOWN_MILLISECONDS = 2000;
/** If a prompt is still open this long after its answer, the answer was lost. */
const ANSWER_MILLISECONDS = 2500;
const REVIEW_MILLISECONDS = 250;
/** The most that the player may fall behind an engine that is keeping to a pace. */
const LAG_SECONDS = 1;

export class Feed {
  readonly line: Line;
  readonly link = signal<LinkStatus | null>(null);
  readonly status = signal<Status | null>(null);
  readonly shown = signal<Session | null>(null);
  /** The battle being streamed, which waits its turn while an earlier one is on show. */
  readonly newest = signal<Session | null>(null);
  readonly humans = signal<number[]>([]);
  readonly prompt = signal<Prompt | null>(null);
  /** False once the player has been paused or rewound. */
  readonly isFollowing = signal(true);
  private shownAt = 0;
  private movedAt = 0;
  private answered = { id: -1, at: 0 };
  private wantedBattle: number | null;
  private readonly reviews = setInterval(() => this.review(), REVIEW_MILLISECONDS);
  private stopMinding = () => {};

  constructor(run: string, query: URLSearchParams) {
    this.wantedBattle = query.has("battle") ? Number(query.get("battle")) : null;
    this.line = new Line(run, query.get("side"), (report) => {
      batch(() => {
        if (report.type === "link") this.takeLink(report);
        else if (report.type === "status") this.takeStatus(report);
        else this.takeStreamed(report);
      });
    });
  }

  close(): void {
    clearInterval(this.reviews);
    this.stopMinding();
    this.line.close();
  }

  setPace(speed: number | null, paused: boolean): void {
    this.line.send({ type: "pace", speed, paused });
  }

  step(): void {
    this.line.send({ type: "step" });
    this.goLive();
  }

  answer({ id }: Prompt, orders: GivenOrder[]): void {
    this.line.send({ type: "answer", prompt: id, orders });
    this.answered = { id, at: performance.now() };
    this.prompt.value = null;
    this.goLive();
  }

  goLive(): void {
    const newest = this.newest.value;
    if (!newest) return;
    if (newest !== this.shown.value) this.show(newest);
    newest.player.seek(newest.player.lastTick.value);
    newest.player.playing.value = true;
    this.isFollowing.value = true;
  }

  private takeLink(link: LinkStatus): void {
    this.link.value = link;
    if (link.trusted && this.wantedBattle !== null) {
      this.line.send({ type: "ask_snapshot", number: this.wantedBattle });
    }
    this.wantedBattle = null;
  }

  private takeStatus(status: Status): void {
    const before = this.status.value;
    this.status.value = status;
    const player = this.shown.value?.player;
    if (!player || !this.isFollowing.value || !this.link.value?.trusted) return;
    if (status.speed !== null && status.speed !== before?.speed) player.speed.value = status.speed;
    if (status.paused && !before?.paused) this.goLive();
  }

  private takeStreamed(report: SideSnapshot | Events): void {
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
    this.review();
  }

  /** Whether battles come as they are fought. Otherwise each comes at once, to be played out. */
  private isPaced(): boolean {
    const status = this.status.value;
    const isHeld = status !== null && (status.speed !== null || status.paused);
    return this.link.value?.trusted === true && (isHeld || this.humans.value.length > 0);
  }

  private keepUp(): void {
    const shown = this.shown.value;
    if (!shown || shown !== this.newest.value || !this.isFollowing.value || !this.isPaced()) return;
    const { time, lastTick, speed } = shown.player;
    if (lastTick.value - time.value > LAG_SECONDS * speed.value) shown.player.seek(lastTick.value);
  }

  /** Goes on to the newest battle, if it is time to. */
  private review(): void {
    const [shown, newest] = [this.shown.value, this.newest.value];
    if (!newest || newest === shown || !this.isFollowing.value) return;
    const isPlayingOut = shown?.recording.latest.end && !this.isPaced();
    const since = isPlayingOut ? this.movedAt : this.shownAt;
    if (!shown || performance.now() - since > LEAST_SHOWN_MILLISECONDS) this.show(newest);
  }

  private show(session: Session): void {
    const [before, { player }] = [this.shown.value, session];
    const speed = this.isPaced() ? this.status.value?.speed : null;
    player.speed.value = speed ?? before?.player.speed.value ?? player.speed.value;
    if (before?.camera.value === "top") session.setCamera("top");
    player.playing.value = true;
    this.shown.value = session;
    this.shownAt = performance.now();
    this.stopMinding();
    let last = player.time.value;
    this.stopMinding = effect(() => {
      const [time, isPlaying] = [player.time.value, player.playing.value];
      if (time < last || (!isPlaying && !player.isOver())) this.isFollowing.value = false;
      last = time;
      this.movedAt = performance.now();
    });
  }
}

function sessionOf(snapshot: SideSnapshot): Session {
  const { setup, events, notes, side } = snapshot;
  const recording = new Recording(setup);
  recording.append(events, notes);
  const session = new Session({ origin: snapshot, recording }, side);
  session.player.seek(snapshot.tick); // Under a delay it has the whole history.
  return session;
}
