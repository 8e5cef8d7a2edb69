// A STOMP 1.2 client that subscribes to one queue, and reconnects by itself.
//
// The socket is on the mind's own thread, which is quickest. But a broker that wants heart-beats
// must get them while the mind thinks, so for such a broker the socket is on a worker thread.

import { createRequire } from "node:module";
import net from "node:net";
import { Worker, isMainThread, parentPort, workerData } from "node:worker_threads";

const require = createRequire(import.meta.url); // For what only TLS needs, which is slow to load.

const RETRY_MS = 500;
// A broker that is still starting may refuse a good login, so one that has worked is tried longer.
const [FIRST_REFUSALS, LATER_REFUSALS] = [10, 120];
const REFUSED = /access.(refused|denied)|not authorized|password is invalid|SecurityException/i;
const [LF, CR] = [10, 13];

/**
 * Subscribes to a queue. Calls `onConnect()` after each login, and `onMessage(headers, body)` with
 * bytes that are valid only during the call.
 */
export function connect(url, queue, { onConnect, onMessage }) {
  let parts = [];

  function onFrame({ command, headers, body }) {
    if (command === "CONNECTED") return onConnect();
    if (!headers.parts) return onMessage(headers, body);
    // A long message travels in parts. One with a part missing is dropped, and will come again.
    if (Number(headers.part) !== parts.length + 1) parts = [];
    if (Number(headers.part) === parts.length + 1) parts.push(Buffer.from(body));
    if (parts.length === Number(headers.parts)) onMessage(headers, Buffer.concat(parts.splice(0)));
  }

  function onFailure(error) {
    console.error(`error: ${error.message}`);
    process.exit(1);
  }

  function onBeatsWanted() {
    const worker = new Worker(new URL(import.meta.url), { workerData: { url, queue } });
    worker.on("message", (frame) => onFrame({ ...frame, body: Buffer.from(frame.body.buffer) }));
    worker.on("error", onFailure);
    write = (text) => worker.postMessage(text);
  }

  let write;
  try {
    write = keepConnected(parse(url), queue, { onFrame, onFailure, onBeatsWanted });
  } catch (error) {
    onFailure(error);
  }
  return {
    /** Sends JSON, or drops it if the connection is down. */
    send(destination, body) {
      const content = `content-type:application/json\ncontent-length:${Buffer.byteLength(body)}`;
      write(`SEND\ndestination:${destination}\n${content}\n\n${body}\0`);
    },
    /** Lets what was sent reach the broker. */
    close: () => write(null),
  };
}

function encode(command, headers) {
  const lines = Object.entries(headers).map(([name, value]) => `${name}:${value}\n`);
  return `${command}\n${lines.join("")}\n\0`;
}

/** Cuts a stream of bytes into frames, however it was split on the way. */
class FrameReader {
  #buffer = Buffer.allocUnsafe(1 << 20);
  #size = 0; // The bytes at the start of the buffer, which are not yet a whole frame.

  /** Where to put the next bytes. */
  space() {
    if (this.#size === this.#buffer.length) {
      this.#buffer = Buffer.concat([this.#buffer], 2 * this.#size);
    }
    return this.#size ? this.#buffer.subarray(this.#size) : this.#buffer;
  }

  /** Takes this many bytes from the space, and calls `onFrame` for each frame that they finish. */
  read(count, onFrame) {
    const data = this.#buffer.subarray(0, this.#size + count);
    let at = 0;
    for (;;) {
      while (data[at] === LF || data[at] === CR) at++; // Heart-beats.
      const end = at < data.length ? readFrame(data, at, onFrame) : -1;
      if (end < 0) break;
      at = end + 1;
    }
    this.#size = data.length - at;
    if (at && this.#size) data.copyWithin(0, at);
  }
}

/** Passes on the frame that starts at an index. Returns where it ends, or -1 if it is not whole. */
function readFrame(data, at, onFrame) {
  const head = data.toString("latin1", at, at + 8192);
  const gap = /\r?\n\r?\n/.exec(head);
  if (!gap) return -1;
  const lines = data.toString("utf8", at, at + gap.index).split(/\r?\n/);
  const headers = {};
  for (let index = lines.length - 1; index > 0; index--) { // Of two with one name, the first counts.
    const colon = lines[index].indexOf(":");
    headers[lines[index].slice(0, colon)] = lines[index].slice(colon + 1);
  }
  const start = at + gap.index + gap[0].length;
  const length = headers["content-length"];
  const end = length ? start + Number(length) : data.indexOf(0, start);
  if (end < 0 || end >= data.length) return -1;
  onFrame({ command: lines[0], headers, body: data.subarray(start, end) });
  return end;
}

function parse(text) {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!["stomp:", "stomp+ssl:"].includes(url?.protocol)) {
    throw new Error("write the broker's URL like stomp://user:password@host:61613");
  }
  const secure = url.protocol === "stomp+ssl:";
  const login = decodeURIComponent(url.username);
  return {
    transport: secure ? require("node:tls") : net,
    host: url.hostname.replace(/^\[|\]$/g, ""),
    port: Number(url.port) || (secure ? 61614 : 61613),
    ca: trusted(url.searchParams),
    vhost: decodeURIComponent(url.pathname.slice(1)) || "/",
    credentials: login ? { login, passcode: decodeURIComponent(url.password) } : {},
    beatMs: 1000 * (Number(url.searchParams.get("heartbeat")) || 10),
  };
}

/** The certificates to trust: the URL's own, those in the file that it names, or the system's. */
function trusted(query) {
  if (query.get("certificate")) {
    const { X509Certificate } = require("node:crypto");
    return new X509Certificate(Buffer.from(query.get("certificate"), "base64url")).toString();
  }
  return query.get("ca") ? require("node:fs").readFileSync(query.get("ca")) : undefined;
}

/**
 * Returns a function that writes a frame's text, or disconnects if it is given null. With
 * `onBeatsWanted`, this leaves a broker that wants heart-beats, and calls that.
 */
function keepConnected(broker, queue, { onFrame, onFailure, onBeatsWanted }) {
  const { transport, host, port, ca, vhost, credentials, beatMs } = broker;
  let connection = null; // The socket, while it is logged in.
  let afterClose = null; // Takes the place of reconnecting.
  let lastProblem = "";
  let refusalsLeft = FIRST_REFUSALS;

  function open() {
    if (afterClose) return afterClose();
    const reader = new FrameReader();
    const take = (frame) => receive(socket, frame);
    const callback = (count) => {
      reader.read(count, take);
      silence.refresh(); // Only now, since the mind may have thought for long.
    };
    const onread = { buffer: () => reader.space(), callback };
    const socket = transport.connect({ host, port, ca, onread });
    const beats = setInterval(() => connection?.write("\n"), beatMs / 2);
    const silence = setTimeout(() => socket.destroy(new Error("it went silent")), 3 * beatMs);
    let problem = "the connection ended";
    socket.setNoDelay(true);
    const terms = { "accept-version": "1.2", host: vhost, "heart-beat": `${beatMs},${beatMs}` };
    socket.write(encode("CONNECT", { ...terms, ...credentials }));
    socket.on("error", (error) => (problem = error.message || error.code));
    socket.on("close", () => {
      connection = null;
      clearInterval(beats);
      clearTimeout(silence);
      if (afterClose) return afterClose();
      if (problem !== lastProblem) {
        console.error(`Waiting for the broker at ${host}:${port}: ${problem}`);
      }
      lastProblem = problem;
      setTimeout(open, RETRY_MS);
    });
  }

  function receive(socket, frame) {
    if (frame.command === "MESSAGE") {
      refusalsLeft = LATER_REFUSALS;
      onFrame(frame);
    } else if (frame.command === "CONNECTED") {
      [connection, lastProblem] = [socket, ""];
      const wantsBeats = Number(frame.headers["heart-beat"]?.split(",")[1]) > 0;
      if (wantsBeats && onBeatsWanted) return disconnect(onBeatsWanted);
      console.error(`Connected to the broker at ${host}:${port}`);
      socket.write(encode("SUBSCRIBE", { id: 0, destination: queue, ack: "auto" }));
      onFrame(frame);
    } else if (frame.command === "RECEIPT") {
      socket.destroy(); // Only DISCONNECT asks for one.
    } else if (frame.command === "ERROR") {
      const reason = `${frame.headers.message}: ${frame.body}`.split("\n")[0];
      if (REFUSED.test(reason) && --refusalsLeft < 0) {
        onFailure(new Error(`the broker refused this mind: ${reason}`));
      }
      socket.destroy(new Error(reason));
    }
  }

  function disconnect(then) {
    afterClose = then;
    connection?.write(encode("DISCONNECT", { receipt: "bye" }));
    connection = null;
  }

  open();
  return (text) => (text ? connection?.write(text) : disconnect(() => parentPort?.close()));
}

if (!isMainThread) {
  const write = keepConnected(parse(workerData.url), workerData.queue, {
    onFrame(frame) {
      const body = new Uint8Array(frame.body);
      parentPort.postMessage({ ...frame, body }, [body.buffer]);
    },
    onFailure(error) {
      throw error;
    },
  });
  parentPort.on("message", write);
}
