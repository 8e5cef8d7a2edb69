/** Queries on a state: what one side knows, and who commands whom. */

import type { Seat, Setup, UnitSeat } from "../generated/schemas";
import { cellOf, type EventOf, perceives, type Viewpoint } from "./event";
import { cellKey } from "./hex";
import {
  type BattleState,
  enteredWarriors,
  type Order,
  type Sighting,
  type WarriorState,
} from "./state";

/** A warrior who is out of sight, as it was last seen. */
interface Ghost extends Sighting {
  warrior: WarriorState;
}

/** Whether the warrior, or its body, is in view. */
export function sees(viewpoint: Viewpoint, warrior: WarriorState): boolean {
  return perceives(viewpoint, warrior.death?.seen_by ?? warrior.seenBy);
}

/** Where the side last saw each warrior that it has lost sight of. */
export function ghosts(state: BattleState, viewpoint: Viewpoint): Ghost[] {
  if (viewpoint === null) return [];
  return enteredWarriors(state).flatMap((warrior) => {
    const sighting = warrior.lastSeen[viewpoint];
    return sighting && !sees(viewpoint, warrior) ? [{ ...sighting, warrior }] : [];
  });
}

/** The last change to each cell that the side knows of, by the cell's key. */
export function knownTerrain(
  state: BattleState,
  viewpoint: Viewpoint,
): Map<number, EventOf<"terrain">> {
  const known = new Map<number, EventOf<"terrain">>();
  for (const change of state.terrain) {
    const cell = cellOf(change);
    if (cell && perceives(viewpoint, change.seen_by)) known.set(cellKey(cell), change);
  }
  return known;
}

/** Whether the viewpoint may see this side's notes, orders and plans. */
export function canInspect(viewpoint: Viewpoint, side: number): boolean {
  return viewpoint === null || viewpoint === side;
}

/** Whether no fog hides any of this side's warriors from the viewpoint. */
export function seesAllOf(setup: Setup, viewpoint: Viewpoint, side: number): boolean {
  return !setup.fog || canInspect(viewpoint, side);
}

/** Whether no fog hides anything from the viewpoint, so that the sides can be compared. */
export function seesEverySide(setup: Setup, viewpoint: Viewpoint): boolean {
  return !setup.fog || viewpoint === null;
}

/** The units above a warrior, as actors, from its own up to its faction. */
export function chainOfCommand(setup: Setup, seat: number): number[] {
  const chain: number[] = [];
  let unit = setup.seats[seat]?.unit ?? null;
  while (unit !== null && !chain.includes(unit)) {
    chain.push(unit);
    unit = setup.units[unit - setup.seats.length]?.parent ?? null;
  }
  return chain;
}

/** The order that a warrior is under: the latest one given to it or to a unit above it. */
export function orderFor(setup: Setup, state: BattleState, seat: number): Order | undefined {
  return [seat, ...chainOfCommand(setup, seat)]
    .flatMap((actor) => state.orders.get(actor) ?? [])
    .sort((one, other) => one.index - other.index)
    .at(-1);
}

/** The setup of an actor, which is a warrior or a unit. */
export function seatOf({ seats, units }: Setup, actor: number): Seat | UnitSeat | undefined {
  return seats[actor] ?? units[actor - seats.length];
}

/** An actor's side, or -1 if there is no such actor. */
export function sideOf(setup: Setup, actor: number): number {
  return seatOf(setup, actor)?.side ?? -1;
}
