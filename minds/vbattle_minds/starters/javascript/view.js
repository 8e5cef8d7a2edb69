// What a mind is shown. The fields of requests, fighters, setups and maps are as the protocol
// sends them: see schemas/from-engine.schema.json.

/** One side's part in one battle, as last heard. */
export class Bout {
  fighters = []; // By id, with gaps for warriors never seen.
  scratch = {}; // Yours, for the length of the battle.

  constructor(start, setup, map, roles) {
    this.start = start;
    this.setup = setup;
    this.map = map;
    const own = roles.filter((role) => role.faction === start.faction && role.path in start.seeds);
    this.options = Object.assign({}, ...own.map((role) => role.options));
  }

  apply(update) {
    this.tick = update.tick;
    for (const fighter of update.fighters) this.fighters[fighter.id] = fighter;
  }
}

/** The battle as one actor's faction knows it, and what that actor may do. */
export class View {
  constructor(bout, request) {
    this.bout = bout;
    this.request = request; // Its `legal` lists each legal verb with its targets.
    this.tick = bout.tick;
    this.map = bout.map; // Undefined in a duel without one.
    this.options = bout.options; // From the tournament file, or from `vbattle evolve`.
    this.me = bout.fighters[request.actor]; // Undefined for a unit.
  }

  /** A fighter's warrior file: its greatest `hp` and `ep`, and its `actions`. */
  warrior(fighter) {
    return this.bout.setup.profiles[fighter.profile];
  }

  /** The [verb, action] pairs of the warrior's own actions that are legal now. */
  get actions() {
    const { actions } = this.warrior(this.me);
    const legal = [];
    for (const verb in actions) {
      if (Object.hasOwn(this.request.legal, verb)) legal.push([verb, actions[verb]]);
    }
    return legal;
  }

  /** The living enemies in sight. */
  get enemies() {
    return this.bout.fighters.filter((other) => other.seen && other.team !== this.bout.start.team);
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

  /** Steps to another fighter over open ground. Without a map everyone is 1 away. */
  distance(other) {
    if (!this.map) return 1;
    const [q, r] = axial(this.map.stagger, this.me.cell);
    const [otherQ, otherR] = axial(this.map.stagger, other.cell);
    return (Math.abs(q - otherQ) + Math.abs(r - otherR) + Math.abs(q + r - otherQ - otherR)) / 2;
  }
}

function axial(stagger, [column, row]) {
  const shift = stagger.startsWith("even") ? 1 : 0;
  return stagger.endsWith("r")
    ? [column - ((row + shift) >> 1), row]
    : [column, row - ((column + shift) >> 1)];
}
