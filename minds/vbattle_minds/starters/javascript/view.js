// What a mind is shown. protocol.d.ts has the fields of requests, fighters, warriors and setups.

import { Battlefield } from "./battlefield.js";

/** @import { Cell } from "./battlefield.js" */
/** @import * as Protocol from "./protocol.js" */
/** @typedef {Protocol.Fighter} Fighter */

/** One side's part in one battle, as last heard. */
export class Bout {
  /** By id, with gaps for warriors never seen. @type {Fighter[]} */
  fighters = [];
  /** Yours, for the length of the battle. @type {Record<string, any>} */
  scratch = {};
  tick = 0;
  /** The tick since which the side has held its objective's place. @type {number | undefined} */
  heldSince;

  /**
   * @param {Protocol.Start} start @param {Protocol.KnownSetup} setup
   * @param {Protocol.Map | undefined} map @param {Protocol.Role[]} roles
   */
  constructor(start, setup, map, roles) {
    this.start = start;
    this.setup = setup;
    this.map = map && new Battlefield(map);
    const own = roles.filter((role) => role.faction === start.faction && role.path in start.seeds);
    /** @type {Record<string, any>} */
    this.options = Object.assign({}, ...own.map((role) => role.options));
  }

  /** @param {Protocol.Bout} update */
  apply(update) {
    this.tick = update.tick;
    this.heldSince = update.held_since;
    for (const fighter of update.fighters) this.fighters[fighter.id] = fighter;
    update.terrain?.forEach((change) => this.map.apply(change));
  }
}

/** The battle as one actor's faction knows it, and what that actor may do. */
export class View {
  /** @param {Bout} bout @param {Protocol.Request} request */
  constructor(bout, request) {
    this.bout = bout;
    /** Who must decide, with its `reward`, its `task` and each `legal` verb. */
    this.request = request;
    this.tick = bout.tick;
    /** The map as it now stands. Undefined in a duel without one. */
    this.map = bout.map;
    /** From the tournament file, or from `vbattle evolve`. */
    this.options = bout.options;
    /** The warrior that must decide. Undefined for a unit. */
    this.me = bout.fighters[request.actor];
  }

  /** A fighter's warrior file: its greatest `hp` and `ep`, and its `actions`. @param {Fighter} fighter */
  warrior(fighter) {
    return this.bout.setup.profiles[fighter.profile];
  }

  /** The [verb, action] pairs of the warrior's own actions that are legal now. */
  get actions() {
    const { actions } = this.warrior(this.me);
    /** @type {[string, Protocol.Attack | Protocol.Defence | Protocol.Misc][]} */
    const legal = [];
    for (const verb in actions) {
      if (Object.hasOwn(this.request.legal, verb)) legal.push([verb, actions[verb]]);
    }
    return legal;
  }

  /** The fighters at which a verb may be aimed now. @param {string} verb */
  targets(verb) {
    const ids = this.request.legal[verb]?.filter((target) => typeof target === "number") ?? [];
    return ids.map((id) => this.bout.fighters[id]);
  }

  /** The cells at which a verb may be aimed now. @param {string} verb */
  targetCells(verb) {
    return this.request.legal[verb]?.filter((target) => Array.isArray(target)) ?? [];
  }

  /** The living enemies in sight. */
  get enemies() {
    return this.bout.fighters.filter((other) => other.seen && other.team !== this.bout.start.team);
  }

  /** The other living warriors of the faction and its allies. */
  get allies() {
    const { fighters, start } = this.bout;
    return fighters.filter((other) => other.seen && other.team === start.team && other !== this.me);
  }

  /** Enemies as they were when they went out of sight, at tick `lost_at`. */
  get ghosts() {
    return this.bout.fighters.filter((other) => other.hp > 0 && !other.seen);
  }

  /** The nearest enemy in sight, if any. */
  get enemy() {
    let nearest;
    let least = Infinity;
    for (const other of this.bout.fighters) {
      if (!other?.seen || other.team === this.bout.start.team) continue;
      const steps = this.distance(other);
      if (steps < least) {
        nearest = other;
        least = steps;
      }
    }
    return nearest;
  }

  /** A cell to make for: its commander's waypoint, its objective, or the enemy's start zone. */
  get goal() {
    const { sides, units, seats } = this.bout.setup;
    const { side, team } = this.bout.start;
    const enemySide = sides.find((other) => other.team !== team);
    const place = sides[side].objective.place ?? units[enemySide.unit - seats.length].zone;
    const cells = this.map?.places[place];
    return this.request.waypoint ?? cells?.[this.request.actor % cells.length];
  }

  /** The steps there over open ground. Without a map everyone is 1 away. @param {Fighter | Cell} to */
  distance(to) {
    return this.map ? this.map.distance(this.me.cell, cellOf(to)) : 1;
  }

  /** The cells of a cheapest route there, ignoring warriors, or null. @param {Fighter | Cell} to */
  route(to) {
    return this.map.route(this.me.cell, cellOf(to), this.warrior(this.me), this.bout.start.faction);
  }

  /**
   * Whether a warrior in one cell would see the other.
   * @param {Fighter | Cell} one @param {Fighter | Cell} other
   */
  inSight(one, other) {
    const [from, to] = [cellOf(one), cellOf(other)];
    return this.map.distance(from, to) <= this.bout.setup.sight && this.map.hasClearLine(from, to);
  }
}

/** @param {Fighter | Cell} place */
function cellOf(place) {
  return Array.isArray(place) ? place : place.cell;
}
