// The map's geometry: neighbours, distance, sight and routes, by the engine's own rules.

/** @import { ChangedCell, Map as HexMap, Terrain, Warrior } from "./protocol.js" */
/** @typedef {[number, number]} Cell A column and a row. */

const AXIAL_STEPS = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];
const HAZARD_DETOUR = 10; // A route counts a step into a hazard as this many.

/** The map as it now stands, as far as one side knows. A cell that it lacks is a RangeError. */
export class Battlefield {
  #map;
  #byRow; // Whether rows are staggered, and not columns.
  #shift;
  /** @type {Map<number, ChangedCell>} */
  #changes = new Map();

  /** @param {HexMap} map */
  constructor(map) {
    this.#map = map;
    this.#byRow = map.stagger.endsWith("r");
    this.#shift = map.stagger.startsWith("even") ? 1 : 0;
    /** Named sets of cells, such as start zones and flags. */
    this.places = map.places;
  }

  /** @param {ChangedCell} change */
  apply(change) {
    this.#changes.set(this.#index(change.cell), change);
  }

  /** Whether there is such a cell. @param {Cell} cell */
  has(cell) {
    return this.#firstTerrain(cell) >= 0;
  }

  /** @param {Cell} cell */
  terrain(cell) {
    const { terrains, legend } = this.#map;
    const change = this.#changes.get(this.#index(cell));
    return terrains[change?.terrain ?? legend[this.#firstTerrain(cell)]];
  }

  /** @param {Cell} cell */
  smoky(cell) {
    return this.#changes.get(this.#index(cell))?.smoke ?? false;
  }

  /** The cells that touch this one, passable or not. @param {Cell} cell */
  neighbours(cell) {
    const [q, r] = this.#toAxial(cell);
    const around = AXIAL_STEPS.map(([dq, dr]) => this.#fromAxial(q + dq, r + dr));
    return around.filter((other) => this.has(other));
  }

  /** The steps between two cells over open ground. @param {Cell} one @param {Cell} other */
  distance(one, other) {
    const [q, r] = this.#toAxial(one);
    const [otherQ, otherR] = this.#toAxial(other);
    return Math.max(Math.abs(q - otherQ), Math.abs(r - otherR), Math.abs(q + r - otherQ - otherR));
  }

  /** Whether nothing blocks the line of sight, however long. @param {Cell} one @param {Cell} other */
  hasClearLine(one, other) {
    const eye = Math.max(this.terrain(one).height, this.terrain(other).height);
    const [q, r] = this.#toAxial(one);
    const [otherQ, otherR] = this.#toAxial(other);
    const steps = this.distance(one, other);
    // A line along the border between cells is clear if either side of it is.
    return [-1e-6, 1e-6].some((lean) => {
      for (let step = 1; step < steps; step++) {
        const [dq, dr] = nearestAxial(
          ((otherQ - q) * step) / steps + lean,
          ((otherR - r) * step) / steps + 2 * lean,
        );
        const cell = this.#fromAxial(q + dq, r + dr);
        if (!this.has(cell)) continue;
        const terrain = this.terrain(cell);
        if (terrain.blocks_sight || terrain.height > eye || this.smoky(cell)) return false;
      }
      return true;
    });
  }

  /**
   * The cells after `start` on a warrior's cheapest route, ignoring other warriors, or null if there
   * is none. It may lead through a door or a wall that the warrior can clear.
   * @param {Cell} start @param {Cell} goal @param {Warrior} warrior @param {string} faction
   */
  route(start, goal, warrior, faction) {
    const { terrains } = this.#map;
    const byTerrain = new Map(
      Object.values(terrains).map((each) => [each, entryCost(each, terrains, warrior, faction)]),
    );
    const costOf = (/** @type {Cell} */ cell) => byTerrain.get(this.terrain(cell));
    if (!costOf(goal)) return null;

    // Dijkstra's search, back from the goal. A cell is queued by what its neighbours will cost.
    const remaining = new Map([[this.#index(goal), 0]]);
    const queue = new Map([[costOf(goal), [goal]]]);
    while (!remaining.has(this.#index(start))) {
      if (!queue.size) return null;
      const cost = Math.min(...queue.keys());
      for (const cell of queue.get(cost).flatMap((each) => this.neighbours(each))) {
        if (remaining.has(this.#index(cell))) continue;
        remaining.set(this.#index(cell), cost);
        if (!costOf(cell)) continue;
        const next = cost + costOf(cell);
        if (!queue.has(next)) queue.set(next, []);
        queue.get(next).push(cell);
      }
      queue.delete(cost);
    }

    const route = [];
    let cell = start;
    for (let left = remaining.get(this.#index(start)); left > 0; left -= costOf(cell)) {
      cell = this.neighbours(cell).find(
        (next) => costOf(next) && remaining.get(this.#index(next)) === left - costOf(next),
      );
      route.push(cell);
    }
    return route;
  }

  /** The cell's index in the legend when the battle began, or -1. @param {Cell} cell */
  #firstTerrain([column, row]) {
    const { rows, origin } = this.#map;
    return rows[row - origin[1]]?.[column - origin[0]] ?? -1;
  }

  /** @param {Cell} cell */
  #index(cell) {
    if (!this.has(cell)) throw new RangeError(`the map has no cell ${cell}`);
    return cell[1] * this.#map.rows[0].length + cell[0];
  }

  /** @param {Cell} cell */
  #toAxial([column, row]) {
    return this.#byRow
      ? [column - ((row + this.#shift) >> 1), row]
      : [column, row - ((column + this.#shift) >> 1)];
  }

  /** @param {number} q @param {number} r @returns {Cell} */
  #fromAxial(q, r) {
    return this.#byRow ? [q + ((r + this.#shift) >> 1), r] : [q, r + ((q + this.#shift) >> 1)];
  }
}

/** The cell that holds a point, both in axial coordinates. @param {number} q @param {number} r */
function nearestAxial(q, r) {
  const [nearQ, nearR, nearS] = [Math.round(q), Math.round(r), Math.round(-q - r)];
  const [offQ, offR, offS] = [Math.abs(nearQ - q), Math.abs(nearR - r), Math.abs(nearS + q + r)];
  if (offQ > offR && offQ > offS) return [-nearR - nearS, nearR];
  return offR > offS ? [nearQ, -nearQ - nearS] : [nearQ, nearR];
}

/**
 * What a route pays to enter a terrain, after clearing it if need be. 0 is impassable.
 * @param {Terrain} terrain @param {HexMap["terrains"]} terrains
 * @param {Warrior} warrior @param {string} faction
 */
function entryCost(terrain, terrains, warrior, faction) {
  let cost = stepCost(terrain, warrior, faction);
  if (cost) return cost;
  let quickest = Infinity;
  for (const tool of Object.values(warrior.actions)) {
    if (tool.kind !== "misc" || tool.requires.length || tool.ap >= quickest) continue;
    const cleared = (tool.opens && terrain.opens_to) || (tool.breaches && terrain.breaches_to);
    if (!cleared || tool.range[0] > 1 || tool.range[1] < 1) continue;
    const beyond = stepCost(terrains[cleared], warrior, faction);
    [quickest, cost] = [tool.ap, beyond && tool.ap + beyond];
  }
  return cost;
}

/** @param {Terrain} terrain @param {Warrior} warrior @param {string} faction */
function stepCost({ blocks_movement, only, mobility, hazard }, warrior, faction) {
  const names = [warrior.name, faction, ...warrior.tags];
  if (blocks_movement || (only.length && !names.some((name) => only.includes(name)))) return 0;
  const ticks = Math.ceil((warrior.move.ap * Math.round(mobility * 1e9)) / 1e9); // 10 × 1.1 is 11.
  return hazard?.hp || hazard?.ep ? HAZARD_DETOUR * ticks : ticks;
}
