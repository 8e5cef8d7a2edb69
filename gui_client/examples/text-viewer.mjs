// Prints the blows of the first running tournament that it hears of. It needs only Node.js.
//   node text-viewer.mjs stomp://user:password@localhost:61613 [TICKS_A_SECOND]
import { randomUUID } from "node:crypto";
import { connect } from "node:net";

const [url, speed] = [new URL(process.argv[2]), Number(process.argv[3] ?? 8)];
const topic = (subject, run) => `/topic/${url.searchParams.get("prefix") ?? "vbattle"}.live.${subject}.${run}`;
const viewer = randomUUID();
let [run, battle, next, parts, unread] = [null, null, null, [], ""];

const socket = connect(url.port || 61613, url.hostname).setEncoding("utf8");
const frame = (command, headers, body = "") => socket.write(`${command}\n${headers.join("\n")}\n\n${body}\0`);
const subscribe = (to) => frame("SUBSCRIBE", [`id:${to}`, `destination:${to}`, "exclusive:true"]);
const request = (message) => run && frame("SEND", [`destination:${topic("requests", run)}`], JSON.stringify({ viewer, ...message }));
const print = (text) => console.log(text.replace(/\p{Cc}/gu, " ")); // Names come from files.
const quit = (status, text) => (print(text), request({ type: "leave" }), socket.end(() => process.exit(status)));

function tell([tick, kind, actor, target, , , , , ...values]) {
  const { seats, sides } = battle.setup;
  const name = (seat) => (seat < 0 ? "nobody" : `${sides[seats[seat].side].faction}'s ${seats[seat].name}`);
  if (kind === 3 && values[0] === 1) print(`${tick}: ${name(actor)} hits ${name(target)} for ${values[5]}`);
  if (kind === 12) print(`${tick}: ${name(actor)} falls`);
  if (kind === 21) print(`${tick}: won by ${sides.filter((_, side) => (values[1] >> side) & 1).map((side) => side.faction).join(", ") || "nobody"}`);
}

function take(message) {
  if (message.type === "status" && !run && message.phase !== "over") {
    subscribe(topic("stream", (run = message.run)));
    request({ type: "pace", speed });
  } else if (message.type === "status" && message.run === run && message.phase === "over") quit(0, "The run is over.");
  else if (message.type === "part") {
    parts = [...parts.filter((part) => part.seq === message.seq), message];
    if (parts.length === message.count) take(JSON.parse(parts.map((part) => part.text).join("")));
  } else if (message.type === "snapshot" || message.type === "events") {
    const follows = message.seq === next;
    next = follows || message.type === "snapshot" ? message.seq + 1 : null; // After a gap, wait for a snapshot.
    if (next === null || (follows && message.repeats)) return;
    if (message.type === "snapshot") print(`Battle ${(battle = message).series}:${message.number}`);
    for (let at = 0; at < message.events.length; at += 16) tell(message.events.slice(at, at + 16));
  }
}

socket.on("data", (data) => {
  const frames = (unread + data).split("\0");
  unread = frames.pop();
  for (const text of frames.map((each) => each.trimStart())) {
    if (text.startsWith("CONNECTED")) subscribe(topic("status", "*"));
    if (text.startsWith("MESSAGE")) take(JSON.parse(text.slice(text.indexOf("\n\n"))));
    if (text.startsWith("ERROR")) quit(1, `The broker refused: ${/^message:(.*)/m.exec(text)?.[1]}`);
  }
});
socket.on("error", (error) => print(error.message)).on("close", () => process.exit(1));
frame("CONNECT", ["accept-version:1.2", "host:/", `login:${decodeURIComponent(url.username)}`, `passcode:${decodeURIComponent(url.password)}`]);
setInterval(() => request(next === null ? { type: "ask_snapshot" } : { type: "watch", control: true }), 1000);
process.on("SIGINT", () => quit(0, "The engine goes back to full speed."));
