// A STOMP 1.2 client that subscribes to one queue, and reconnects by itself.
// The socket lives on a worker thread, so heart-beats go on while the mind thinks.

import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import net from "node:net";
import tls from "node:tls";
import { Worker, isMainThread, parentPort, workerData } from "node:worker_threads";

const RETRY_MS = 500;
// A broker that is still starting may refuse a good login, so one that has worked is tried longer.
const [FIRST_REFUSALS, LATER_REFUSALS] = [10, 120];
const REFUSED = /access.(refused|denied)|not authorized|password is invalid|SecurityException/i;

/** Subscribes to a queue. Calls `onConnect()` after each login, and `onMessage(headers, body)`. */
export function connect(url, queue, { onConnect, onMessage }) {
  const worker = new Worker(new URL(import.meta.url), { workerData: { url, queue } });
  let parts = [];
  worker.on("message", ({ command, headers, body }) => {
    if (command === "CONNECTED") return onConnect();
    if (!headers.parts) return onMessage(headers, Buffer.from(body.buffer));
    // A long message travels in parts. One with a part missing is dropped, and will come again.
    if (Number(headers.part) !== parts.length + 1) parts = [];
    if (Number(headers.part) === parts.length + 1) parts.push(body);
    if (parts.length === Number(headers.parts)) onMessage(headers, Buffer.concat(parts.splice(0)));
  });
  worker.on("error", (error) => {
    console.error(`error: ${error.message}`);
    process.exit(1);
  });
  return {
    /** Sends JSON, or drops it if the connection is down. */
    send: (destination, body) => worker.postMessage({ destination, body }),
    /** Lets what was sent reach the broker. */
    close: () => worker.postMessage(null),
  };
}

function encode(command, headers, body = "") {
  const lines = Object.entries(headers).map(([name, value]) => `${name}:${value}\n`);
  return `${command}\n${lines.join("")}\n${body}\0`;
}

/** Cuts a stream of bytes into frames, however it was split on the way. */
class FrameReader {
  #chunks = [];
  #size = 0;
  #needed = 0; // Saves joining the chunks of a long body again and again.

  *read(chunk) {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#size < this.#needed) return;
    let data = Buffer.concat(this.#chunks);
    for (;;) {
      while (data[0] === 10 || data[0] === 13) data = data.subarray(1); // Heart-beats.
      [this.#chunks, this.#size, this.#needed] = [[data], data.length, 0];
      const gap = /\r?\n\r?\n/.exec(data.toString("latin1", 0, 8192));
      if (!gap) return;
      const [command, ...lines] = data.toString("utf8", 0, gap.index).split(/\r?\n/);
      const headers = {};
      for (const line of lines) {
        const colon = line.indexOf(":");
        headers[line.slice(0, colon)] ??= line.slice(colon + 1);
      }
      const start = gap.index + gap[0].length;
      const length = headers["content-length"];
      const end = length ? start + Number(length) : data.indexOf(0, start);
      this.#needed = end + 1;
      if (end < 0 || end >= data.length) return;
      yield { command, headers, body: new Uint8Array(data.subarray(start, end)) };
      data = data.subarray(end + 1);
    }
  }
}

function parse(text) {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!["stomp:", "stomp+ssl:"].includes(url?.protocol)) {
    throw new Error("write the broker's URL like stomp://user:password@host:61613");
  }
  const secure = url.protocol === "stomp+ssl:";
  const login = decodeURIComponent(url.username);
  return {
    secure,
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
    return new X509Certificate(Buffer.from(query.get("certificate"), "base64url")).toString();
  }
  return query.get("ca") ? readFileSync(query.get("ca")) : undefined;
}

function keepConnected({ url, queue }) {
  const { secure, host, port, ca, vhost, credentials, beatMs } = parse(url);
  let connection = null; // The socket, while it is logged in.
  let closing = false;
  let lastProblem = "";
  let refusalsLeft = FIRST_REFUSALS;

  function open() {
    const socket = secure ? tls.connect({ host, port, ca }) : net.connect({ host, port });
    const reader = new FrameReader();
    const beats = setInterval(() => connection?.write("\n"), beatMs / 2);
    const silence = setTimeout(() => socket.destroy(new Error("it went silent")), 3 * beatMs);
    let problem = "the connection ended";
    socket.setNoDelay(true);
    const terms = { "accept-version": "1.2", host: vhost, "heart-beat": `${beatMs},${beatMs}` };
    socket.write(encode("CONNECT", { ...terms, ...credentials }));
    socket.on("data", (chunk) => {
      silence.refresh();
      for (const frame of reader.read(chunk)) receive(socket, frame);
    });
    socket.on("error", (error) => (problem = error.message || error.code));
    socket.on("close", () => {
      connection = null;
      clearInterval(beats);
      clearTimeout(silence);
      if (closing) process.exit(); // Ends only this thread.
      if (problem !== lastProblem) {
        console.error(`Waiting for the broker at ${host}:${port}: ${problem}`);
      }
      lastProblem = problem;
      setTimeout(open, RETRY_MS);
    });
  }

  function receive(socket, frame) {
    if (frame.command === "CONNECTED") {
      [connection, lastProblem] = [socket, ""];
      console.error(`Connected to the broker at ${host}:${port}`);
      socket.write(encode("SUBSCRIBE", { id: 0, destination: queue, ack: "auto" }));
      parentPort.postMessage(frame);
    } else if (frame.command === "MESSAGE") {
      refusalsLeft = LATER_REFUSALS;
      parentPort.postMessage(frame, [frame.body.buffer]);
    } else if (frame.command === "RECEIPT") {
      socket.destroy(); // Only DISCONNECT asks for one.
    } else if (frame.command === "ERROR") {
      const reason = `${frame.headers.message}: ${Buffer.from(frame.body)}`.split("\n")[0];
      if (REFUSED.test(reason) && --refusalsLeft < 0) {
        throw new Error(`the broker refused this mind: ${reason}`);
      }
      socket.destroy(new Error(reason));
    }
  }

  parentPort.on("message", (message) => {
    if (message) {
      const { destination, body } = message;
      const content = { "content-type": "application/json", "content-length": Buffer.byteLength(body) };
      connection?.write(encode("SEND", { destination, ...content }, body));
    } else {
      closing = true;
      if (connection) connection.write(encode("DISCONNECT", { receipt: "bye" }));
      else process.exit();
    }
  });
  open();
}

if (!isMainThread) keepConnected(workerData);
