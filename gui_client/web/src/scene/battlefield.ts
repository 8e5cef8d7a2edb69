/** The ground of a battle on a map: the land, its flags, and what is painted over its cells. */

import {
  Box3,
  Color,
  CylinderGeometry,
  Group,
  Plane,
  type Ray,
  RingGeometry,
  Vector3,
} from "three";
import { codes } from "../generated/events";
import type { Mark } from "../generated/schemas";
import type { Heraldry } from "../heraldry";
import { clamp } from "../numbers";
import { ACCENT, NIGHT } from "../palette";
import { cellOf, type Viewpoint } from "../replay/event";
import { type Cell, cellKey, type Grid } from "../replay/hex";
import { marksInView } from "../replay/marks";
import type { Recording } from "../replay/recording";
import { type BattleState, type Fighter, present } from "../replay/state";
import { knownTerrain } from "../replay/viewpoint";
import { Batch } from "./batch";
import { above, type Footing, type Frame, type Ground, headingTo } from "./frame";
import { Land } from "./land";
import { PROPS } from "./props";

const UNCLAIMED = new Color("#fff3d1");
const FAINTEST = new Color("#3a2a86");
const STRONGEST = new Color(ACCENT);
const DARK = new Color(NIGHT);

export class Battlefield extends Group implements Ground {
  readonly bounds = new Box3();
  readonly tilt = 0.88;
  readonly hasIdleCorners = true;
  private readonly land: Land;
  private readonly flags = new Batch(PROPS.flag());
  private readonly outlines = Batch.unlit(
    new RingGeometry(0.82, 0.93, 6, 1, Math.PI / 6).rotateX(-Math.PI / 2),
    0.85,
  );
  private readonly tints = Batch.unlit(new CylinderGeometry(0, 0.92, 0, 6, 1, true), 0.6);
  private readonly fog = Batch.unlit(new CylinderGeometry(0, 1, 0, 6, 1, true), 0.55);
  private laid?: { terrain: BattleState["terrain"]; viewpoint: Viewpoint };
  private painted = "";

  constructor(
    private readonly recording: Recording,
    private readonly grid: Grid,
    private readonly heraldry: Heraldry,
  ) {
    super();
    this.land = new Land(grid);
    for (const cell of grid.cells()) this.bounds.expandByPoint(this.surface(cell));
    this.bounds.expandByScalar(1);
    this.add(this.land, this.flags, this.outlines, this.tints, this.fog);
  }

  surface(cell: Cell): Vector3 {
    return this.land.surface(cell);
  }

  update(frame: Frame): void {
    const { state, viewpoint } = frame;
    if (this.laid?.terrain !== state.terrain || this.laid.viewpoint !== viewpoint) {
      this.land.lay(knownTerrain(state, viewpoint));
      this.laid = { terrain: state.terrain, viewpoint };
    }
    const tick = Math.floor(frame.time);
    const moment = `${frame.count} ${tick} ${viewpoint} ${frame.selected}`;
    if (moment === this.painted) return;
    this.painted = moment;
    for (const batch of [this.flags, this.outlines, this.tints, this.fog]) batch.empty();
    this.raiseFlags(state);
    if (viewpoint !== null && this.recording.setup.fog) this.shade(state, viewpoint);
    for (const mark of marksInView(this.recording, frame.selected, tick, viewpoint)) {
      if (mark.shape === "cells") this.tint(mark);
    }
  }

  footing({ cell, facing, doing, seat }: Fighter, { time }: Frame): Footing {
    const position = this.surface(cell ?? [0, 0]);
    const heading = facing
      ? headingTo(this.surface(facing.from), this.surface(facing.to))
      : headingTo(position, this.bounds.getCenter(new Vector3()));
    const destination = doing?.verb === codes.MOVE && cellOf(doing);
    if (destination) {
      const progress = clamp((time - doing.since) / (doing.due - doing.since));
      const outcome = this.recording.lanes[seat]?.spanAt(doing.index)?.outcome ?? codes.DONE;
      // A move that is going to fail only starts out, so that nobody walks through anybody.
      const share = outcome === codes.DONE ? progress : 0.2 * Math.sin(progress * Math.PI);
      position.lerp(this.surface(destination), share);
    }
    return { position, heading };
  }

  cellUnder(ray: Ray): Cell | null {
    for (const level of this.land.levels) {
      const point = ray.intersectPlane(new Plane(new Vector3(0, 1, 0), -level), new Vector3());
      const cell = point && this.grid.cellAt([point.x, point.z]);
      if (cell && this.grid.terrainAt(cell) >= 0 && this.surface(cell).y >= level) return cell;
    }
    return null;
  }

  private raiseFlags(state: BattleState): void {
    const { sides } = this.recording.setup;
    for (const [name, cells] of Object.entries(this.grid.map.places)) {
      if (!sides.some((side) => side.objective.place === name)) continue;
      const holder = sides.findIndex(
        (side, index) => side.objective.place === name && state.sides[index]?.holdingSince !== null,
      );
      const colour = holder < 0 ? UNCLAIMED : new Color(this.heraldry(holder).colour);
      const points = cells.map((cell) => this.surface(cell));
      for (const point of points) this.outlines.stand(above(point, 0.04), colour, this.land.turn);
      const middle = new Box3().setFromPoints(points).getCenter(new Vector3());
      const [pole] = points.sort((a, b) => a.distanceTo(middle) - b.distanceTo(middle));
      const size = Math.max(1.5, this.bounds.getSize(new Vector3()).x / 45);
      if (pole) this.flags.stand(pole.add(new Vector3(0.45, 0, -0.5)), colour, 0, size);
    }
  }

  /** Darkens the cells that are out of the sight range of a side and its allies. */
  private shade(state: BattleState, viewpoint: number): void {
    const { sides, sight } = this.recording.setup;
    const lookouts = present(state)
      .filter(({ side, death }) => !death && sides[side]?.team === sides[viewpoint]?.team)
      .flatMap(({ cell }) => (cell ? [cell] : []));
    const inRange = this.grid.within(sight, lookouts);
    for (const cell of this.grid.cells()) {
      if (inRange.has(cellKey(cell))) continue;
      this.fog.stand(above(this.surface(cell), 0.035), DARK, this.land.turn);
    }
  }

  private tint({ cells, values }: Mark): void {
    const [least, most] = [Math.min(...values), Math.max(...values)];
    for (const [index, cell] of cells.entries()) {
      const strength = most > least ? ((values[index] ?? least) - least) / (most - least) : 1;
      const colour = FAINTEST.clone().lerp(STRONGEST, strength);
      this.tints.stand(above(this.surface(cell), 0.045), colour, this.land.turn);
    }
  }
}
