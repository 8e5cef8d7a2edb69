/** The map's tiles and what stands on them. It is laid again only when the terrain changes. */

import { Color, CylinderGeometry, Group, Vector3 } from "three";
import type { EventOf } from "../replay/event";
import { type Cell, cellKey, type Grid } from "../replay/hex";
import { Batch, Batches } from "./batch";
import { above } from "./frame";
import { type Look, lookOf } from "./looks";
import { PROPS, type Prop, smoke } from "./props";
import { MODEL_MATERIAL, merge, painted, scatter, TINT } from "./shapes";

/** The rise for one level of height. */
const STEP = 0.55;
const SMOKE = new Color("#d9dde3");
/** On larger maps grass is too small to see, and too much to draw. */
const MOST_CELLS_WITH_GRASS = 20_000;

interface Surface extends Look {
  top: number;
}

const NO_SURFACE: Surface = { colour: "black", top: 0 };

export class Land extends Group {
  /** The angle that fits a six-sided shape to a cell. */
  readonly turn: number;
  readonly levels: number[];
  private readonly surfaces: Surface[];
  private changes = new Map<string, EventOf<"terrain">>();
  private readonly tops = new Batch(
    merge(
      painted(new CylinderGeometry(0, 0.955, 0, 6, 1, true), TINT),
      painted(new CylinderGeometry(0.955, 1.02, 0.04, 6, 1, true), 0.85, [0, -0.02, 0]),
    ),
    MODEL_MATERIAL,
    false,
  );
  private readonly columns = new Batch(
    painted(new CylinderGeometry(1, 1, 1, 6, 1, true), TINT, [0, -0.5, 0]),
    MODEL_MATERIAL,
    false,
  );
  private readonly props = new Batches<Prop>((prop) => new Batch(PROPS[prop]()));
  private readonly smoke = Batch.unlit(smoke(), 0.4);

  constructor(private readonly grid: Grid) {
    super();
    this.turn = grid.pointyTops ? 0 : Math.PI / 6;
    this.surfaces = Object.entries(grid.map.terrains).map(([name, terrain]) => {
      const look = lookOf(name, terrain);
      return { ...look, top: terrain.height * STEP - (look.sunk ?? 0) };
    });
    this.levels = [...new Set(this.surfaces.map(({ top }) => top))].sort((a, b) => b - a);
    this.add(this.tops, this.columns, this.props, this.smoke);
  }

  surface(cell: Cell): Vector3 {
    const [x, z] = this.grid.centre(cell);
    return new Vector3(x, this.surfaceOf(cell).top, z);
  }

  lay(changes: Map<string, EventOf<"terrain">>): void {
    this.changes = changes;
    for (const batch of [this.tops, this.columns, this.props, this.smoke]) batch.empty();
    const cells = [...this.grid.cells()];
    const bedrock = Math.min(0, ...this.levels) - 0.7;
    for (const cell of cells) {
      const look = this.surfaceOf(cell);
      const at = this.surface(cell);
      const patch = Math.sin(at.x * 0.21 + Math.sin(at.z * 0.3) * 2) * Math.cos(at.z * 0.17);
      const colour = new Color(look.colour).multiplyScalar(
        0.94 + 0.1 * scatter(...cell) + 0.08 * patch,
      );
      this.tops.stand(at, colour, this.turn);
      if (this.isExposed(cell)) {
        const earth = colour.lerp(new Color("#7a5c40"), look.sunk ? 0.3 : 0.8);
        const depth = look.top - bedrock;
        this.columns.stand(above(at, -0.03), earth, this.turn, [1, depth, 1]);
      }
      if (look.prop !== "grass" || cells.length <= MOST_CELLS_WITH_GRASS)
        this.furnish(cell, look, at);
      if ((changes.get(cellKey(cell))?.smoke ?? 0) > 0) this.smoke.stand(at, SMOKE, at.x);
    }
  }

  private surfaceOf(cell: Cell): Surface {
    const changed = this.changes.size > 0 ? this.changes.get(cellKey(cell)) : undefined;
    return this.surfaces[changed?.terrain ?? this.grid.terrainAt(cell)] ?? NO_SURFACE;
  }

  /** Whether any of the earth under a cell can be seen. */
  private isExposed(cell: Cell): boolean {
    const { top } = this.surfaceOf(cell);
    const neighbours = this.grid.neighbours(cell);
    return neighbours.length < 6 || neighbours.some((other) => this.surfaceOf(other).top < top);
  }

  private furnish(cell: Cell, { prop, density = 1, built }: Look, at: Vector3): void {
    if (!prop || scatter(...cell, 1) > density) return;
    const turn = built ? this.alignment(cell, prop) : 2 * Math.PI * scatter(...cell, 2);
    this.props.of(prop).stand(at, undefined, turn);
  }

  /** Doors lie along their wall, and planks along their river. */
  private alignment(cell: Cell, prop: Prop): number {
    if (prop === "wall") return this.turn;
    const flank: Prop = prop === "planks" ? "ripples" : "wall";
    const [one, other = cell] = this.grid
      .neighbours(cell)
      .filter((neighbour) => this.surfaceOf(neighbour).prop === flank)
      .filter((_, index, all) => index === 0 || index === Math.ceil(all.length / 2));
    const line = this.surface(one ?? cell).sub(this.surface(other));
    return Math.atan2(-line.z, line.x);
  }
}
