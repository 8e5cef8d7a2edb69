/** A hook that measures an element. */

import { type Signal, useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

interface Size {
  width: number;
  height: number;
}

/** An element's inner size, kept current. */
export function useSize(element: RefObject<Element | null>): Signal<Size> {
  const size = useSignal({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry)
        size.value = { width: entry.target.clientWidth, height: entry.target.clientHeight };
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element, size]);
  return size;
}
