/** The query of a link to a moment: the time, selected warrior, viewpoint and camera. */

import { CAMERA_MODES } from "../scene/camera";
import type { Session } from "./session";

/** Encodes the session's current moment, leaving out whatever is at its default. */
export function momentQuery({ player, recording, camera }: Session): URLSearchParams {
  const time = player.time.value;
  const { count } = player.moment.value;
  const parts = {
    t: Math.floor(time * 100) / 100,
    event: count === recording.countAt(time) ? null : count - 1,
    warrior: player.selected.value,
    side: player.viewpoint.value,
    camera: camera.value === "orbit" ? null : camera.value,
  };
  const given = Object.entries(parts).filter(([, value]) => value !== null);
  return new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
}

/**
 * Moves the session to a query's moment, ignoring bad values.
 *
 * A query with no time starts playback, unless the user prefers reduced motion.
 */
export function goToMoment({ player, recording, camera }: Session, query: URLSearchParams): void {
  const indexOf = (key: string, { length }: { length: number }) => {
    const index = Number.parseInt(query.get(key) ?? "", 10);
    return index >= 0 && index < length ? index : null;
  };
  const event = indexOf("event", recording.events);
  if (event === null) player.seek(Number(query.get("t")) || 0);
  else player.showEvent(event);
  player.selected.value = indexOf("warrior", recording.setup.seats);
  player.viewpoint.value = indexOf("side", recording.setup.sides);
  camera.value = CAMERA_MODES.find((mode) => mode === query.get("camera")) ?? "orbit";
  const likesMotion = !matchMedia("(prefers-reduced-motion)").matches;
  player.playing.value = likesMotion && !query.has("t") && event === null;
}
