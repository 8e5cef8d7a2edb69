/** The tallies through a battle, sampled so that a long battle takes no more room than a short. */

import { copyTallies, type Tallies } from "./tallies";

const MAX_SAMPLES = 600;

/** The tallies at the end of a tick. */
export interface Sample {
  tick: number;
  tallies: Tallies;
}

/** Samples of the tallies, about evenly spaced from the first tick on. */
export class History {
  samples: Sample[] = [];
  private spacing = 1;

  /** Offers the tallies at the end of a tick, which are copied if a sample is due. */
  offer(tick: number, tallies: Tallies): void {
    if (tick < (this.samples.at(-1)?.tick ?? -Infinity) + this.spacing) return;
    if (this.samples.push({ tick, tallies: copyTallies(tallies) }) < MAX_SAMPLES) return;
    this.samples = this.samples.filter((_, index) => index % 2 === 0);
    this.spacing = Math.round((tick - (this.samples[0]?.tick ?? 0)) / this.samples.length);
  }
}
