/** The current scheme's colours, read from styles/base.css, for a canvas that is part of a panel. */

import { computed, signal } from "@preact/signals";

const NAMES = ["panel", "text", "faint", "line", "accent", "highlight", "damage"] as const;

const light = matchMedia("(prefers-color-scheme: light)");
const isLight = signal(light.matches);
light.onchange = () => {
  isLight.value = light.matches;
};

export const pageColours = computed(() => {
  isLight.value;
  const style = getComputedStyle(document.documentElement);
  const entries = NAMES.map((name) => [name, style.getPropertyValue(`--${name}`)]);
  return Object.fromEntries(entries) as Record<(typeof NAMES)[number], string>;
});
