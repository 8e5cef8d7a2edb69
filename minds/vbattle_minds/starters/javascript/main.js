// Speaks vBattle's protocol, and asks mind.js for each decision.
//   --connection FILE  play in the seat that a connection file names, as in a contest
//   --stay             wait for the next tournament, instead of exiting
//   --msgpack          ask for turns in MessagePack, instead of JSON

import { readFileSync } from "node:fs";
import { expand } from "./compact.js";
import { command, decide } from "./mind.js";
import { unpack } from "./msgpack.js";
import { connect } from "./stomp.js";
import { Bout, View } from "./view.js";

const fileAt = process.argv.indexOf("--connection") + 1;
const stay = fileAt > 0 || process.argv.includes("--stay");
const instance = Math.random().toString(36).slice(2);
const hello = JSON.stringify({
  type: "hello",
  protocol: 1,
  instance,
  encoding: process.argv.includes("--msgpack") ? "msgpack" : "json",
  compact: true,
  feedback: "none", // "own" adds `events` to each bout's update.
  stateless: true, // Make this false if the mind learns from one battle to the next.
});

const setups = new Map();
const bouts = new Map();
let map;
let roles = [];
let last = {}; // The last turn's run and number, and the reply to it.

function receive(headers, body) {
  const packed = headers["content-type"] === "application/msgpack";
  const message = packed ? unpack(body) : JSON.parse(body.toString());
  if (message.type === "call") {
    if (message.problem) console.error(message.problem);
    connection.send(headers["reply-to"], hello);
  } else if (message.instance !== instance) {
    // It was left in the queue for an earlier process.
  } else if (message.type === "turn") {
    const { run, turn } = message;
    if (run !== last.run || turn !== last.turn) {
      const reply = { type: "reply", instance, run, turn, orders: play(message) };
      last = { run, turn, reply: JSON.stringify(reply) };
    }
    connection.send(headers["reply-to"], last.reply);
  } else if (message.type === "goodbye") {
    showErrors(message);
    if (!stay) connection.close();
  }
}

function play(turn) {
  showErrors(turn);
  if (turn.run !== last.run) map = undefined;
  if (turn.series) bouts.clear();
  roles = turn.series?.roles ?? roles;
  map = turn.map ?? map;
  for (const setup of turn.setups ?? []) setups.set(setup.id, setup);
  const orders = [];
  for (const update of turn.rows ? expand(turn.rows) : turn.bouts) {
    const { start } = update;
    if (start) bouts.set(update.id, new Bout(start, setups.get(start.setup), map, roles));
    const bout = bouts.get(update.id);
    bout.apply(update);
    for (const request of update.requests) orders.push(answer(new View(bout, request)));
    if (update.end) bouts.delete(update.id);
  }
  return orders;
}

function answer(view) {
  try {
    return view.request.unit ? command(view) : decide(view);
  } catch (error) {
    return { error: String(error?.stack ?? error) }; // The engine counts it, and shows it.
  }
}

function showErrors({ errors = [] }) {
  for (const { kind, turn, message } of errors) console.error(`turn ${turn}: ${kind}: ${message}`);
}

function setting(name) {
  if (!fileAt) {
    return process.env[name] || fail(`${name} is not set. To play, run: vbattle run tournament.yaml`);
  }
  const file = process.argv[fileAt] ?? fail("--connection needs a file");
  try {
    const line = readFileSync(file, "utf8").match(new RegExp(`^\\s*${name}=(\\S+)`, "m"));
    return line?.[1] ?? fail(`${file} is not a connection file: it has no ${name}`);
  } catch (error) {
    return fail(error.code === "ENOENT" ? `there is no ${file}. Start the run first` : error.message);
  }
}

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

const [broker, requests, replies] = ["BROKER", "REQUESTS", "REPLIES"].map((name) =>
  setting(`VBATTLE_${name}`),
);
const connection = connect(broker, requests, {
  onConnect: () => connection.send(replies, hello),
  onMessage: receive,
});
process.on("SIGTERM", () => process.exit()); // In a container, Node would ignore it.
