/** The timeline's component, which handles scrolling, zooming and clicks. */

import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import { clamp } from "../numbers";
import { ACTIVITY_COLOURS } from "../palette";
import { perceives } from "../replay/event";
import { resetCanvas } from "../ui/canvas";
import { useSize } from "../ui/size";
import { IconButton } from "../ui/widgets";
import type { SessionProps } from "./session";
import { paintTimeline, RULER_HEIGHT, TimelineView } from "./timeline-painter";

const MAX_ROWS_SHOWN = 7;

export function Timeline({ session }: SessionProps) {
  const { player, recording } = session;
  const rowCount = recording.timelineRows.length;
  const rowHeight = rowCount <= 4 ? 36 : 20;
  const shown = Math.min(rowCount, MAX_ROWS_SHOWN);

  const hasRecoveries = recording.setup.profiles.some(({ actions }) =>
    Object.values(actions).some((action) => action.recovery > 0),
  );
  const legend = Object.entries(ACTIVITY_COLOURS).filter(
    ([activity]) => activity !== "recovering" || hasRecoveries,
  );

  const hasLateOrders = useComputed(() => {
    player.revision.value;
    return recording.timelineRows.some((row) => row.maxLate > 0);
  });

  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const scrolled = useSignal(0);
  const pixelsPerTick = useSignal(rowCount <= 4 ? 16 : 12);
  const view = useComputed(() => {
    const { width, height } = size.value;
    const [time, zoom, top] = [player.time.value, pixelsPerTick.value, scrolled.value];
    return new TimelineView(width, height, rowHeight, top, zoom, time, recording.firstTick);
  });

  useSignalEffect(() => {
    player.revision.value; // New events lengthen the rows, even while the player is paused.
    if (canvas.current) paintTimeline(resetCanvas(canvas.current), view.value, session);
  });
  useSignalEffect(() => {
    const seat = player.selected.value;
    if (seat === null || !scroller.current) return;
    const row = seat - scroller.current.scrollTop / rowHeight;
    if (row < 0 || row > shown - 1) scroller.current.scrollTop = (seat - (shown >> 1)) * rowHeight;
  });

  const zoom = (factor: number) => {
    pixelsPerTick.value = clamp(pixelsPerTick.value * factor, 0.75, 96);
  };
  const onClick = ({ offsetX, offsetY }: MouseEvent) => {
    const [seat, tick] = [view.value.rowAt(offsetY), view.value.tickAt(offsetX)];
    const timelineRow = offsetY > RULER_HEIGHT ? recording.timelineRows[seat] : undefined;
    if (timelineRow) session.select(seat);
    if (offsetX < view.value.gutter) return;
    const span = timelineRow?.between(tick, tick)[0];
    if (span && perceives(player.viewpoint.value, span.seenBy)) player.showEvent(span.event);
    else player.seek(Math.round(tick));
  };

  return (
    <section class="timeline" aria-label="Action timeline">
      <div
        class="scroller"
        ref={scroller}
        style={{ height: `${RULER_HEIGHT + shown * rowHeight + 4}px` }}
        onScroll={(event) => {
          scrolled.value = event.currentTarget.scrollTop;
        }}
      >
        <canvas class="pinned" ref={canvas} onClick={onClick} />
        <div style={{ height: `${(rowCount - shown) * rowHeight}px` }} />
      </div>
      <footer>
        {legend.map(([activity, colour]) => (
          <span key={activity}>
            <i style={{ background: colour }} />
            {activity}
          </span>
        ))}
        <span>
          <i class="hollow" />
          failed
        </span>
        {hasLateOrders.value && (
          <span>
            <i class="dotted" />
            waiting for its mind
          </span>
        )}
        <IconButton icon="minus" label="Show more ticks" onClick={() => zoom(0.5)} />
        <IconButton icon="plus" label="Show fewer ticks" onClick={() => zoom(2)} />
      </footer>
    </section>
  );
}
