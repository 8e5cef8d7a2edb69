/** A battle on the screen, whether it is recorded or still being fought. */

import { effect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Player } from "../replay/player";
import { LowerPanel } from "../review/lower-panel";
import { EventLog } from "./event-log";
import { Field } from "./field";
import { Inspector } from "./inspector";
import { useKeys } from "./keys";
import type { SessionProps } from "./session";
import { Transport } from "./transport";

/** After a longer gap between frames, such as in a hidden tab, play goes on where it was. */
const LONGEST_FRAME_SECONDS = 1;

function runClock(player: Player): (() => void) | undefined {
  if (!player.playing.value) return;
  let last = performance.now();
  let request = requestAnimationFrame(function onFrame() {
    const now = performance.now();
    request = requestAnimationFrame(onFrame);
    player.advance(Math.min((now - last) / 1000, LONGEST_FRAME_SECONDS));
    last = now;
  });
  return () => cancelAnimationFrame(request);
}

/** Its child is the masthead, or the bar for a person's orders. */
export function BattleView({ session, children }: SessionProps & { children: ComponentChildren }) {
  useKeys(session);
  useEffect(() => effect(() => runClock(session.player)), [session]);
  return (
    <div class="battle">
      {children}
      <Field session={session} />
      <Transport session={session} />
      <LowerPanel session={session} />
      <aside class="side">
        <Inspector session={session} />
        <EventLog session={session} />
      </aside>
    </div>
  );
}
