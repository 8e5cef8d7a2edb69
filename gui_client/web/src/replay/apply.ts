/** The effect of each kind of event on the state of a battle. */

import { codes } from "../generated/events";
import type { Setup } from "../generated/schemas";
import {
  type BattleEvent,
  cellOf,
  DamagedReplayError,
  type EventOf,
  hasSide,
  recipient,
} from "./event";
import type { BattleState, WarriorState } from "./state";
import { type Tally, tallyOf } from "./tallies";

/** Updates `state` in place. Throws DamagedReplayError if the event's warrior is unknown. */
export function apply(setup: Setup, state: BattleState, event: BattleEvent): void {
  const side = "side" in event ? state.sides[event.side] : undefined;
  switch (event.kind) {
    case "enter": {
      // A side that plays under fog is sent an enemy afresh whenever it comes into sight.
      const [before, warrior] = [state.warriors[event.actor], enter(setup, event)];
      state.warriors[event.actor] = warrior;
      tallyFor(state, warrior).entered += before ? 0 : 1;
      tallyFor(state, warrior).hp += warrior.hp - Math.max(0, before?.hp ?? 0);
      break;
    }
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
      const target = state.warriors[event.target];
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
      const warrior = state.warriors[event.actor];
      if (warrior) applyToFighter(state, warrior, event);
      else if (event.actor !== codes.NOBODY) {
        throw new DamagedReplayError(`event ${event.index} is about a warrior who never entered`);
      }
    }
  }
}

function applyToFighter(state: BattleState, warrior: WarriorState, event: BattleEvent): void {
  const target = state.warriors[event.target];
  switch (event.kind) {
    case "declare": {
      const aim = cellOf(event) ?? (target === warrior ? null : target?.cell);
      if (aim && warrior.cell) warrior.facing = { from: warrior.cell, to: aim };
      if (!event.forced) warrior.decision = event;
      warrior.action = event;
      break;
    }
    case "odds":
      warrior.odds = event;
      break;
    case "attack":
      warrior.attackMade = { attack: event, odds: warrior.odds };
      warrior.odds = null;
      if (target && !target.death) target.attackTaken = warrior.attackMade;
      countAttack(tallyFor(state, warrior), event);
      break;
    case "complete":
      warrior.action = warrior.stun = warrior.recovery = null;
      warrior.ep = event.ep;
      warrior.states = event.states;
      break;
    case "arrive":
      warrior.cell = cellOf(event);
      break;
    case "heal":
      if (target) {
        setHp(state, target, event.hp);
        target.lastHeal = { tick: event.tick, amount: event.amount };
      }
      break;
    case "damage":
      warrior.lastDamage = { tick: event.tick, amount: warrior.hp - event.hp };
      setHp(state, warrior, event.hp);
      warrior.ep = event.ep;
      break;
    case "cancel":
      warrior.action = null;
      warrior.ep = event.ep;
      break;
    case "stun":
      warrior.action = warrior.recovery = null;
      warrior.stun = event;
      break;
    case "recover":
      warrior.recovery = event;
      break;
    case "death":
      die(state, warrior, event);
      break;
    case "sight":
      changeSight(state, warrior, event);
      break;
  }
}

function enter(setup: Setup, event: EventOf<"enter">): WarriorState {
  const [seat, profile] = [setup.seats[event.actor], setup.profiles[event.profile]];
  if (!seat || !profile)
    throw new DamagedReplayError(`event ${event.index} names an unknown warrior`);
  return {
    seat: event.actor,
    side: seat.side,
    profile,
    hp: event.hp,
    ep: event.ep,
    states: event.states,
    cell: cellOf(event),
    facing: null,
    action: null,
    decision: null,
    stun: null,
    recovery: null,
    boostedUntil: -1,
    death: null,
    odds: null,
    attackMade: null,
    attackTaken: null,
    lastDamage: null,
    lastHeal: null,
    seenBy: event.seen_by,
    lastSeen: {},
  };
}

function tallyFor(state: BattleState, { side, profile }: WarriorState): Tally {
  return tallyOf(state.tallies, side, profile.name);
}

function setHp(state: BattleState, warrior: WarriorState, hp: number): void {
  if (!warrior.death) tallyFor(state, warrior).hp += Math.max(0, hp) - Math.max(0, warrior.hp);
  warrior.hp = hp;
}

function die(state: BattleState, warrior: WarriorState, death: EventOf<"death">): void {
  const tally = tallyFor(state, warrior);
  tally.lost += 1;
  tally.hp -= Math.max(0, warrior.hp);
  warrior.action = warrior.stun = warrior.recovery = null;
  warrior.death = death;
  // Of several attacks in its last tick, the killer's need not be the last.
  const blow = state.warriors[death.target]?.attackMade;
  if (blow?.attack.target === warrior.seat) warrior.attackTaken = blow;
}

function countAttack(tally: Tally, attack: EventOf<"attack">): void {
  if (attack.chance < 0 || attack.outcome === codes.OUT_OF_REACH) return;
  const chance = Math.min(1, attack.chance / codes.WHOLE);
  tally.rolls += 1;
  tally.hits += attack.outcome === codes.MISSED ? 0 : 1;
  tally.expectedHits += chance;
  tally.variance += chance * (1 - chance);
  tally.damage += attack.hp_damage;
}

function changeSight(state: BattleState, warrior: WarriorState, event: EventOf<"sight">): void {
  const lostBy = warrior.seenBy & ~event.seen_by;
  const sighting = { tick: event.tick, cell: cellOf(event) ?? warrior.cell, hp: warrior.hp };
  for (const side of state.sides.keys()) {
    if (hasSide(lostBy, side)) warrior.lastSeen = { ...warrior.lastSeen, [side]: sighting };
  }
  warrior.seenBy = event.seen_by;
}
