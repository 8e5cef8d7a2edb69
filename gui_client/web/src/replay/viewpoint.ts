/** What one side knows of a state. */

import type { Seat, Setup, UnitSeat } from "../generated/schemas";
import { cellOf, type EventOf, perceives, type Viewpoint } from "./event";
import { cellKey } from "./hex";
import { type BattleState, type Fighter, type Order, present, type Sighting } from "./state";

export interface Ghost extends Sighting {
  fighter: Fighter;
}

/** Whether the warrior, or its body, is in view. */
export function sees(viewpoint: Viewpoint, fighter: Fighter): boolean {
  return perceives(viewpoint, fighter.death?.seen_by ?? fighter.seenBy);
}

/** Where the side last saw each warrior that it has lost sight of. */
export function ghosts(state: BattleState, viewpoint: Viewpoint): Ghost[] {
  if (viewpoint === null) return [];
  return present(state).flatMap((fighter) => {
    const sighting = fighter.lastSeen[viewpoint];
    return sighting && !sees(viewpoint, fighter) ? [{ ...sighting, fighter }] : [];
  });
}

/** The last change to each cell that the side knows of, by the cell's key. */
export function knownTerrain(
  state: BattleState,
  viewpoint: Viewpoint,
): Map<string, EventOf<"terrain">> {
  const known = new Map<string, EventOf<"terrain">>();
  for (const change of state.terrain) {
    const cell = cellOf(change);
    if (cell && perceives(viewpoint, change.seen_by)) known.set(cellKey(cell), change);
  }
  return known;
}

/** Whether the viewpoint may read the thoughts of this side's minds. */
export function isPrivy(viewpoint: Viewpoint, side: number): boolean {
  return viewpoint === null || viewpoint === side;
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

export function seatOf({ seats, units }: Setup, actor: number): Seat | UnitSeat | undefined {
  return seats[actor] ?? units[actor - seats.length];
}
