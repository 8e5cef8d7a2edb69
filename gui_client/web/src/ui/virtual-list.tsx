/** A scrolling list of any length, which creates elements only for the rows in view. */

import { useSignal } from "@preact/signals";
import type { ComponentChild } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { clamp } from "../numbers";
import { useSize } from "./size";

const ROW_HEIGHT = 24;
/** Browsers limit an element's height, so a longer list scrolls by more rows to the pixel. */
const MAX_HEIGHT = 8_000_000;

interface Props {
  length: number;
  /** The row to bring into view whenever it changes. */
  current: number;
  row: (index: number) => ComponentChild;
}

export function VirtualList({ length, current, row }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const scrolled = useSignal(0);
  const { height } = useSize(scroller).value;
  const rowsInView = Math.floor(height / ROW_HEIGHT);
  const rowsOutOfView = Math.max(0, length - rowsInView);
  const pixelsPerRow = Math.min(ROW_HEIGHT, MAX_HEIGHT / Math.max(1, rowsOutOfView));
  const first = clamp(Math.round(scrolled.value / pixelsPerRow), 0, rowsOutOfView);
  const shownCount = Math.min(rowsInView + 1, length - first);
  const shown = Array.from({ length: shownCount }, (_, n) => first + n);

  useLayoutEffect(() => {
    const list = scroller.current;
    const top = Math.round(scrolled.peek() / pixelsPerRow);
    if (!list || rowsInView === 0 || (current >= top && current < top + rowsInView - 1)) return;
    list.scrollTop = (current - Math.floor(rowsInView * 0.7)) * pixelsPerRow;
    scrolled.value = list.scrollTop;
  }, [current, rowsInView, pixelsPerRow, scrolled]);

  return (
    <div
      class="scroller"
      ref={scroller}
      onScroll={(event) => {
        scrolled.value = event.currentTarget.scrollTop;
      }}
    >
      <div class="pinned">{shown.map(row)}</div>
      <div style={{ height: `${rowsOutOfView * pixelsPerRow}px` }} />
    </div>
  );
}
