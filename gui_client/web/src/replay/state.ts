/** A battle at one moment. Events carry results, so there are no rules here: only assignments. */

import type { Setup, Warrior } from "../generated/schemas";
import type { EventOf } from "./event";
import type { Cell } from "./hex";

export type Order = EventOf<"order">;

export interface Blow {
  attack: EventOf<"attack">;
  odds: EventOf<"odds"> | null;
}

export interface Sighting {
  tick: number;
  cell: Cell | null;
  hp: number;
}

export interface Change {
  tick: number;
  amount: number;
}

/** A warrior on the field. Its fields are replaced, never changed, so a shallow copy is a copy. */
export interface Fighter {
  seat: number;
  side: number;
  profile: Warrior;
  hp: number;
  ep: number;
  states: number;
  cell: Cell | null;
  /** The way that it last walked or aimed. */
  facing: { from: Cell; to: Cell } | null;
  /** The action under way. */
  doing: EventOf<"declare"> | null;
  /** The last action that its mind chose, which a forced rest is not. */
  decision: EventOf<"declare"> | null;
  stun: EventOf<"stun"> | null;
  recovery: EventOf<"recover"> | null;
  boostedUntil: number;
  death: EventOf<"death"> | null;
  odds: EventOf<"odds"> | null;
  dealt: Blow | null;
  taken: Blow | null;
  hurt: Change | null;
  healed: Change | null;
  seenBy: number;
  /** By side: how it was when that side lost sight of it. */
  lastSeen: Readonly<Record<number, Sighting>>;
}

export interface SideState {
  points: number;
  holdingSince: number | null;
  defeat: EventOf<"defeat"> | null;
  attacks: number;
  hits: number;
  expectedHits: number;
}

export interface BattleState {
  /** By seat. A reserve's seat is empty until it is bought. */
  fighters: (Fighter | undefined)[];
  sides: SideState[];
  /** By the actor that each is for. */
  orders: Map<number, Order>;
  /** By actor. */
  refusals: Map<number, EventOf<"refuse">>;
  /** Every change to the map so far. The list is replaced, so its identity shows a change. */
  terrain: readonly EventOf<"terrain">[];
  end: EventOf<"end"> | null;
}

export function emptyState(setup: Setup): BattleState {
  return {
    fighters: setup.seats.map(() => undefined),
    sides: setup.sides.map((side) => ({
      points: side.shop?.points ?? 0,
      holdingSince: null,
      defeat: null,
      attacks: 0,
      hits: 0,
      expectedHits: 0,
    })),
    orders: new Map(),
    refusals: new Map(),
    terrain: [],
    end: null,
  };
}

export function copyState(state: BattleState): BattleState {
  return {
    ...state,
    fighters: state.fighters.map((fighter) => fighter && { ...fighter }),
    sides: state.sides.map((side) => ({ ...side })),
    orders: new Map(state.orders),
    refusals: new Map(state.refusals),
  };
}

export function present(state: BattleState): Fighter[] {
  return state.fighters.filter((fighter) => fighter !== undefined);
}
