/** The ground of a battle without a map. */

import { Box3, Color, Group, Vector3 } from "three";
import type { StyleBySide } from "../faction-styles";
import type { Setup } from "../generated/schemas";
import type { WarriorState } from "../replay/state";
import { Batch } from "./batch";
import { type Ground, headingTo, type Placement } from "./frame";
import { box, cylinder, ellipsoid, merge, noise, type Shape, TINT } from "./shapes";
import { GOLD, IRON, LINEN, WOOD } from "./warrior-parts";

const SPACING = 2.4;
/** Every warrior is turned a little towards the camera, by up to this many radians. */
const TURN_TO_CAMERA = 0.35;
const CENTRE = new Vector3();

const flagstone = (): Shape => cylinder(TINT, [0.56, 0.595, 0.3, 6], [0, -0.15, 0]);

const brazier = (): Shape =>
  merge(
    cylinder("#8d8a86", [0.2, 0.27, 0.16, 6], [0, 0.08, 0]),
    cylinder("#a5a19b", [0.13, 0.16, 0.85, 6], [0, 0.55, 0]),
    cylinder(IRON, [0.27, 0.13, 0.16, 6], [0, 1.05, 0]),
  );

const flame = (): Shape =>
  merge(
    cylinder(TINT, [0, 0.17, 0.46, 5], [0, 1.35, 0]),
    cylinder(TINT, [0, 0.1, 0.28, 4], [0.12, 1.27, 0]),
  );

const banner = (): Shape =>
  merge(
    cylinder(WOOD, [0.03, 0.04, 2.2, 5], [0, 1.1, 0]),
    ellipsoid(GOLD, [0.06, 0.09, 0.06], [0, 2.25, 0]),
    box(WOOD, [0.8, 0.04, 0.04], [0, 2.05, 0.04]),
    box(TINT, [0.66, 0.9, 0.02], [0, 1.6, 0.06]),
    box(TINT, [0.467, 0.467, 0.02], [0, 1.15, 0.058], [0, 0, Math.PI / 4]),
    box(LINEN, [0.66, 0.07, 0.03], [0, 1.85, 0.07]),
  );

/** Each seat's position. Sides stand in ranks that face the centre, the first on the left. */
function formation({ seats, sides }: Setup): Vector3[] {
  const sizes = sides.map((_, side) => seats.filter((seat) => seat.side === side).length);
  const files = Math.ceil(Math.sqrt(2 * Math.max(...sizes) - 1));
  const front = sides.length > 2 ? (files * SPACING) / 2 / Math.tan(Math.PI / sides.length) : 0;
  const placed = sides.map(() => 0);
  return seats.map(({ side }) => {
    const nth = placed[side] ?? 0;
    placed[side] = nth + 1;
    const rank = Math.floor(nth / files);
    const abreast = Math.min(files, (sizes[side] ?? 1) - rank * files);
    const position = new Vector3(
      -(front + 1.2 + rank * SPACING),
      0,
      ((nth % files) - (abreast - 1) / 2) * SPACING,
    );
    return position.applyAxisAngle(new Vector3(0, 1, 0), (2 * Math.PI * side) / sides.length);
  });
}

/** A small paved arena, seen from close by, in which the warriors keep fixed positions. */
export class ArenaGround extends Group implements Ground {
  readonly bounds: Box3;
  readonly tilt: number;
  readonly canTurn = false;
  private readonly positions: Vector3[];

  constructor(setup: Setup, styleOf: StyleBySide) {
    super();
    this.positions = formation(setup);
    this.tilt = setup.seats.length > 2 ? 0.95 : 1.3;
    this.bounds = new Box3().setFromPoints(this.positions).expandByVector(new Vector3(1.5, 0, 1.3));
    this.bounds.max.y = 2.9;
    const radius = this.positions.reduce((max, at) => Math.max(max, at.length()), 0) + 3.1;
    this.addFloor(radius);
    this.addDecorations(radius - 0.6, (n) => styleOf(n % setup.sides.length).colour);
  }

  update(): void {}

  placementOf({ seat, action, attackMade }: WarriorState): Placement {
    const position = this.positions[seat] ?? CENTRE;
    const targets = [action?.target, attackMade?.attack.target];
    const target = targets.find((other = -1) => other >= 0 && other !== seat);
    const heading = headingTo(position, this.positions[target ?? -1] ?? CENTRE);
    return { position, heading: heading - TURN_TO_CAMERA * Math.sin(heading) };
  }

  surface(): Vector3 {
    return CENTRE.clone();
  }

  cellUnder(): null {
    return null;
  }

  private addFloor(radius: number): void {
    const stones = new Batch(flagstone());
    const reach = Math.ceil(radius * 1.2);
    for (let row = -reach; row <= reach; row++) {
      for (let column = -reach; column <= reach; column++) {
        const at = new Vector3((column + (row & 1) / 2) * 1.04, 0, row * 0.9);
        const fraction = at.length() / radius;
        if (fraction > 1.08) continue;
        const colour = new Color(fraction < 0.66 ? "#c2aa80" : "#7c8088");
        const brightness = 0.85 + 0.25 * noise(column, row) - 0.25 * fraction;
        stones.addUpright(at, colour.multiplyScalar(brightness));
      }
    }
    this.add(stones);
  }

  private addDecorations(radius: number, colourOf: (side: number) => string): void {
    const braziers = new Batch(brazier());
    const flames = Batch.unlit(flame());
    const banners = new Batch(banner());
    const behind = (angle: number) =>
      new Vector3().setFromCylindricalCoords(radius, Math.PI - angle, 0);
    for (const angle of [-1.35, 1.35]) {
      braziers.addUpright(behind(angle));
      flames.addUpright(behind(angle), new Color("#ffb347"), angle * 5);
    }
    for (const [side, angle] of [-0.9, 0.9].entries()) {
      banners.addUpright(behind(angle), new Color(colourOf(side)), -angle / 3, 1.2);
    }
    this.add(braziers, flames, banners);
  }
}
