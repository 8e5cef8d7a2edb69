/** The picture of a battle. It is drawn when something changes, never in a constant loop. */

import { DirectionalLight, HemisphereLight, Scene, Sphere, Vector3, WebGLRenderer } from "three";
import type { Heraldry } from "../heraldry";
import { type Cell, Grid } from "../replay/hex";
import type { Recording } from "../replay/recording";
import { present } from "../replay/state";
import { sees } from "../replay/viewpoint";
import { freshPen } from "../ui/pen";
import { Arrows } from "./arrows";
import { Battlefield } from "./battlefield";
import { Camera } from "./camera";
import { Effects } from "./effects";
import { figureFor } from "./figures";
import { above, type Frame, type Ground, headHeight, type Piece } from "./frame";
import { Labels } from "./labels";
import { drawOffered } from "./offers";
import { Stage } from "./stage";
import { Troops } from "./troops";

/** In ticks. On a map the dead then leave, so that they hide nobody. */
const BODIES_LIE_FOR = 40;

export interface Pick {
  seat: number | null;
  cell: Cell | null;
}

export class BattleScene {
  readonly camera: Camera;
  private readonly renderer: WebGLRenderer;
  private readonly world = new Scene();
  private readonly ground: Ground;
  private readonly troops: Troops;
  private readonly effects: Effects;
  private readonly labels: Labels;
  private readonly arrows: Arrows;
  private readonly figures;
  private readonly resizes = new ResizeObserver(() => this.resize());
  private pieces = new Map<number, Piece>();
  private tracked: number | null = null;
  private request = 0;

  /** `overlay` lies over `canvas`, for bars and text. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly overlay: HTMLCanvasElement,
    private readonly recording: Recording,
    heraldry: Heraldry,
    private readonly currentFrame: () => Frame,
  ) {
    const { setup } = recording;
    this.renderer = new WebGLRenderer({ canvas, alpha: true });
    this.renderer.shadowMap.enabled = true;
    this.ground = setup.map
      ? new Battlefield(recording, new Grid(setup.map), heraldry)
      : new Stage(setup, heraldry);
    this.figures = new Map(
      setup.profiles.map((profile) => [profile, figureFor(profile, !!setup.map)]),
    );
    this.camera = new Camera(this.ground, overlay, () => this.redraw());
    this.troops = new Troops(heraldry);
    this.effects = new Effects(this.ground, heraldry);
    this.labels = new Labels(this.camera, this.ground, heraldry);
    this.arrows = new Arrows(recording, this.camera, this.ground, heraldry);
    this.world.add(this.ground, this.troops, this.effects);
    this.light();
    this.resize();
    this.resizes.observe(overlay);
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
    document.fonts.ready.then(() => this.redraw());
  }

  redraw(): void {
    this.request ||= requestAnimationFrame(() => {
      this.request = 0;
      this.draw(this.currentFrame());
    });
  }

  /** What lies under a point of the picture. */
  pick(x: number, y: number): Pick {
    let nearest = { seat: null as number | null, gap: 1 };
    for (const [seat, piece] of this.pieces) {
      const at = this.camera.project(above(piece.position, headHeight(piece) / 2));
      if (!at || piece.fighter.death) continue;
      const gap = Math.hypot(at.x - x, at.y - y) / Math.max(8, at.scale * 0.9);
      if (gap < nearest.gap) nearest = { seat, gap };
    }
    return { seat: nearest.seat, cell: this.ground.cellUnder(this.camera.rayThrough(x, y)) };
  }

  dispose(): void {
    cancelAnimationFrame(this.request);
    this.resizes.disconnect();
    this.camera.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private draw(frame: Frame): void {
    this.ground.update(frame);
    this.pieces = this.setOut(frame);
    const chosen = this.pieces.get(frame.selected ?? -1);
    if (chosen) this.camera.track(above(chosen.position, 0.8), frame.selected !== this.tracked);
    this.tracked = frame.selected;
    this.troops.update(this.pieces, frame.time);
    this.effects.update(this.pieces, frame);
    this.renderer.render(this.world, this.camera.lens);

    const pen = freshPen(this.overlay);
    if (this.recording.setup.map) this.arrows.draw(pen, this.pieces, frame);
    if (frame.offered) drawOffered(pen, this.camera, this.ground, this.pieces, frame.offered);
    this.labels.draw(pen, this.pieces, frame);
    this.arrows.drawLabels(pen);
    this.canvas.dataset.drawCalls = String(this.renderer.info.render.calls);
    this.canvas.dataset.time = String(frame.time);
  }

  private setOut(frame: Frame): Map<number, Piece> {
    const pieces = new Map<number, Piece>();
    for (const fighter of present(frame.state)) {
      const figure = this.figures.get(fighter.profile);
      const isGone =
        fighter.cell && fighter.death && frame.time > fighter.death.tick + BODIES_LIE_FOR;
      if (!figure || isGone || !sees(frame.viewpoint, fighter)) continue;
      pieces.set(fighter.seat, { fighter, figure, ...this.ground.footing(fighter, frame) });
    }
    return pieces;
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.overlay;
    if (width === 0 || height === 0) return;
    this.renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.camera.resize(width, height);
    this.redraw();
  }

  private light(): void {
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
    this.world.add(sun, sun.target, new HemisphereLight("#cfe0ff", "#a08d7c", 1.7));
  }
}
