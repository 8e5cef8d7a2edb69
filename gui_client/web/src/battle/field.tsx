/** The component that holds the 3D scene, with the score and the view's controls over it. */

import { effect, type Signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Viewpoint } from "../replay/event";
import { CAMERA_MODES } from "../scene/camera";
import type { Frame } from "../scene/frame";
import { BattleScene, type PickResult } from "../scene/scene";
import { ButtonGroup, Select } from "../ui/widgets";
import { HoverInfo } from "./hover-info";
import { KeyList } from "./keys";
import { Result, Scoreboard } from "./scoreboard";
import type { Session, SessionProps } from "./session";

/** A pointer that moves further than this is dragging the camera, not clicking. */
const MAX_CLICK_PIXELS = 5;

function frameOf({ player, targeting }: Session): Frame {
  return {
    ...player.moment.value,
    time: player.time.value,
    viewpoint: player.viewpoint.value,
    selected: player.selected.value,
    targets: targeting.value,
  };
}

/** Connects a scene to the session and the pointer. Returns a function that disposes of it. */
function connect(
  scene: BattleScene,
  overlay: HTMLElement,
  session: Session,
  hovered: Signal<PickResult | null>,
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
    hovered.value = scene.pick(offsetX, offsetY);
  };
  overlay.onpointerleave = () => {
    hovered.value = null;
  };
  overlay.onclick = ({ x, y, offsetX, offsetY }) => {
    if (Math.hypot(x - pressed.x, y - pressed.y) > MAX_CLICK_PIXELS) return;
    const pick = scene.pick(offsetX, offsetY);
    if (session.targeting.value) session.targeting.value.onPick(pick);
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
  const hovered = useSignal<PickResult | null>(null);
  const [hasWebGL, setHasWebGL] = useState(true);

  useLayoutEffect(() => {
    if (!canvas.current || !overlay.current) return;
    if (!canvas.current.getContext("webgl2")) return setHasWebGL(false);
    const { recording, styleOf } = session;
    const scene = new BattleScene(canvas.current, overlay.current, recording, styleOf, () =>
      frameOf(session),
    );
    return connect(scene, overlay.current, session, hovered);
  }, [session, hovered]);

  return (
    <main class="field">
      <canvas ref={canvas} />
      <canvas
        class={session.targeting.value ? "overlay aiming" : "overlay"}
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
      <HoverInfo session={session} hovered={hovered} />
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
        <Select<Viewpoint>
          label="Point of view"
          value={player.viewpoint.value}
          options={[[null, "See everything"], ...viewpoints]}
          onChange={(side) => session.seeAs(side)}
        />
      )}
      <ButtonGroup
        options={CAMERA_MODES}
        value={camera.value}
        onChange={(mode) => session.setCamera(mode)}
      />
    </div>
  );
}
