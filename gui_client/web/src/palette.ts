/** The colours on the battlefield, which are the same in both schemes. The page's are in base.css. */

import type { Activity } from "./replay/actions";

export const TEXT = "#e9edf4";
export const BACKGROUND = "#0e1219";
export const ACCENT = "#ffcf6b";
export const HEALTH = "#6fdc8c";
export const ENERGY = "#f2c14e";
export const DAMAGE = "#ff7a6b";
/** From the least to the most. */
export const HEAT_RAMP = ["#fff3b0", "#fdc067", "#e8795a", "#a12c7f", "#3b0f70"];
export const FONT = "Inter, system-ui, sans-serif";

export const ACTIVITY_COLOURS: Record<Activity, string> = {
  attack: "#f08a5d",
  defend: "#6cb8f0",
  other: "#c09af5",
  rest: "#62c79a",
  recovering: "#a58a86",
  stunned: "#f5d565",
  move: "#7788a380",
  wait: "#7788a340",
};

/** A faction's colour as CSS, darkened if the light scheme needs it for a thin line or a symbol. */
export function ink(colour: string): string {
  return `oklch(from ${colour} min(l, var(--max-lightness)) c h)`;
}
