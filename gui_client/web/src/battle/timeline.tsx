/** The timeline's component, which chooses its lines and handles scrolling, zooming and clicks. */

import { signal, useComputed, useSignal, useSignalEffect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { clamp } from "../numbers";
import { ACTIVITY_COLOURS } from "../palette";
import { perceives } from "../replay/event";
import { groupWarriors, linesBetween, type TimelineLine } from "../replay/timeline-groups";
import { resetCanvas } from "../ui/canvas";
import { useSize } from "../ui/size";
import { IconButton } from "../ui/widgets";
import type { Session, SessionProps } from "./session";
import { TimelinePainter } from "./timeline-painter";
import { RULER_HEIGHT, TimelineView } from "./timeline-view";

/** With more seats than this, warriors are listed in groups. */
const MAX_UNGROUPED = 12;
/** The lines are chosen afresh this often, so that they do not shift at every tick. */
const PERIOD_TICKS = 40;

/** Text on a canvas does not change when its font arrives, so it must be painted again. */
const hasFonts = signal(false);
document.fonts.addEventListener("loadingdone", () => {
  hasFonts.value = true;
});

/** Selects a warrior and goes to its action at a tick: to its roll, if it is an attack. */
function showAction({ player, recording }: Session, seat: number, tick: number): void {
  const span = recording.timelineRows[seat]?.between(tick, tick)[0];
  const event = [span?.attack, span?.event].find(
    (index) =>
      typeof index === "number" &&
      perceives(player.viewpoint.value, recording.events.at(index).seen_by),
  );
  if (typeof event === "number") player.showEvent(event);
  else player.seek(Math.round(tick));
}

function useLines({ player, recording, panel }: Session) {
  const open = useSignal<ReadonlySet<string>>(new Set());
  const period = useComputed(() => Math.floor(player.tick.value / PERIOD_TICKS));
  const groups = useComputed(() => {
    player.revision.value; // New events lengthen the rows, even while the player is paused.
    return groupWarriors(recording, panel.grouping.value, player.viewpoint.value);
  });
  const lines = useComputed((): TimelineLine[] => {
    const [{ seats }, all] = [recording.setup, groups.value];
    if (seats.length <= MAX_UNGROUPED) return seats.map((_, seat) => ({ seat }));
    const from = period.value * PERIOD_TICKS;
    return linesBetween(all, [from, from + PERIOD_TICKS], open.value, player.selected.value);
  });
  const toggle = (key: string) => {
    const keys = new Set(open.value);
    if (!keys.delete(key)) keys.add(key);
    open.value = keys;
  };
  return { lines, toggle };
}

export function Timeline({ session }: SessionProps) {
  const { player, recording } = session;
  const isSmall = recording.setup.seats.length <= 4;
  const rowHeight = isSmall ? 30 : 20;
  const { lines, toggle } = useLines(session);

  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const scrolled = useSignal(0);
  const pixelsPerTick = useSignal(isSmall ? 16 : 12);
  const view = useComputed(() => {
    const { width, height } = size.value;
    const [time, zoom, top] = [player.time.value, pixelsPerTick.value, scrolled.value];
    return new TimelineView(width, height, rowHeight, top, zoom, time, recording.firstTick);
  });
  useSignalEffect(() => {
    hasFonts.value;
    const [shown, geometry] = [lines.value, view.value];
    if (canvas.current)
      new TimelinePainter(resetCanvas(canvas.current), geometry, session).paint(shown);
  });

  const room = size.value.height - RULER_HEIGHT;
  const selected = lines.value.findIndex(
    (line) => "seat" in line && line.seat === player.selected.value,
  );
  useLayoutEffect(() => {
    if (selected < 0 || room <= 0 || !scroller.current) return;
    const top = selected * rowHeight - scroller.current.scrollTop;
    if (top < 0 || top > room - rowHeight) scroller.current.scrollTop = (selected - 1) * rowHeight;
  }, [selected, room, rowHeight]);

  const zoom = (factor: number) => {
    pixelsPerTick.value = clamp(pixelsPerTick.value * factor, 0.75, 96);
  };
  const onClick = ({ offsetX, offsetY }: MouseEvent) => {
    const line = offsetY > RULER_HEIGHT ? lines.value[view.value.rowAt(offsetY)] : undefined;
    const tick = offsetX < view.value.gutter ? null : view.value.tickAt(offsetX);
    if (line && "seat" in line) {
      session.select(line.seat);
      if (tick !== null) showAction(session, line.seat, tick);
    } else if (tick !== null) player.seek(Math.round(tick));
    else if (line) toggle(line.group.key);
  };
  const names = lines.value.map((line) =>
    "seat" in line
      ? session.formatter.value.name(line.seat)
      : `${session.formatter.value.faction(line.group.side)} ${line.group.name}`,
  );

  return (
    <section class="timeline" aria-label="Action timeline">
      <div
        class="scroller"
        ref={scroller}
        style={isSmall ? { height: `${RULER_HEIGHT + lines.value.length * rowHeight + 2}px` } : {}}
        onScroll={(event) => {
          scrolled.value = event.currentTarget.scrollTop;
        }}
      >
        <canvas class="pinned" ref={canvas} onClick={onClick}>
          {names.join(", ")}
        </canvas>
        <div style={{ height: `${Math.max(0, lines.value.length * rowHeight - room)}px` }} />
      </div>
      <footer>
        <Legend session={session} />
        <IconButton icon="minus" label="Show more ticks" onClick={() => zoom(0.5)} />
        <IconButton icon="plus" label="Show fewer ticks" onClick={() => zoom(2)} />
      </footer>
    </section>
  );
}

function Legend({ session: { player, recording } }: SessionProps) {
  const hasRecoveries = recording.setup.profiles.some(({ actions }) =>
    Object.values(actions).some((action) => action.recovery > 0),
  );
  const activities = Object.entries(ACTIVITY_COLOURS).filter(
    ([activity]) => activity !== "recovering" || hasRecoveries,
  );
  const hasLateOrders = useComputed(() => {
    player.revision.value;
    return recording.timelineRows.some((row) => row.maxLate > 0);
  });
  return (
    <>
      {activities.map(([activity, colour]) => (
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
    </>
  );
}
