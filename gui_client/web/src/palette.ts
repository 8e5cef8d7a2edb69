/** The colours that canvases share with the style sheet. */

import type { Activity } from "./replay/profile";

export const INK = "#e9edf4";
export const FAINT = "#8d98ab";
export const NIGHT = "#0e1219";
export const PANEL = "#141a24";
export const ACCENT = "#ffcf6b";
export const HEALTH = "#6fdc8c";
export const ENERGY = "#f2c14e";
export const WOUND = "#ff7a6b";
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
