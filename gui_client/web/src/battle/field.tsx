/** The 3D picture, with the score and the view's controls over it. */

import { effect, type Signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Viewpoint } from "../replay/event";
import { CAMERA_MODES } from "../scene/camera";
import type { Frame } from "../scene/frame";
import { BattleScene, type Pick } from "../scene/scene";
import { Choice, Segments } from "../ui/widgets";
import { KeyList } from "./keys";
import { Pointed } from "./pointed";
import { Result, Scoreboard } from "./scoreboard";
import type { Session, SessionProps } from "./session";

/** A pointer that moves further than this, in pixels, is dragging the camera. */
const CLICK_SLACK = 5;

function frameOf({ player, offer }: Session): Frame {
  return {
    ...player.moment.value,
    time: player.time.value,
    viewpoint: player.viewpoint.value,
    selected: player.selected.value,
    offered: offer.value,
  };
}

/** Ties a scene to the session and the pointer. Returns what unties and disposes of it. */
function connect(
  scene: BattleScene,
  overlay: HTMLElement,
  session: Session,
  pointed: Signal<Pick | null>,
) {
  const effects = [
    effect(() => {
      frameOf(session);
      scene.redraw();
    }),
    effect(() => scene.camera.setMode(session.camera.value)),
  ];
  let pressed = { x: 0, y: 0 };
  overlay.onpointerdown = ({ x, y }) => {
    pressed = { x, y };
  };
  overlay.onpointermove = ({ offsetX, offsetY }) => {
    pointed.value = scene.pick(offsetX, offsetY);
  };
  overlay.onpointerleave = () => {
    pointed.value = null;
  };
  overlay.onclick = ({ x, y, offsetX, offsetY }) => {
    if (Math.hypot(x - pressed.x, y - pressed.y) > CLICK_SLACK) return;
    const pick = scene.pick(offsetX, offsetY);
    if (session.offer.value) session.offer.value.take(pick);
    else session.select(pick.seat);
  };
  return () => {
    for (const stop of effects) stop();
    scene.dispose();
  };
}

export function Field({ session }: SessionProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const overlay = useRef<HTMLCanvasElement>(null);
  const pointed = useSignal<Pick | null>(null);
  const [hasWebGL, setHasWebGL] = useState(true);

  useLayoutEffect(() => {
    if (!canvas.current || !overlay.current) return;
    if (!canvas.current.getContext("webgl2")) return setHasWebGL(false);
    const { recording, heraldry } = session;
    const scene = new BattleScene(canvas.current, overlay.current, recording, heraldry, () =>
      frameOf(session),
    );
    return connect(scene, overlay.current, session, pointed);
  }, [session, pointed]);

  return (
    <main class="field">
      <canvas class="picture" ref={canvas} />
      <canvas
        class={session.offer.value ? "overlay aiming" : "overlay"}
        ref={overlay}
        role="img"
        aria-label="The battlefield"
      />
      {!hasWebGL && (
        <p class="notice" role="alert">
          This browser has no WebGL 2, so the battlefield cannot be drawn. The timeline, the
          inspector and the log still work.
        </p>
      )}
      <Scoreboard session={session} />
      <Result session={session} />
      <Pointed session={session} pointed={pointed} />
      <ViewControls session={session} />
      <KeyList session={session} />
    </main>
  );
}

function ViewControls({ session }: SessionProps) {
  const { player, recording, camera } = session;
  const viewpoints = recording.setup.sides.map(
    ({ faction }, side) => [side, `See as ${faction}`] as const,
  );
  return (
    <div class="view-controls">
      {session.ownSide === null && (
        <Choice<Viewpoint>
          label="Point of view"
          value={player.viewpoint.value}
          options={[[null, "See everything"], ...viewpoints]}
          onChange={(side) => session.seeAs(side)}
        />
      )}
      <Segments
        options={CAMERA_MODES}
        value={camera.value}
        onChange={(mode) => session.setCamera(mode)}
      />
    </div>
  );
}
