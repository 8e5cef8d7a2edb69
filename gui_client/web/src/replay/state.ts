/** The state of a battle at one moment. Events carry results, so the viewer needs no rules. */

import type { Setup, Warrior } from "../generated/schemas";
import type { EventOf } from "./event";
import type { Cell } from "./hex";
import { copyTallies, type Tallies } from "./tallies";

export type Order = EventOf<"order">;

/** An attack's result, with the modifiers of its chance to hit if it had any. */
export interface ResolvedAttack {
  attack: EventOf<"attack">;
  odds: EventOf<"odds"> | null;
}

/** How a warrior was when a side last saw it. */
export interface Sighting {
  tick: number;
  cell: Cell | null;
  hp: number;
}

/** An amount of HP that a warrior lost or gained, and when. */
interface HpChange {
  tick: number;
  amount: number;
}

/** One warrior's state. Its fields are replaced, never mutated, so a shallow copy is enough. */
export interface WarriorState {
  seat: number;
  side: number;
  profile: Warrior;
  hp: number;
  ep: number;
  states: number;
  cell: Cell | null;
  /** The direction in which it last walked or aimed. */
  facing: { from: Cell; to: Cell } | null;
  /** The action under way. */
  action: EventOf<"declare"> | null;
  /** The last action that its mind chose, so never a forced rest. */
  decision: EventOf<"declare"> | null;
  stun: EventOf<"stun"> | null;
  recovery: EventOf<"recover"> | null;
  boostedUntil: number;
  death: EventOf<"death"> | null;
  /** The modifiers of its attack that is about to resolve. */
  odds: EventOf<"odds"> | null;
  attackMade: ResolvedAttack | null;
  /** The last attack on it while it lived or, once it has been killed, the killing blow. */
  attackTaken: ResolvedAttack | null;
  lastDamage: HpChange | null;
  lastHeal: HpChange | null;
  /** The bit mask of the sides that see it. */
  seenBy: number;
  /** By side: how it was when that side lost sight of it. */
  lastSeen: Readonly<Record<number, Sighting>>;
}

/** One side's points, and its progress on its objective. */
interface SideState {
  points: number;
  holdingSince: number | null;
  defeat: EventOf<"defeat"> | null;
}

/** Everything that the page shows of one moment. */
export interface BattleState {
  /** By seat. A reserve's seat is empty until it is bought. */
  warriors: (WarriorState | undefined)[];
  sides: SideState[];
  tallies: Tallies;
  /** By the actor that each is for. */
  orders: Map<number, Order>;
  /** By actor. */
  refusals: Map<number, EventOf<"refuse">>;
  /** Every change to the map so far. The list is replaced, so its identity shows a change. */
  terrain: readonly EventOf<"terrain">[];
  end: EventOf<"end"> | null;
}

/** The state before the first event. */
export function emptyState(setup: Setup): BattleState {
  return {
    warriors: setup.seats.map(() => undefined),
    sides: setup.sides.map((side) => ({
      points: side.shop?.points ?? 0,
      holdingSince: null,
      defeat: null,
    })),
    tallies: setup.sides.map(() => new Map()),
    orders: new Map(),
    refusals: new Map(),
    terrain: [],
    end: null,
  };
}

/** A copy that later events can be applied to without changing the original. */
export function copyState(state: BattleState): BattleState {
  return {
    ...state,
    warriors: state.warriors.map((warrior) => warrior && { ...warrior }),
    sides: state.sides.map((side) => ({ ...side })),
    tallies: copyTallies(state.tallies),
    orders: new Map(state.orders),
    refusals: new Map(state.refusals),
  };
}

/** The warriors who have entered the battle, the dead included. */
export function enteredWarriors(state: BattleState): WarriorState[] {
  return state.warriors.filter((warrior) => warrior !== undefined);
}
