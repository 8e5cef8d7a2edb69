/** The layout and playback clock of a battle's page, recorded or live. */

import { effect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Player } from "../replay/player";
import { LowerPanel } from "../review/lower-panel";
import { EventLog } from "./event-log";
import { Field } from "./field";
import { Inspector } from "./inspector";
import { useKeys } from "./keys";
import { PlaybackControls } from "./playback-controls";
import type { SessionProps } from "./session";

/** A longer gap between frames, as in a hidden tab, counts as only this long. */
const MAX_FRAME_SECONDS = 1;

/** Advances the player on every animation frame while it plays. Returns a function to stop. */
function runClock(player: Player): (() => void) | undefined {
  if (!player.playing.value) return;
  let last = performance.now();
  let request = requestAnimationFrame(function onFrame() {
    const now = performance.now();
    request = requestAnimationFrame(onFrame);
    player.advance(Math.min((now - last) / 1000, MAX_FRAME_SECONDS));
    last = now;
  });
  return () => cancelAnimationFrame(request);
}

/** A whole battle's page. Its child is the page's header, or the bar for a person's orders. */
export function BattleView({ session, children }: SessionProps & { children: ComponentChildren }) {
  useKeys(session);
  useEffect(() => effect(() => runClock(session.player)), [session]);
  return (
    <div class="battle">
      {children}
      <Field session={session} />
      <PlaybackControls session={session} />
      <LowerPanel session={session} />
      <aside class="sidebar">
        <Inspector session={session} />
        <EventLog session={session} />
      </aside>
    </div>
  );
}
