/** What the review's tables share. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { SessionProps } from "../battle/session";

interface SeekProps extends SessionProps {
  /** Null for something that never happened. */
  tick: number | null;
  isCurrent: boolean;
  children: ComponentChildren;
}

/** A heading that takes the player to its tick. */
export function Seek({ session: { player }, tick, isCurrent, children }: SeekProps) {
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

/** Scrolls its current heading into view whenever `at` changes, and leaves the page where it is. */
export function Following({ at, children }: { at: unknown; children: ComponentChildren }) {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const frame = holder.current?.getBoundingClientRect();
    const heading = holder.current?.querySelector("[aria-current=true]");
    if (!frame || !heading) return;
    const { left, right, top, bottom } = heading.getBoundingClientRect();
    const pinned = holder.current?.querySelector("tbody th")?.clientWidth ?? 0;
    holder.current?.scrollBy(
      Math.min(left - frame.left - pinned, Math.max(0, right - frame.right)),
      Math.min(top - frame.top, Math.max(0, bottom - frame.bottom)),
    );
  }, [at]);
  return (
    <div class="following" ref={holder}>
      {children}
    </div>
  );
}
