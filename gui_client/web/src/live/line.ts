/** The WebSocket on which the server relays one run's live messages. It comes back by itself. */

import { signal } from "@preact/signals";
import type * as schemas from "../generated/schemas";
import { DamagedReplay } from "../replay/event";

const RETRY_MILLISECONDS = 1500;
/** An engine sends its status every second. */
const SILENCE_MILLISECONDS = 6000;

type Report = schemas.LinkStatus | schemas.Status | schemas.SideSnapshot | schemas.Events;
/** The server fills in the viewer's name. */
type Unnamed<T> = T extends unknown ? Omit<T, "viewer"> : never;
type Request = Unnamed<schemas.AskSnapshot | schemas.Pace | schemas.Step | schemas.Answer>;

export class Line {
  readonly isLost = signal(false);
  readonly isEngineSilent = signal(false);
  /** Why the present battle cannot be read, as may happen with a newer engine. */
  readonly damage = signal<string | null>(null);
  private readonly address: URL;
  private socket: WebSocket;
  private retry = 0;
  private silence = 0;

  constructor(
    run: string,
    side: string | null,
    private readonly take: (report: Report) => void,
  ) {
    this.address = new URL(`api/live/${run}`, location.href);
    this.address.protocol = location.protocol.replace("http", "ws");
    if (side !== null) this.address.searchParams.set("side", side);
    this.socket = this.open();
    this.expectStatus();
  }

  send(request: Request): void {
    if (this.socket.readyState !== WebSocket.OPEN) return;
    this.socket.send(JSON.stringify({ ...request, viewer: "page" }));
  }

  close(): void {
    clearTimeout(this.retry);
    clearTimeout(this.silence);
    this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
  }

  private open(): WebSocket {
    const socket = new WebSocket(this.address);
    socket.onmessage = ({ data }) => {
      const report: Report = JSON.parse(data);
      this.isLost.value = false;
      if (report.type === "status") this.expectStatus();
      try {
        this.take(report);
        if (report.type === "snapshot") this.damage.value = null;
      } catch (error) {
        if (!(error instanceof DamagedReplay)) throw error;
        this.damage.value ??= error.message;
      }
    };
    socket.onclose = () => {
      this.isLost.value = true;
      this.retry = window.setTimeout(() => {
        this.socket = this.open();
      }, RETRY_MILLISECONDS);
    };
    return socket;
  }

  private expectStatus(): void {
    this.isEngineSilent.value = false;
    clearTimeout(this.silence);
    this.silence = window.setTimeout(() => {
      this.isEngineSilent.value = true;
    }, SILENCE_MILLISECONDS);
  }
}
