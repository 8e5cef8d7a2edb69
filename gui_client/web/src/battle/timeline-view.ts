/** The timeline's geometry. */

export const RULER_HEIGHT = 18;

/** The timeline's viewport, which converts between pixels and ticks or rows. */
export class TimelineView {
  readonly gutter: number;
  readonly from: number;

  constructor(
    readonly width: number,
    readonly height: number,
    readonly rowHeight: number,
    readonly scrolled: number,
    readonly pixelsPerTick: number,
    centre: number,
    firstTick: number,
  ) {
    this.gutter = Math.min(170, width * 0.4);
    this.from = Math.max(firstTick, centre - (0.4 * (width - this.gutter)) / pixelsPerTick);
  }

  x(tick: number): number {
    return this.gutter + (tick - this.from) * this.pixelsPerTick;
  }

  y(row: number): number {
    return RULER_HEIGHT + row * this.rowHeight - this.scrolled;
  }

  tickAt(x: number): number {
    return this.from + (x - this.gutter) / this.pixelsPerTick;
  }

  rowAt(y: number): number {
    return Math.floor((y - RULER_HEIGHT + this.scrolled) / this.rowHeight);
  }
}
