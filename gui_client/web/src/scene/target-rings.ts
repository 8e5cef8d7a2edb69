/** The rings around the warriors and cells that a person may click as a target. */

import { ACCENT, BACKGROUND } from "../palette";
import type { Context2D } from "../ui/canvas";
import type { Camera } from "./camera";
import { type Avatars, above, type Ground, headHeight, type Targets } from "./frame";

export function drawTargetRings(
  ctx: Context2D,
  camera: Camera,
  ground: Ground,
  avatars: Avatars,
  figures: Avatars,
  { seats, cells }: Targets,
): void {
  const warriors = seats.flatMap((seat) => avatars.get(seat) ?? []);
  const rings = [
    ...warriors.map((avatar) => ({
      at: above(avatar.position, figures.has(avatar.warrior.seat) ? headHeight(avatar) / 2 : 0),
      size: figures.has(avatar.warrior.seat) ? 0.65 : 1,
    })),
    ...cells.map((cell) => ({ at: ground.surface(cell), size: 0.45 })),
  ];
  for (const { at, size } of rings) {
    const point = camera.project(at);
    if (!point) continue;
    const ring = new Path2D();
    ring.arc(point.x, point.y, Math.max(4, size * point.scale), 0, 2 * Math.PI);
    Object.assign(ctx, { strokeStyle: `${BACKGROUND}90`, lineWidth: 5 }).stroke(ring);
    Object.assign(ctx, { strokeStyle: ACCENT, lineWidth: 2.5 }).stroke(ring);
  }
}
