/** A list of any length that makes elements only for the rows in view. */

import { useSignal } from "@preact/signals";
import type { ComponentChild } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { clamp } from "../numbers";
import { useSize } from "./size";

const ROW_HEIGHT = 24;
/** Browsers limit an element's height, so a longer list scrolls by more rows to the pixel. */
const TALLEST = 8_000_000;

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
  const fitting = Math.floor(height / ROW_HEIGHT);
  const hidden = Math.max(0, length - fitting);
  const pixelsPerRow = Math.min(ROW_HEIGHT, TALLEST / Math.max(1, hidden));
  const first = clamp(Math.round(scrolled.value / pixelsPerRow), 0, hidden);
  const shown = Array.from({ length: Math.min(fitting + 1, length - first) }, (_, n) => first + n);

  useLayoutEffect(() => {
    const list = scroller.current;
    const top = Math.round(scrolled.peek() / pixelsPerRow);
    if (!list || fitting === 0 || (current >= top && current < top + fitting - 1)) return;
    list.scrollTop = (current - Math.floor(fitting * 0.7)) * pixelsPerRow;
    scrolled.value = list.scrollTop;
  }, [current, fitting, pixelsPerRow, scrolled]);

  return (
    <div
      class="scroller"
      ref={scroller}
      onScroll={(event) => {
        scrolled.value = event.currentTarget.scrollTop;
      }}
    >
      <div class="pinned">{shown.map(row)}</div>
      <div style={{ height: `${hidden * pixelsPerRow}px` }} />
    </div>
  );
}
