/** The components that the review's tables share. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { SessionProps } from "../battle/session";

interface SeekButtonProps extends SessionProps {
  /** Null for something that never happened. */
  tick: number | null;
  isCurrent: boolean;
  children: ComponentChildren;
}

/** A heading that moves the player to its tick. */
export function SeekButton({ session: { player }, tick, isCurrent, children }: SeekButtonProps) {
  return (
    <button
      type="button"
      disabled={tick === null}
      aria-current={isCurrent}
      onClick={() => player.seek(tick ?? 0)}
    >
      {children}
    </button>
  );
}

/**
 * A scrolling box that brings its current heading into view whenever `at` changes.
 *
 * It does not use `scrollIntoView`, which would also scroll the page.
 */
export function AutoScroll({ at, children }: { at: unknown; children: ComponentChildren }) {
  const container = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const bounds = container.current?.getBoundingClientRect();
    const heading = container.current?.querySelector("[aria-current=true]");
    if (!bounds || !heading) return;
    const { left, right, top, bottom } = heading.getBoundingClientRect();
    const pinnedWidth = container.current?.querySelector("tbody th")?.clientWidth ?? 0;
    const fromStart = left - bounds.left - pinnedWidth;
    container.current?.scrollBy(
      fromStart < 0 || right > bounds.right ? fromStart : 0,
      Math.min(top - bounds.top, Math.max(0, bottom - bounds.bottom)),
    );
  }, [at]);
  return (
    <div class="auto-scroll" ref={container}>
      {children}
    </div>
  );
}
