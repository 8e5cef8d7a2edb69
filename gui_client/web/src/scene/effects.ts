/** Things that come and go around the warriors: arrows, sparks, shields, stars and ghosts. */

import {
  Color,
  CylinderGeometry,
  Group,
  Matrix4,
  OctahedronGeometry,
  RingGeometry,
  Vector3,
} from "three";
import { codes } from "../generated/events";
import type { Heraldry } from "../heraldry";
import { ACCENT, ACTIVITY_COLOURS, HEALTH } from "../palette";
import { actionOf, activityOf, isMissile } from "../replay/profile";
import { ghosts } from "../replay/viewpoint";
import { Batch } from "./batch";
import {
  above,
  FIGURE_SIZE,
  type Frame,
  type Ground,
  headHeight,
  type Piece,
  type Pieces,
} from "./frame";
import { crestedHelm, trunk } from "./gear";
import { AFTERMATH } from "./pose";
import { box, merge, scatter, TINT } from "./shapes";

const UP = new Vector3(0, 1, 0);
const CHEST = 0.65 * FIGURE_SIZE;
const SPARK = new Color("#ffd9a0");
const SHIELD = new Color(ACTIVITY_COLOURS.defend);
const STAR = new Color(ACTIVITY_COLOURS.stunned);
const BOOST = new Color(ACTIVITY_COLOURS.other);
const CURE = new Color(HEALTH);
const CHOSEN = new Color(ACCENT);

export class Effects extends Group {
  private readonly sparks = Batch.unlit(new OctahedronGeometry(1));
  private readonly rings = Batch.unlit(new RingGeometry(0.92, 1, 40).rotateX(-Math.PI / 2));
  private readonly ghosts = Batch.unlit(merge(trunk(), crestedHelm()), 0.3);
  private readonly arrows = Batch.unlit(
    merge(box(TINT, [0.035, 0.035, 0.8], [0, 0, 0]), box(TINT, [0.12, 0.02, 0.16], [0, 0, 0.35])),
  );
  private readonly shields = Batch.unlit(
    new CylinderGeometry(0.75, 0.8, 1.25, 8, 1, true, -0.9, 1.8).translate(0, 0.9, 0.1),
    0.3,
  );
  private readonly batches = [this.sparks, this.rings, this.ghosts, this.arrows, this.shields];

  constructor(
    private readonly ground: Ground,
    private readonly heraldry: Heraldry,
  ) {
    super();
    this.add(...this.batches);
  }

  update(pieces: Pieces, { time, state, viewpoint, selected }: Frame): void {
    for (const batch of this.batches) batch.empty();
    for (const piece of pieces.values()) {
      const { fighter, position } = piece;
      if (fighter.seat === selected) this.rings.stand(above(position, 0.07), CHOSEN, 0, 0.84);
      this.impact(piece, time);
      if (fighter.death) continue;
      if (fighter.boostedUntil > time) this.rings.stand(above(position, 0.3), BOOST, 0, 0.5);
      if (fighter.stun) this.stars(piece, time);
      if (fighter.healed) this.burst(position, CURE, (time - fighter.healed.tick) / AFTERMATH);
      if (fighter.doing && activityOf(fighter.profile, fighter.doing.verb) === "defend") {
        this.shields.stand(position, SHIELD, piece.heading);
      }
      this.arrow(piece, pieces, time);
    }
    for (const { cell, fighter } of ghosts(state, viewpoint)) {
      const colour = new Color(this.heraldry(fighter.side).colour);
      if (cell) this.ghosts.stand(above(this.ground.surface(cell), -0.3), colour, 0, FIGURE_SIZE);
    }
  }

  private impact({ fighter, position }: Piece, time: number): void {
    const attack = fighter.taken?.attack;
    if (attack?.outcome !== codes.HIT && attack?.outcome !== codes.BLOCKED) return;
    const colour = attack.outcome === codes.HIT ? SPARK : SHIELD;
    this.burst(position, colour, (time - attack.tick) / AFTERMATH);
  }

  private burst(from: Vector3, colour: Color, age: number): void {
    if (age >= 1) return;
    for (let spark = 0; spark < 9; spark++) {
      const offset = new Vector3().setFromSphericalCoords(
        (0.45 + 0.6 * age) * (0.7 + 0.5 * scatter(spark, 1)),
        0.4 + 1.4 * scatter(spark, 2),
        spark * 2.4,
      );
      this.sparks.stand(above(from, CHEST).add(offset), colour, spark, 0.06 * (1 - age));
    }
  }

  private stars(piece: Piece, time: number): void {
    for (const star of [0, 1, 2]) {
      const angle = time * 1.2 + (star * 2 * Math.PI) / 3;
      const offset = new Vector3().setFromCylindricalCoords(0.32, angle, headHeight(piece) - 0.1);
      this.sparks.stand(offset.add(piece.position), STAR, angle, 0.06);
    }
  }

  /** An arrow leaves late in the wind-up, so that it lands on the tick when the attack resolves. */
  private arrow({ fighter, position }: Piece, pieces: Pieces, time: number): void {
    const { doing } = fighter;
    const target = doing && pieces.get(doing.target);
    if (!target || !isMissile(actionOf(fighter.profile, doing.verb))) return;
    const flight = Math.min(2.5, 0.6 * (doing.due - doing.since));
    const share = 1 - (doing.due - time) / flight;
    if (share <= 0) return;
    const loft = 0.6 * position.distanceTo(target.position);
    const along = (part: number) =>
      above(position.clone().lerp(target.position, part), CHEST + loft * part * (1 - part));
    const at = along(share);
    this.arrows.put(new Matrix4().lookAt(at, along(share + 0.02), UP).setPosition(at), SPARK);
  }
}
