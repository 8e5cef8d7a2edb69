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

const NO_STYLE: FactionStyle = { colour: "#999", emblem: [] };
/** After this many factions, a colour and an emblem would come round together. */
const COMMON_PERIOD = 24;

/**
 * Assigns a style to each of a run's factions, and returns a look-up by name.
 *
 * A faction that is named after a colour gets that colour. The others share those that are left.
 */
export function factionStyles(factions: readonly string[]): StyleByName {
  const named = new Map(Object.entries(COLOURS));
  const unused = [...named].filter(([name]) => !factions.includes(name));
  let unnamed = 0;
  const styles = new Map(
    factions.map((faction, index) => {
      const colour = named.get(faction) ?? unused[unnamed++ % unused.length]?.[1];
      const emblem = EMBLEMS[(index + Math.floor(index / COMMON_PERIOD)) % EMBLEMS.length];
      return [faction, { colour: colour ?? NO_STYLE.colour, emblem: emblem ?? [] }];
    }),
  );
  return (faction) => styles.get(faction) ?? NO_STYLE;
}

/**
 * The styles of one battle's sides, as `factionStyles` gives them to the run's `factions`.
 *
 * If two sides would have one colour, the faction that is listed later takes a spare one.
 */
export function sideStyles(lineup: readonly string[], factions: readonly string[]): StyleBySide {
  const listed = [...new Set([...factions, ...lineup.toSorted()])];
  const styleOf = factionStyles(listed);
  const worn = lineup.map((faction) => styleOf(faction).colour);
  const spare = Object.values(COLOURS).filter((colour) => !worn.includes(colour));
  const styles = new Map<string, FactionStyle>();
  for (const faction of listed.filter((each) => lineup.includes(each))) {
    const { colour, emblem } = styleOf(faction);
    const isTaken = [...styles.values()].some((style) => style.colour === colour);
    styles.set(faction, { colour: (isTaken && spare.shift()) || colour, emblem });
  }
  const bySide = lineup.map((faction) => styles.get(faction));
  return (side) => bySide[side] ?? NO_STYLE;
}
