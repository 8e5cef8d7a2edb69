/** The ground of a battle without a map: a small arena, seen from close by. */

import { Box3, Color, Group, Vector3 } from "three";
import type { Setup } from "../generated/schemas";
import type { Heraldry } from "../heraldry";
import type { Fighter } from "../replay/state";
import { Batch } from "./batch";
import { type Footing, type Ground, headingTo } from "./frame";
import { GOLD, IRON, LINEN, WOOD } from "./gear";
import { box, drum, lump, merge, type Shape, scatter, TINT } from "./shapes";

const SPACING = 2.4;
/** As on a real stage, everyone is turned a little towards the audience. */
const CHEAT = 0.35;
const CENTRE = new Vector3();

const flagstone = (): Shape => drum(TINT, [0.56, 0.595, 0.3, 6], [0, -0.15, 0]);

const brazier = (): Shape =>
  merge(
    drum("#8d8a86", [0.2, 0.27, 0.16, 6], [0, 0.08, 0]),
    drum("#a5a19b", [0.13, 0.16, 0.85, 6], [0, 0.55, 0]),
    drum(IRON, [0.27, 0.13, 0.16, 6], [0, 1.05, 0]),
  );

const flame = (): Shape =>
  merge(
    drum(TINT, [0, 0.17, 0.46, 5], [0, 1.35, 0]),
    drum(TINT, [0, 0.1, 0.28, 4], [0.12, 1.27, 0]),
  );

const banner = (): Shape =>
  merge(
    drum(WOOD, [0.03, 0.04, 2.2, 5], [0, 1.1, 0]),
    lump(GOLD, [0.06, 0.09, 0.06], [0, 2.25, 0]),
    box(WOOD, [0.8, 0.04, 0.04], [0, 2.05, 0.04]),
    box(TINT, [0.66, 0.9, 0.02], [0, 1.6, 0.06]),
    box(TINT, [0.467, 0.467, 0.02], [0, 1.15, 0.058], [0, 0, Math.PI / 4]),
    box(LINEN, [0.66, 0.07, 0.03], [0, 1.85, 0.07]),
  );

/** Each side stands in ranks that face the centre: the first on the left, the second on the right. */
function formUp({ seats, sides }: Setup): Vector3[] {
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

export class Stage extends Group implements Ground {
  readonly bounds: Box3;
  readonly tilt: number;
  readonly hasIdleCorners = false;
  private readonly spots: Vector3[];

  constructor(setup: Setup, heraldry: Heraldry) {
    super();
    this.spots = formUp(setup);
    this.tilt = setup.seats.length > 2 ? 0.95 : 1.3;
    this.bounds = new Box3().setFromPoints(this.spots).expandByVector(new Vector3(1.5, 0, 1.3));
    this.bounds.max.y = 2.9;
    const radius = this.spots.reduce((most, spot) => Math.max(most, spot.length()), 0) + 3.1;
    this.pave(radius);
    this.decorate(radius - 0.6, (n) => heraldry(n % setup.sides.length).colour);
  }

  update(): void {}

  footing({ seat, doing, dealt }: Fighter): Footing {
    const position = this.spots[seat] ?? CENTRE;
    const target = [doing?.target, dealt?.attack.target].find((n = -1) => n >= 0 && n !== seat);
    const heading = headingTo(position, this.spots[target ?? -1] ?? CENTRE);
    return { position, heading: heading - CHEAT * Math.sin(heading) };
  }

  surface(): Vector3 {
    return CENTRE.clone();
  }

  cellUnder(): null {
    return null;
  }

  private pave(radius: number): void {
    const stones = new Batch(flagstone());
    const reach = Math.ceil(radius * 1.2);
    for (let row = -reach; row <= reach; row++) {
      for (let column = -reach; column <= reach; column++) {
        const at = new Vector3((column + (row & 1) / 2) * 1.04, 0, row * 0.9);
        const share = at.length() / radius;
        if (share > 1.08) continue;
        const colour = new Color(share < 0.66 ? "#c2aa80" : "#7c8088");
        stones.stand(at, colour.multiplyScalar(0.85 + 0.25 * scatter(column, row) - 0.25 * share));
      }
    }
    this.add(stones);
  }

  private decorate(radius: number, colourOf: (side: number) => string): void {
    const [braziers, flames, banners] = [
      new Batch(brazier()),
      Batch.unlit(flame()),
      new Batch(banner()),
    ];
    const behind = (angle: number) =>
      new Vector3().setFromCylindricalCoords(radius, Math.PI - angle, 0);
    for (const angle of [-1.35, 1.35]) {
      braziers.stand(behind(angle));
      flames.stand(behind(angle), new Color("#ffb347"), angle * 5);
    }
    for (const [side, angle] of [-0.9, 0.9].entries()) {
      banners.stand(behind(angle), new Color(colourOf(side)), -angle / 3, 1.2);
    }
    this.add(braziers, flames, banners);
  }
}
