/** The colours and font of the canvases. styles/base.css has the same ones for the page. */

import type { Activity } from "./replay/actions";

export const TEXT = "#e9edf4";
export const FAINT = "#8d98ab";
export const BACKGROUND = "#0e1219";
export const PANEL = "#141a24";
export const ACCENT = "#ffcf6b";
export const HEALTH = "#6fdc8c";
export const ENERGY = "#f2c14e";
export const DAMAGE = "#ff7a6b";
export const FONT = "Inter, system-ui, sans-serif";

export const ACTIVITY_COLOURS: Record<Activity, string> = {
  attack: "#f08a5d",
  defend: "#6cb8f0",
  other: "#c09af5",
  move: "#44526a",
  rest: "#62c79a",
  wait: "#323c4d",
  recovering: "#a58a86",
  stunned: "#f5d565",
};
