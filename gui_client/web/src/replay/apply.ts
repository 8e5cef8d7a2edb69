/** What each kind of event does to the state. */

import { codes } from "../generated/events";
import type { Setup } from "../generated/schemas";
import { type BattleEvent, cellOf, DamagedReplay, type EventOf, hasSide, recipient } from "./event";
import type { BattleState, Fighter } from "./state";

export function apply(setup: Setup, state: BattleState, event: BattleEvent): void {
  const side = "side" in event ? state.sides[event.side] : undefined;
  switch (event.kind) {
    case "enter":
      state.fighters[event.actor] = enter(setup, event);
      break;
    case "terrain":
      state.terrain = [...state.terrain, event];
      break;
    case "order":
      // A commander's own waiting and recruiting leave its warriors' orders as they were.
      if (event.verb === codes.TASK_WAIT || event.verb === codes.TASK_RECRUIT) break;
      state.orders.set(recipient(event), event);
      break;
    case "waypoint":
      break;
    case "boost": {
      const target = state.fighters[event.target];
      if (target) target.boostedUntil = event.until;
      break;
    }
    case "refuse":
      state.refusals.set(event.actor, event);
      break;
    case "hold":
      if (side) side.holdingSince = event.since < 0 ? null : event.since;
      break;
    case "points":
      if (side) side.points = event.points;
      break;
    case "defeat":
      if (side) side.defeat = event;
      break;
    case "end":
      state.end = event;
      break;
    default: {
      const fighter = state.fighters[event.actor];
      if (fighter) applyToFighter(state, fighter, event);
      else if (event.actor !== codes.NOBODY) {
        throw new DamagedReplay(`event ${event.index} is about a warrior who never entered`);
      }
    }
  }
}

function applyToFighter(state: BattleState, fighter: Fighter, event: BattleEvent): void {
  const target = state.fighters[event.target];
  switch (event.kind) {
    case "declare": {
      const aim = cellOf(event) ?? (target === fighter ? null : target?.cell);
      if (aim && fighter.cell) fighter.facing = { from: fighter.cell, to: aim };
      if (!event.forced) fighter.decision = event;
      fighter.doing = event;
      break;
    }
    case "odds":
      fighter.odds = event;
      break;
    case "attack":
      fighter.dealt = { attack: event, odds: fighter.odds };
      fighter.odds = null;
      if (target) target.taken = fighter.dealt;
      tally(state, fighter, event);
      break;
    case "complete":
      fighter.doing = fighter.stun = fighter.recovery = null;
      fighter.ep = event.ep;
      fighter.states = event.states;
      break;
    case "arrive":
      fighter.cell = cellOf(event);
      break;
    case "heal":
      if (target) {
        target.hp = event.hp;
        target.healed = { tick: event.tick, amount: event.amount };
      }
      break;
    case "damage":
      fighter.hurt = { tick: event.tick, amount: fighter.hp - event.hp };
      fighter.hp = event.hp;
      fighter.ep = event.ep;
      break;
    case "cancel":
      fighter.doing = null;
      fighter.ep = event.ep;
      break;
    case "stun":
      fighter.doing = fighter.recovery = null;
      fighter.stun = event;
      break;
    case "recover":
      fighter.recovery = event;
      break;
    case "death":
      fighter.doing = fighter.stun = fighter.recovery = null;
      fighter.death = event;
      break;
    case "sight":
      changeSight(state, fighter, event);
      break;
  }
}

function enter(setup: Setup, event: EventOf<"enter">): Fighter {
  const [seat, profile] = [setup.seats[event.actor], setup.profiles[event.profile]];
  if (!seat || !profile) throw new DamagedReplay(`event ${event.index} names an unknown warrior`);
  return {
    seat: event.actor,
    side: seat.side,
    profile,
    hp: event.hp,
    ep: event.ep,
    states: event.states,
    cell: cellOf(event),
    facing: null,
    doing: null,
    decision: null,
    stun: null,
    recovery: null,
    boostedUntil: -1,
    death: null,
    odds: null,
    dealt: null,
    taken: null,
    hurt: null,
    healed: null,
    seenBy: event.seen_by,
    lastSeen: {},
  };
}

function tally(state: BattleState, attacker: Fighter, attack: EventOf<"attack">): void {
  const side = state.sides[attacker.side];
  if (!side || attack.chance < 0 || attack.outcome === codes.OUT_OF_REACH) return;
  side.attacks += 1;
  side.hits += attack.outcome === codes.MISSED ? 0 : 1;
  side.expectedHits += Math.min(1, attack.chance / codes.WHOLE);
}

function changeSight(state: BattleState, fighter: Fighter, event: EventOf<"sight">): void {
  const lostBy = fighter.seenBy & ~event.seen_by;
  const sighting = { tick: event.tick, cell: cellOf(event) ?? fighter.cell, hp: fighter.hp };
  for (const side of state.sides.keys()) {
    if (hasSide(lostBy, side)) fighter.lastSeen = { ...fighter.lastSeen, [side]: sighting };
  }
  fighter.seenBy = event.seen_by;
}
