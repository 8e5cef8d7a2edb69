/** Each faction's colour and emblem. The emblem tells factions apart where colour cannot. */

export type Outline = readonly (readonly [x: number, y: number])[];

export interface Arms {
  colour: string;
  emblem: Outline;
}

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

function polygon(corners: number, radius: (corner: number) => number, turn = 0): Outline {
  return Array.from({ length: corners }, (_, corner) => {
    const angle = (2 * Math.PI * (corner + turn)) / corners;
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

/** A faction that is named after a colour wears it. The others take those that are left. */
export function armsFor(factions: readonly string[]): (index: number) => Arms {
  const named = new Map(Object.entries(COLOURS));
  const spare = [...named].filter(([name]) => !factions.includes(name));
  const unnamed = factions.filter((faction) => !named.has(faction));
  const arms = factions.map((faction, index) => ({
    colour: named.get(faction) ?? spare[unnamed.indexOf(faction) % spare.length]?.[1] ?? "#999",
    emblem: EMBLEMS[index % EMBLEMS.length] ?? [],
  }));
  return (index) => arms[index] ?? { colour: "#999", emblem: [] };
}

export type Heraldry = ReturnType<typeof armsFor>;
