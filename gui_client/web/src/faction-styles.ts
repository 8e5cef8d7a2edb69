/** Each faction's colour and emblem. The emblem tells factions apart where colour cannot. */

/** A polygon about the origin, with a radius of about 1. */
export type Outline = readonly (readonly [x: number, y: number])[];

/** How one faction is drawn. */
export interface FactionStyle {
  colour: string;
  emblem: Outline;
}

export type StyleBySide = (side: number) => FactionStyle;
export type StyleByName = (faction: string) => FactionStyle;

const COLOURS = {
  red: "#f0524a",
  blue: "#3f95ff",
  gold: "#f5c033",
  purple: "#b47cff",
  green: "#2fd0a0",
  orange: "#ff9142",
  pink: "#ff86c2",
  white: "#e6e9ef",
};

function polygon(corners: number, radius: (corner: number) => number, rotation = 0): Outline {
  return Array.from({ length: corners }, (_, corner) => {
    const angle = (2 * Math.PI * (corner + rotation)) / corners;
    return [radius(corner) * Math.sin(angle), -radius(corner) * Math.cos(angle)];
  });
}

/** A disc, a diamond, a triangle, a star, a square and a four-pointed star. */
const EMBLEMS = [
  polygon(16, () => 0.85),
  polygon(4, () => 1.05),
  polygon(3, () => 1.1),
  polygon(10, (corner) => (corner % 2 ? 0.52 : 1.1)),
  polygon(4, () => 1.05, 0.5),
  polygon(8, (corner) => (corner % 2 ? 0.45 : 1.15)),
];

/**
 * Assigns a style to each faction, and returns a look-up by its index in `factions`.
 *
 * A faction that is named after a colour gets that colour. The others share those that are left.
 */
export function factionStyles(factions: readonly string[]): StyleBySide {
  const named = new Map(Object.entries(COLOURS));
  const unused = [...named].filter(([name]) => !factions.includes(name));
  const unnamed = factions.filter((faction) => !named.has(faction));
  const styles = factions.map((faction, index) => ({
    colour: named.get(faction) ?? unused[unnamed.indexOf(faction) % unused.length]?.[1] ?? "#999",
    emblem: EMBLEMS[index % EMBLEMS.length] ?? [],
  }));
  return (side) => styles[side] ?? { colour: "#999", emblem: [] };
}

/** The styles of `factionStyles`, looked up by a faction's name. */
export function factionStylesByName(factions: readonly string[]): StyleByName {
  const styleOf = factionStyles(factions);
  return (faction) => styleOf(factions.indexOf(faction));
}
