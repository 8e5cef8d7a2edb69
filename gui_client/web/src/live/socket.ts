/** The page's WebSocket to the server, which relays one run's live messages. */

import { signal } from "@preact/signals";
import type * as schemas from "../generated/schemas";
import { DamagedReplayError } from "../replay/event";

const RETRY_MILLISECONDS = 1500;
/** An engine sends its status every second. */
const SILENCE_MILLISECONDS = 6000;

type Report = schemas.LinkStatus | schemas.Status | schemas.SideSnapshot | schemas.Events;
/** The server fills in the viewer's name. */
type WithoutViewer<T> = T extends unknown ? Omit<T, "viewer"> : never;
type Request = WithoutViewer<schemas.AskSnapshot | schemas.Pace | schemas.Step | schemas.Answer>;

/** A WebSocket that reconnects by itself, and notices when the engine falls silent. */
export class LiveSocket {
  readonly isDisconnected = signal(false);
  readonly isEngineSilent = signal(false);
  /** Why the current battle cannot be read, as may happen with a newer engine. */
  readonly readError = signal<string | null>(null);
  private readonly url: URL;
  private socket: WebSocket;
  private retryTimer = 0;
  private silenceTimer = 0;

  constructor(
    run: string,
    side: string | null,
    private readonly onReport: (report: Report) => void,
  ) {
    this.url = new URL(`api/live/${run}`, location.href);
    this.url.protocol = location.protocol.replace("http", "ws");
    if (side !== null) this.url.searchParams.set("side", side);
    this.socket = this.open();
    this.expectStatus();
  }

  /** Sends a request to the engine, or drops it while the socket is not open. */
  send(request: Request): void {
    if (this.socket.readyState !== WebSocket.OPEN) return;
    this.socket.send(JSON.stringify({ ...request, viewer: "page" }));
  }

  close(): void {
    clearTimeout(this.retryTimer);
    clearTimeout(this.silenceTimer);
    this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
  }

  private open(): WebSocket {
    const socket = new WebSocket(this.url);
    socket.onmessage = ({ data }) => {
      const report: Report = JSON.parse(data);
      this.isDisconnected.value = false;
      if (report.type === "status") this.expectStatus();
      try {
        this.onReport(report);
        if (report.type === "snapshot") this.readError.value = null;
      } catch (error) {
        if (!(error instanceof DamagedReplayError)) throw error;
        this.readError.value ??= error.message;
      }
    };
    socket.onclose = () => {
      this.isDisconnected.value = true;
      this.retryTimer = window.setTimeout(() => {
        this.socket = this.open();
      }, RETRY_MILLISECONDS);
    };
    return socket;
  }

  private expectStatus(): void {
    this.isEngineSilent.value = false;
    clearTimeout(this.silenceTimer);
    this.silenceTimer = window.setTimeout(() => {
      this.isEngineSilent.value = true;
    }, SILENCE_MILLISECONDS);
  }
}
