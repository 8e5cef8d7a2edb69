// A minimal live viewer, which prints the hits and deaths of the first run that it hears of.
// It speaks STOMP on a plain socket, and needs only Node.js.
//
//   node text-viewer.mjs stomp://user:password@localhost:61613 [TICKS_PER_SECOND]

import { randomUUID } from "node:crypto";
import { connect } from "node:net";

const EVENT_WIDTH = 16;
const [ATTACK, DEATH, END] = [3, 12, 21]; // Kinds of event.
const HIT = 1; // An attack's outcome.

const url = new URL(process.argv[2]);
const speed = Number(process.argv[3] ?? 8);
const prefix = url.searchParams.get("prefix") ?? "vbattle";
const viewer = randomUUID();
const socket = connect(url.port || 61613, url.hostname).setEncoding("utf8");

let run = null; // The key of the run being watched.
let setup = null; // The setup of the battle being streamed.
let nextSeq = null; // The `seq` that is due next, or null while waiting for a snapshot.
let parts = []; // The parts so far of a long message.
let unread = ""; // The start of a STOMP frame that has not all arrived.

function sendFrame(command, headers, body = "") {
  socket.write(`${command}\n${headers.join("\n")}\n\n${body}\0`);
}

function subscribe(subject, key) {
  const topic = `/topic/${prefix}.live.${subject}.${key}`;
  sendFrame("SUBSCRIBE", [`id:${topic}`, `destination:${topic}`, "exclusive:true"]);
}

function request(message) {
  const headers = [`destination:/topic/${prefix}.live.requests.${run}`];
  if (run) sendFrame("SEND", headers, JSON.stringify({ viewer, ...message }));
}

// Names come from users' files, so control characters are kept from the terminal.
const print = (text) => console.log(text.replace(/\p{Cc}/gu, " "));

function quit(status, text) {
  print(text);
  request({ type: "leave" });
  socket.end(() => process.exit(status));
}

function printEvent([tick, kind, actor, target, , , , , ...values]) {
  const { seats, sides } = setup;
  const name = (seat) =>
    seat < 0 ? "nobody" : `${sides[seats[seat].side].faction}'s ${seats[seat].name}`;
  if (kind === ATTACK && values[0] === HIT) {
    print(`${tick}: ${name(actor)} hits ${name(target)} for ${values[5]}`);
  } else if (kind === DEATH) {
    print(`${tick}: ${name(actor)} dies`);
  } else if (kind === END) {
    const winners = sides.filter((_, side) => (values[1] >> side) & 1);
    print(`${tick}: won by ${winners.map((side) => side.faction).join(", ") || "nobody"}`);
  }
}

function onStatus(status) {
  if (status.phase === "over") {
    if (status.run === run) quit(0, "The run is over.");
  } else if (!run) {
    run = status.run;
    subscribe("stream", run);
    request({ type: "pace", speed });
  }
}

function onPart(part) {
  parts = [...parts.filter(({ seq }) => seq === part.seq), part];
  if (parts.length === part.count) onMessage(JSON.parse(parts.map(({ text }) => text).join("")));
}

function onStreamed(message) {
  const isNext = message.seq === nextSeq;
  const isSnapshot = message.type === "snapshot";
  nextSeq = isNext || isSnapshot ? message.seq + 1 : null; // After a gap, wait for a snapshot.
  if (nextSeq === null || (isNext && message.repeats)) return;
  if (isSnapshot) {
    setup = message.setup;
    print(`Battle ${message.series}:${message.number}`);
  }
  for (let start = 0; start < message.events.length; start += EVENT_WIDTH) {
    printEvent(message.events.slice(start, start + EVENT_WIDTH));
  }
}

function onMessage(message) {
  if (message.type === "status") onStatus(message);
  else if (message.type === "part") onPart(message);
  else if (message.type === "snapshot" || message.type === "events") onStreamed(message);
}

socket.on("data", (data) => {
  const frames = (unread + data).split("\0");
  unread = frames.pop();
  for (const frame of frames.map((text) => text.trimStart())) {
    if (frame.startsWith("CONNECTED")) subscribe("status", "*");
    if (frame.startsWith("MESSAGE")) onMessage(JSON.parse(frame.slice(frame.indexOf("\n\n"))));
    if (frame.startsWith("ERROR")) {
      quit(1, `The broker refused: ${/^message:(.*)/m.exec(frame)?.[1]}`);
    }
  }
});
socket.on("error", (error) => print(error.message)).on("close", () => process.exit(1));
process.on("SIGINT", () => quit(0, "The engine goes back to full speed."));

const [login, passcode] = [url.username, url.password].map(decodeURIComponent);
sendFrame("CONNECT", ["accept-version:1.2", "host:/", `login:${login}`, `passcode:${passcode}`]);
// Any request renews this viewer's lease.
setInterval(() => {
  request(nextSeq === null ? { type: "ask_snapshot" } : { type: "watch", control: true });
}, 1000);
