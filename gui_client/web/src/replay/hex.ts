/** Where the cells of a map lie. A cell's corners are one unit from its centre. */

import type { HexMap } from "../generated/schemas";

export type Cell = readonly [column: number, row: number];
export type Point = readonly [x: number, z: number];

const WIDTH = Math.sqrt(3);

export function cellKey([column, row]: Cell): string {
  return `${column},${row}`;
}

export class Grid {
  readonly pointyTops: boolean;
  private readonly pushedOn: number;

  constructor(readonly map: HexMap) {
    this.pointyTops = map.stagger.endsWith("r");
    this.pushedOn = map.stagger.startsWith("odd") ? 1 : 0;
  }

  *cells(): Generator<Cell> {
    const [left, top] = this.map.origin;
    for (const [row, terrains] of this.map.rows.entries()) {
      for (const [column, terrain] of terrains.entries()) {
        if (terrain >= 0) yield [left + column, top + row];
      }
    }
  }

  /** The cell's terrain at the start of the battle, or -1 off the map. */
  terrainAt([column, row]: Cell): number {
    const [left, top] = this.map.origin;
    return this.map.rows[row - top]?.[column - left] ?? -1;
  }

  centre([column, row]: Cell): Point {
    return this.pointyTops
      ? [WIDTH * (column + this.push(row)), 1.5 * row]
      : [1.5 * column, WIDTH * (row + this.push(column))];
  }

  /** The cell that holds a point, on the map or not. */
  cellAt([x, z]: Point): Cell {
    const [along, across] = this.pointyTops ? [x, z] : [z, x];
    const nearestIn = (line: number) => {
      const place = Math.round(along / WIDTH - this.push(line));
      const gap = Math.hypot(WIDTH * (place + this.push(line)) - along, 1.5 * line - across);
      return { line, place, gap };
    };
    const first = nearestIn(Math.floor(across / 1.5));
    const second = nearestIn(first.line + 1);
    const { line, place } = first.gap <= second.gap ? first : second;
    return this.pointyTops ? [place, line] : [line, place];
  }

  neighbours(cell: Cell): Cell[] {
    const [x, z] = this.centre(cell);
    return [0, 1, 2, 3, 4, 5]
      .map((side) => ((side + (this.pointyTops ? 0 : 0.5)) * Math.PI) / 3)
      .map((angle) => this.cellAt([x + WIDTH * Math.cos(angle), z + WIDTH * Math.sin(angle)]))
      .filter((neighbour) => this.terrainAt(neighbour) >= 0);
  }

  /** The keys of the cells within some steps of any of these. */
  within(steps: number, sources: Cell[]): Set<string> {
    const reached = new Set(sources.map(cellKey));
    const isNew = (cell: Cell) => reached.size < reached.add(cellKey(cell)).size;
    let frontier = sources;
    for (let step = 0; step < steps; step++) {
      frontier = frontier.flatMap((cell) => this.neighbours(cell)).filter(isNew);
    }
    return reached;
  }

  private push(line: number): number {
    return (line & 1) === this.pushedOn ? 0.5 : 0;
  }
}
