/** Where on the map warriors have died, or have taken damage. */

import { codes } from "../generated/events";
import { COLUMN, cellOf, type EventTable, perceives, type Viewpoint } from "./event";
import { type Cell, cellKey } from "./hex";

export const HEAT_MEASURES = ["deaths", "damage"] as const;
export type HeatMeasure = (typeof HEAT_MEASURES)[number];

export interface HeatCell {
  cell: Cell;
  amount: number;
}

const KINDS: Record<HeatMeasure, number[]> = {
  deaths: [codes.DEATH],
  damage: [codes.ATTACK, codes.HAZARD],
};

/** A measure's total in each cell, as far as one viewpoint knows. */
export class HeatMap {
  private readonly cells = new Map<number, HeatCell>();
  private counted = 0;

  constructor(
    private readonly events: EventTable,
    private readonly measure: HeatMeasure,
    private readonly viewpoint: Viewpoint,
  ) {}

  /** The totals after the first `count` events. Going forwards, it reads only the new ones. */
  after(count: number): HeatCell[] {
    if (count < this.counted) {
      this.cells.clear();
      this.counted = 0;
    }
    for (; this.counted < count; this.counted++) {
      if (!KINDS[this.measure].includes(this.events.read(this.counted, COLUMN.kind))) continue;
      const event = this.events.at(this.counted);
      const [cell, amount] = [cellOf(event), "hp_damage" in event ? event.hp_damage : 1];
      if (!cell || amount <= 0 || !perceives(this.viewpoint, event.seen_by)) continue;
      const key = cellKey(cell);
      this.cells.set(key, { cell, amount: amount + (this.cells.get(key)?.amount ?? 0) });
    }
    return [...this.cells.values()];
  }
}
