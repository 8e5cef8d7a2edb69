/** Rings round the warriors and cells that a person may click as a target. */

import { ACCENT, NIGHT } from "../palette";
import type { Pen } from "../ui/pen";
import type { Camera } from "./camera";
import { above, type Ground, headHeight, type Offered, type Pieces } from "./frame";

export function drawOffered(
  pen: Pen,
  camera: Camera,
  ground: Ground,
  pieces: Pieces,
  { seats, cells }: Offered,
): void {
  const warriors = seats.flatMap((seat) => pieces.get(seat) ?? []);
  const rings = [
    ...warriors.map((piece) => ({ at: above(piece.position, headHeight(piece) / 2), size: 0.65 })),
    ...cells.map((cell) => ({ at: ground.surface(cell), size: 0.45 })),
  ];
  for (const { at, size } of rings) {
    const point = camera.project(at);
    if (!point) continue;
    const ring = new Path2D();
    ring.arc(point.x, point.y, Math.max(4, size * point.scale), 0, 2 * Math.PI);
    for (const [style, width] of [
      [`${NIGHT}90`, 5],
      [ACCENT, 2.5],
    ] as const) {
      pen.strokeStyle = style;
      pen.lineWidth = width;
      pen.stroke(ring);
    }
  }
}
