/** What the panel under the field shows. It belongs to the session, so that a link can hold it. */

import { signal } from "@preact/signals";
import type { Setup } from "../generated/schemas";
import type { Measure } from "../replay/tallies";
import type { Grouping } from "../replay/timeline-groups";

export const TABS = ["actions", "charts", "plans", "losses"] as const;
export type Tab = (typeof TABS)[number];

export function hasUnits({ units, sides }: Setup): boolean {
  return units.length > sides.length;
}

/** The user's choices in the panel. A null leaves the choice to the page. */
export class PanelState {
  readonly tab = signal<Tab | null>(null);
  readonly isTall = signal(false);
  readonly grouping;
  readonly measure;
  /** The only kind of warrior to chart. */
  readonly kind = signal<string | null>(null);
  /** The actor whose plans are shown. */
  readonly planner = signal<number | null>(null);
  /** The side whose losses are shown. */
  readonly side = signal<number | null>(null);

  constructor(setup: Setup) {
    this.grouping = signal<Grouping>(hasUnits(setup) ? "unit" : "kind");
    this.measure = signal<Measure>(setup.seats.length > setup.sides.length ? "living" : "HP");
  }
}
