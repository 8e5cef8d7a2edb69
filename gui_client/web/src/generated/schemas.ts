// Written by gui_client/write_types.py. Do not edit.

export type Document =
  | ReplayDocument
  | RunSummary
  | RunPage
  | BattlePage
  | LiveRuns
  | LinkStatus
  | SideSnapshot
  | ContestPage
  | Board
  | Log
  | Events
  | AskSnapshot
  | Pace
  | Step
  | Answer;

/**
 * A replay as JSON: what the viewer's page loads, and what a .vbr file holds, gzipped.
 */
export interface ReplayDocument {
  format: "vbattle-replay";
  version: 1;
  run: string;
  series: number;
  number: number;
  dice: number;
  seed: string | null;
  rules_version: number;
  setup: Setup;
  minds: string[];
  notes: Note[];
  events: number[];
}
export interface Setup {
  profiles: Warrior[];
  sides: SideSeat[];
  seats: Seat[];
  units: UnitSeat[];
  stop: Stop;
  map: HexMap | null;
  /**
   * No mind is told of these.
   */
  changes: Change[];
  fog: boolean;
  sight: number;
  /**
   * How many ticks old a side's knowledge of its enemies is.
   */
  delay: number;
}
/**
 * What a combatant can do.
 */
export interface Warrior {
  name: string;
  hp: number;
  ep: number;
  rest: Rest;
  move: Move;
  actions: {
    [k: string]: Attack | Defence | Misc;
  };
  /**
   * The states that it holds when it enters a battle.
   */
  states: string[];
  /**
   * Labels that terrain can be restricted to, such as `foot`.
   */
  tags: string[];
  /**
   * Its price as a reinforcement.
   */
  cost: number;
}
export interface Rest {
  ap: number;
  recover: number;
}
export interface Move {
  /**
   * Ticks to step into a cell whose mobility cost is 1.
   */
  ap: number;
  ep: number;
}
export interface Attack {
  /**
   * Ticks from declaring the action to completing it.
   */
  ap: number;
  /**
   * Paid when the action completes.
   */
  ep: number;
  /**
   * States that the warrior must hold to declare it.
   */
  requires: string[];
  consumes: string[];
  grants: string[];
  /**
   * Ticks after it completes in which the warrior can start nothing else.
   */
  recovery: number;
  /**
   * Actions that may start during the recovery, and so cut it short.
   */
  cancel_into: string[];
  /**
   * The first and last tick of the recovery, from 0, on which they may. By default, all.
   */
  cancel_window: [number, number] | null;
  /**
   * The least and greatest distance to the target, in cells. Ignored without a map.
   *
   * @minItems 2
   * @maxItems 2
   */
  range: [number, number];
  kind: "offensive";
  hit: number;
  damage: Damage;
}
export interface Damage {
  hp: number;
  ep: number;
  /**
   * Ticks for which the target is stunned.
   */
  stun: number;
}
export interface Defence {
  /**
   * Ticks from declaring the action to completing it.
   */
  ap: number;
  /**
   * Paid when the action completes.
   */
  ep: number;
  /**
   * States that the warrior must hold to declare it.
   */
  requires: string[];
  consumes: string[];
  grants: string[];
  /**
   * Ticks after it completes in which the warrior can start nothing else.
   */
  recovery: number;
  /**
   * Actions that may start during the recovery, and so cut it short.
   */
  cancel_into: string[];
  /**
   * The first and last tick of the recovery, from 0, on which they may. By default, all.
   */
  cancel_window: [number, number] | null;
  kind: "defensive";
  block: number;
  /**
   * The share of the damage that a block takes away.
   */
  reduce: number;
  reduces_stun: boolean;
}
export interface Misc {
  /**
   * Ticks from declaring the action to completing it.
   */
  ap: number;
  /**
   * Paid when the action completes.
   */
  ep: number;
  /**
   * States that the warrior must hold to declare it.
   */
  requires: string[];
  consumes: string[];
  grants: string[];
  /**
   * Ticks after it completes in which the warrior can start nothing else.
   */
  recovery: number;
  /**
   * Actions that may start during the recovery, and so cut it short.
   */
  cancel_into: string[];
  /**
   * The first and last tick of the recovery, from 0, on which they may. By default, all.
   */
  cancel_window: [number, number] | null;
  /**
   * The least and greatest distance to the target, in cells. Ignored without a map.
   *
   * @minItems 2
   * @maxItems 2
   */
  range: [number, number];
  kind: "misc";
  /**
   * Who is healed or modified. A warrior counts as its own ally.
   */
  target: "self" | "ally";
  heal: number;
  modifier: Modifier | null;
  /**
   * Opens a door: a cell whose terrain has `opens_to`.
   */
  opens: boolean;
  /**
   * Breaches a wall: a cell whose terrain has `breaches_to`.
   */
  breaches: boolean;
  smoke: Smoke | null;
}
/**
 * Factors that apply to a warrior for a time. A new modifier replaces the one it has.
 */
export interface Modifier {
  ticks: number;
  hit: number;
  block: number;
  /**
   * Multiplies the HP damage that it deals.
   */
  damage: number;
  /**
   * Multiplies the time that its attacks, moves and misc actions take.
   */
  ap: number;
}
export interface Smoke {
  ticks: number;
  radius: number;
}
export interface SideSeat {
  faction: string;
  /**
   * Allies share a team.
   */
  team: number;
  /**
   * The actor number of its top unit.
   */
  unit: number;
  objective: Objective;
  shop: Shop | null;
}
/**
 * How a side wins, besides being the last one standing.
 */
export interface Objective {
  kind: "kill" | "hold" | "reach" | "defend" | "escort" | "protect" | "survive";
  place: string | null;
  /**
   * For hold, how long without a break; for defend, protect and survive, until when.
   */
  ticks: number | null;
  /**
   * For reach, how many warriors must stand in the place at once.
   */
  count: number;
}
/**
 * The reinforcements on offer to one side.
 */
export interface Shop {
  profiles: number[];
  points: number;
  income: number;
  every: number;
}
/**
 * A place for one warrior.
 */
export interface Seat {
  name: string;
  /**
   * Its name without the number that tells it from its namesakes.
   */
  group: string;
  side: number;
  /**
   * The actor number of its unit.
   */
  unit: number;
  /**
   * What it may turn out to be, as indexes into the setup's profiles.
   */
  profiles: number[];
  leader: boolean;
  /**
   * Empty until a reinforcement is bought.
   */
  reserve: boolean;
  at: [number, number] | null;
  /**
   * The path to its mind within its faction, such as `mind` or `warriors.1.mind`.
   */
  mind: string;
  /**
   * How many ticks after it is asked each order of that mind takes effect.
   */
  reaction: number;
  reward: Reward;
}
/**
 * The weight of each term in a warrior's reward.
 */
export interface Reward {
  win: number;
  loss: number;
  draw: number;
  /**
   * Per HP that it takes from an enemy.
   */
  damage_dealt: number;
  damage_taken: number;
  /**
   * Per HP that it gives back.
   */
  healing: number;
  kill: number;
  death: number;
  /**
   * Per tick that it lives.
   */
  alive: number;
  /**
   * Per other warrior of its faction that dies.
   */
  ally_death: number;
  /**
   * Per tick that its faction's leader lives.
   */
  leader_alive: number;
  /**
   * Per HP that the leader loses.
   */
  leader_damage: number;
  leader_death: number;
  /**
   * Per tick that its faction holds the place of its objective.
   */
  holding: number;
}
/**
 * A place for one unit. Each side has a top unit, which is the faction itself.
 */
export interface UnitSeat {
  name: string;
  side: number;
  parent: number | null;
  zone: string | null;
  /**
   * The path to its commander within its faction. Without one it is never asked.
   */
  mind: string | null;
  reaction: number;
}
/**
 * When a battle ends, besides when one alliance is left or an objective is met.
 */
export interface Stop {
  /**
   * The last tick that is played.
   */
  ticks: number;
  /**
   * A wall-clock limit on each battle.
   */
  seconds: number | null;
  action: StopAction | null;
  /**
   * Stop as soon as any side is defeated.
   */
  first_defeat: boolean;
}
/**
 * Stops the battle when this warrior completes this action.
 */
export interface StopAction {
  warrior: string;
  action: string;
  faction: string | null;
  /**
   * Whether its faction then wins. Otherwise the battle is a draw.
   */
  wins: boolean;
}
/**
 * A field of hexagons. A cell is the (column, row) of the file that the map came from.
 */
export interface HexMap {
  name: string;
  stagger: "odd-r" | "even-r" | "odd-q" | "even-q";
  /**
   * The cell of rows[0][0].
   *
   * @minItems 2
   * @maxItems 2
   */
  origin: [number, number];
  terrains: {
    [k: string]: Terrain;
  };
  /**
   * Each cell's terrain, as an index into `terrains`; -1 where there is no cell.
   */
  rows: number[][];
  /**
   * Named sets of cells: start zones, flags and other goals.
   */
  places: {
    [k: string]: [number, number][];
  };
  /**
   * The places where the first side, the second and so on deploy.
   */
  starts: string[];
  /**
   * What was assumed in reading the map, for `vbattle check` to say.
   */
  notices: string[];
}
export interface Terrain {
  /**
   * Multiplies the time that a move into the cell takes.
   */
  mobility: number;
  /**
   * The share taken off the hit and block chances of a warrior standing here.
   */
  penalty: number;
  /**
   * The share taken off the hit chance of attacks on a warrior standing here.
   */
  cover: number;
  /**
   * Multiplies the EP cost of actions made here, and of moves into the cell.
   */
  exhaustion: number;
  height: number;
  blocks_movement: boolean;
  blocks_sight: boolean;
  /**
   * If given, only warriors with one of these names, tags or factions may enter.
   */
  only: string[];
  hazard: Hazard | null;
  /**
   * The terrain that it becomes when opened. This makes it a door.
   */
  opens_to: string | null;
  /**
   * The terrain that it becomes when breached.
   */
  breaches_to: string | null;
}
/**
 * Damage to whoever stands in the cell, on each tick that is a multiple of `every`.
 */
export interface Hazard {
  hp: number;
  ep: number;
  every: number;
}
/**
 * Turns some cells into a terrain, once, on a tick or when a side comes near them.
 */
export interface Change {
  terrain: string;
  /**
   * With `side`, only the first of these places that it comes near is changed.
   */
  place: string[];
  /**
   * Instead of a place.
   */
  cells: [number, number][];
  /**
   * It comes no sooner.
   */
  tick: number;
  /**
   * Whose warriors set it off, counting from 1.
   */
  side: number | null;
  /**
   * How many of them it takes.
   */
  count: number;
  /**
   * How many cells from it they must be.
   */
  within: number;
}
/**
 * What a mind had to say about one decision. It never affects the battle.
 */
export interface Note {
  tick: number;
  actor: number;
  text: string;
  values: {
    [k: string]: number;
  };
  marks: Mark[];
  plan: Plan | null;
  seconds: number | null;
}
/**
 * A drawing on the map: a line through the cells, or a tint over them.
 */
export interface Mark {
  shape: "path" | "cells";
  cells: [number, number][];
  label: string;
  values: number[];
}
/**
 * A commander's execution matrix. One with no phases says that it goes on without a plan.
 */
export interface Plan {
  /**
   * The tick at which it was made, which tells it from its commander's other plans.
   */
  made: number;
  /**
   * Why it was made.
   */
  cause: string;
  phases: Phase[];
  /**
   * Units of the commander's own making: the ids of each one's warriors, by its name.
   */
  groups: {
    [k: string]: number[];
  };
}
export interface Phase {
  name: string;
  /**
   * What is to start it.
   */
  signal: string;
  /**
   * The tick at which it did start. It lasts until another phase starts, or a plan is made.
   */
  started: number | null;
  tasks: Assignment[];
}
/**
 * What one unit is to do in one phase.
 */
export interface Assignment {
  /**
   * The id of a unit or a warrior, or the name of one of the plan's groups.
   */
  unit: number | string;
  /**
   * In the commander's own words, such as `support by fire`.
   */
  verb: string;
  place: string;
  /**
   * Where that place is.
   */
  cells: [number, number][];
  /**
   * The way there.
   */
  route: [number, number][];
  outcome: ("done" | "failed") | null;
  /**
   * The tick of that outcome.
   */
  ended: number | null;
}
export interface RunSummary {
  key: string;
  name: string;
  started: string;
  status: string;
  factions: string[];
  series: number;
  battles: number;
  done: number;
  rounds: number;
}
export interface RunPage {
  summary: RunSummary;
  description: string;
  seed: string | null;
  standings: Standing[];
  matches: MatchRecord[];
  pairwise: Meeting[];
  bucket: number;
  curves: Curve[];
  faults: Fault[];
}
export interface Standing {
  faction: string;
  score: Score;
}
/**
 * How some battles went for one faction, with a 95% interval for its share of wins.
 */
export interface Score {
  battles: number;
  wins: number;
  losses: number;
  draws: number;
  win_rate: number;
  low: number | null;
  high: number | null;
  method: ("wilson" | "t") | null;
}
export interface MatchRecord {
  faction: string;
  score: number;
  damage: number;
  matches_won: number;
  matches_lost: number;
  matches_drawn: number;
}
export interface Meeting {
  faction: string;
  score: Score;
  opponent: string;
}
export interface Curve {
  faction: string;
  points: [number, Score][];
}
/**
 * Faults of one kind by one faction, with the first of them as an example.
 */
export interface Fault {
  faction: string;
  kind: string;
  count: number;
  series: number;
  battle: number;
  tick: number;
  message: string;
}
export interface BattlePage {
  battles: BattleRow[];
  more: boolean;
}
export interface BattleRow {
  series: number;
  number: number;
  lineup: string[];
  winners: number;
  reason: string;
  ticks: number;
  faults: number | null;
  has_replay: boolean;
  scores: number[];
}
export interface LiveRuns {
  broker_is_up: boolean;
  runs: Status[];
}
/**
 * How a run stands. Sent at every pulse, and when its pace changes.
 */
export interface Status {
  type: "status";
  run: string;
  name: string;
  phase: "tournament" | "exhibition" | "over";
  battles: Flight[];
  speed: number | null;
  paused: boolean;
  viewers: number;
  controllers: number;
}
/**
 * A battle in flight.
 */
export interface Flight {
  series: number;
  number: number;
  factions: string[];
  tick: number;
}
/**
 * How a page stands with the engine. It comes on the page's WebSocket at every pulse.
 */
export interface LinkStatus {
  type: "link";
  broker_is_up: boolean;
  trusted: boolean;
}
export interface SideSnapshot {
  run: string;
  seq: number;
  events: number[];
  tick: number;
  notes: Note[];
  prompt: Prompt | null;
  type: "snapshot";
  repeats: boolean;
  series: number;
  number: number;
  rules_version: number;
  setup: Setup;
  minds: string[];
  humans: number[];
  side: number | null;
}
/**
 * A decision that a person is to make. The battle waits for the answer.
 */
export interface Prompt {
  id: number;
  side: number;
  actor: number;
  options: Option[];
  alerts: string[];
  units: number[];
  recruits: string[];
}
/**
 * A verb that is legal now, and what it may be aimed at.
 */
export interface Option {
  verb: string;
  bare: boolean;
  targets: number[];
  cells: [number, number][];
  anywhere: boolean;
}
export interface ContestPage {
  name: string;
  names: [string, string][];
  visitor: string | null;
  link_is_refused: boolean;
  rounds: RoundLink[];
}
export interface RoundLink {
  key: string;
  name: string;
  kind: "ladder" | "graded";
}
export interface Board {
  summary: RunSummary;
  kind: "ladder" | "graded";
  places: Place[];
  remarks: string[];
  meetings: ([number, number, number] | null)[][];
  is_sealed: boolean;
  commitment: string | null;
  secret: string | null;
  faults: Fault[];
}
/**
 * One row of a leaderboard. Whoever has fought no battle has no rank, rating or score.
 */
export interface Place {
  entrant: string;
  rank: number | null;
  rating: Rating | null;
  score: Score | null;
  departures: number;
  submission: Submission | null;
}
export interface Rating {
  elo: number;
  low: number | null;
  high: number | null;
  battles: number;
  group: number;
  method: ("battles" | "series") | null;
}
/**
 * One entrant's folder, as it was graded.
 */
export interface Submission {
  name: string;
  sha256: string | null;
  image: string | null;
  skipped: boolean;
}
export interface Log {
  text: string | null;
}
/**
 * What has happened since. At each pulse one comes empty, so that any loss shows.
 */
export interface Events {
  run: string;
  seq: number;
  events: number[];
  tick: number;
  notes: Note[];
  prompt: Prompt | null;
  type: "events";
}
/**
 * Asks for a snapshot on the stream.
 */
export interface AskSnapshot {
  viewer: string;
  type: "ask_snapshot";
  number: number | null;
}
/**
 * Takes control, and sets the pace for all of the run's viewers.
 */
export interface Pace {
  viewer: string;
  type: "pace";
  speed: number | null;
  paused: boolean;
}
/**
 * Takes control, and pauses. If it was paused, plays on to the next decision.
 */
export interface Step {
  viewer: string;
  type: "step";
}
/**
 * A person's answer to a prompt: one order for a warrior, any number for a unit.
 */
export interface Answer {
  viewer: string;
  type: "answer";
  prompt: number;
  orders: GivenOrder[];
}
export interface GivenOrder {
  verb: string;
  target: number | string | null;
  cells: [number, number][];
  ticks: number;
  to: number | null;
}
