/** The component that holds the 3D scene, with the score above it and the view's controls. */

import { effect, type Signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Frame } from "../scene/frame";
import { BattleScene, type PickResult } from "../scene/scene";
import { HoverInfo } from "./hover-info";
import { KeyList } from "./keys";
import { Scoreboard } from "./scoreboard";
import type { Session, SessionProps } from "./session";
import { HeatLegend, ViewControls } from "./view-controls";

function frameOf({ player, targeting, camera, pose, heatCells, showsBars }: Session): Frame {
  return {
    ...player.moment.value,
    time: player.time.value,
    viewpoint: player.viewpoint.value,
    selected: player.selected.value,
    targets: targeting.value,
    camera: camera.value,
    pose: pose.value,
    heatCells: heatCells.value,
    showsBars: showsBars.value,
  };
}

/** Connects a scene to the session and the pointer. Returns a function that disposes of it. */
function connect(
  scene: BattleScene,
  overlay: HTMLElement,
  session: Session,
  hovered: Signal<PickResult | null>,
) {
  const stop = effect(() => {
    frameOf(session);
    scene.redraw();
  });
  overlay.onpointermove = ({ offsetX, offsetY }) => {
    hovered.value = scene.pick(offsetX, offsetY);
  };
  overlay.onpointerleave = () => {
    hovered.value = null;
  };
  overlay.onclick = ({ offsetX, offsetY }) => {
    if (scene.camera.wasDragged) return;
    const pick = scene.pick(offsetX, offsetY);
    if (session.targeting.value) session.targeting.value.onPick(pick);
    else session.select(pick.seat);
  };
  return () => {
    stop();
    scene.dispose();
  };
}

export function Field({ session }: SessionProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const overlay = useRef<HTMLCanvasElement>(null);
  const minimap = useRef<HTMLCanvasElement>(null);
  const hovered = useSignal<PickResult | null>(null);
  const [hasWebGL, setHasWebGL] = useState(true);

  useLayoutEffect(() => {
    if (!canvas.current || !overlay.current || !minimap.current) return;
    if (!canvas.current.getContext("webgl2")) return setHasWebGL(false);
    const canvases = {
      picture: canvas.current,
      overlay: overlay.current,
      minimap: minimap.current,
    };
    const scene = new BattleScene(canvases, {
      ...session,
      currentFrame: () => frameOf(session),
      onCameraMove: (pose) => {
        session.pose.value = pose;
      },
    });
    return connect(scene, overlay.current, session, hovered);
  }, [session, hovered]);

  // Where the whole map is in view, a minimap would only cover some of it.
  const isCloseUp = session.pose.value || ["auto", "follow"].includes(session.camera.value);
  return (
    <main class="stage">
      <Scoreboard session={session} />
      <div class="field">
        <canvas ref={canvas} />
        <canvas
          class={session.targeting.value ? "overlay aiming" : "overlay"}
          ref={overlay}
          role="img"
          aria-label="The battlefield"
        />
        <canvas
          class="minimap"
          ref={minimap}
          role="img"
          aria-label="Minimap"
          hidden={!(hasWebGL && session.recording.setup.map && isCloseUp)}
        />
        {!hasWebGL && (
          <p class="notice" role="alert">
            This browser has no WebGL 2, so the battlefield cannot be drawn. The timeline, the
            inspector and the log still work.
          </p>
        )}
        <HoverInfo session={session} hovered={hovered} />
        <HeatLegend session={session} />
      </div>
      <ViewControls session={session} />
      <KeyList session={session} />
    </main>
  );
}
