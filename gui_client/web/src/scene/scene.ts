/** The three.js scene of a battle. */

import { DirectionalLight, HemisphereLight, Scene, Sphere, Vector3, WebGLRenderer } from "three";
import type { StyleBySide } from "../faction-styles";
import { type Cell, Grid } from "../replay/hex";
import type { Recording } from "../replay/recording";
import { enteredWarriors } from "../replay/state";
import { sees } from "../replay/viewpoint";
import { resetCanvas } from "../ui/canvas";
import { ArenaGround } from "./arena-ground";
import { Arrows } from "./arrows";
import { Camera } from "./camera";
import { Effects } from "./effects";
import { type Avatar, above, type Frame, type Ground, headHeight } from "./frame";
import { Labels } from "./labels";
import { MapGround } from "./map-ground";
import { drawTargetRings } from "./target-rings";
import { WarriorMeshes } from "./warrior-meshes";
import { modelFor } from "./warrior-models";

/** How long the dead stay on a map. They are then removed, so that they hide nobody. */
const CORPSE_TICKS = 40;

/** The living warrior and the cell under a point of the canvas. */
export interface PickResult {
  seat: number | null;
  cell: Cell | null;
}

/** The renderer of one battle. It draws on request, never in a constant loop. */
export class BattleScene {
  readonly camera: Camera;
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly ground: Ground;
  private readonly meshes: WarriorMeshes;
  private readonly effects: Effects;
  private readonly labels: Labels;
  private readonly arrows: Arrows;
  private readonly models;
  private readonly resizeObserver = new ResizeObserver(() => this.resize());
  private avatars = new Map<number, Avatar>();
  private tracked: number | null = null;
  private frameRequest = 0;

  /** `overlay` lies over `canvas`, for bars and text. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly overlay: HTMLCanvasElement,
    private readonly recording: Recording,
    styleOf: StyleBySide,
    private readonly currentFrame: () => Frame,
  ) {
    const { setup } = recording;
    this.renderer = new WebGLRenderer({ canvas, alpha: true });
    this.renderer.shadowMap.enabled = true;
    this.ground = setup.map
      ? new MapGround(recording, new Grid(setup.map), styleOf)
      : new ArenaGround(setup, styleOf);
    this.models = new Map(
      setup.profiles.map((profile) => [profile, modelFor(profile, !!setup.map)]),
    );
    this.camera = new Camera(this.ground, overlay, () => this.redraw());
    this.meshes = new WarriorMeshes(styleOf);
    this.effects = new Effects(this.ground, styleOf);
    this.labels = new Labels(this.camera, this.ground, styleOf);
    this.arrows = new Arrows(recording, this.camera, this.ground, styleOf);
    this.scene.add(this.ground, this.meshes, this.effects);
    this.addLights();
    this.resize();
    this.resizeObserver.observe(overlay);
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
    document.fonts.ready.then(() => this.redraw());
  }

  /** Schedules one draw for the next animation frame, however often it is called. */
  redraw(): void {
    this.frameRequest ||= requestAnimationFrame(() => {
      this.frameRequest = 0;
      this.draw(this.currentFrame());
    });
  }

  /** Finds what lies under a point of the canvas, given in CSS pixels. */
  pick(x: number, y: number): PickResult {
    let nearest = { seat: null as number | null, gap: 1 };
    for (const [seat, avatar] of this.avatars) {
      const at = this.camera.project(above(avatar.position, headHeight(avatar) / 2));
      if (!at || avatar.warrior.death) continue;
      const gap = Math.hypot(at.x - x, at.y - y) / Math.max(8, at.scale * 0.9);
      if (gap < nearest.gap) nearest = { seat, gap };
    }
    return { seat: nearest.seat, cell: this.ground.cellUnder(this.camera.rayThrough(x, y)) };
  }

  /** Releases the WebGL context and the listeners. */
  dispose(): void {
    cancelAnimationFrame(this.frameRequest);
    this.resizeObserver.disconnect();
    this.camera.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private draw(frame: Frame): void {
    this.ground.update(frame);
    this.avatars = this.placeAvatars(frame);
    const selected = this.avatars.get(frame.selected ?? -1);
    if (selected) this.camera.track(above(selected.position, 0.8), frame.selected !== this.tracked);
    this.tracked = frame.selected;
    this.meshes.update(this.avatars, frame.time);
    this.effects.update(this.avatars, frame);
    this.renderer.render(this.scene, this.camera.perspective);

    const ctx = resetCanvas(this.overlay);
    if (this.recording.setup.map) this.arrows.draw(ctx, this.avatars, frame);
    if (frame.targets) drawTargetRings(ctx, this.camera, this.ground, this.avatars, frame.targets);
    this.labels.draw(ctx, this.avatars, frame);
    this.arrows.drawLabels(ctx);
    this.canvas.dataset.drawCalls = String(this.renderer.info.render.calls);
    this.canvas.dataset.time = String(frame.time);
  }

  private placeAvatars(frame: Frame): Map<number, Avatar> {
    const avatars = new Map<number, Avatar>();
    for (const warrior of enteredWarriors(frame.state)) {
      const model = this.models.get(warrior.profile);
      const isGone =
        warrior.cell && warrior.death && frame.time > warrior.death.tick + CORPSE_TICKS;
      if (!model || isGone || !sees(frame.viewpoint, warrior)) continue;
      avatars.set(warrior.seat, { warrior, model, ...this.ground.placementOf(warrior, frame) });
    }
    return avatars;
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.overlay;
    if (width === 0 || height === 0) return;
    this.renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.camera.resize(width, height);
    this.redraw();
  }

  private addLights(): void {
    const { center, radius } = this.ground.bounds.getBoundingSphere(new Sphere());
    const reach = radius + 3;
    const sun = new DirectionalLight("#fff0d6", 2.3);
    sun.position.copy(center).addScaledVector(new Vector3(-0.45, 0.8, 0.6), 2 * reach);
    sun.target.position.copy(center);
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(2048);
    sun.shadow.normalBias = reach / 400;
    sun.shadow.radius = 2;
    Object.assign(sun.shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      far: 4 * reach,
    });
    this.scene.add(sun, sun.target, new HemisphereLight("#cfe0ff", "#a08d7c", 1.7));
  }
}
