/** How each terrain looks: by its name where that is a familiar one, or else by what it does. */

import type { Terrain } from "../generated/schemas";
import type { Prop } from "./props";

export interface Look {
  colour: string;
  prop?: Prop;
  /** The share of cells that have the prop. */
  density?: number;
  /** How far its surface lies below its height. */
  sunk?: number;
  /** A built thing lines up with its neighbours. A grown one faces any way. */
  built?: true;
}

const LOOKS = {
  plain: { colour: "#76995a", prop: "grass", density: 0.15 },
  road: { colour: "#c4ab7c", sunk: 0.03 },
  forest: { colour: "#4f7d47", prop: "pines" },
  thicket: { colour: "#66874a", prop: "bushes" },
  hill: { colour: "#a5ad62", prop: "grass", density: 0.5 },
  mountain: { colour: "#9a958a", prop: "crags" },
  swamp: { colour: "#5d7350", prop: "reeds", sunk: 0.1 },
  ford: { colour: "#6fb0c4", prop: "stones", sunk: 0.16 },
  water: { colour: "#3b84b8", prop: "ripples", density: 0.5, sunk: 0.26 },
  bridge: { colour: "#3b84b8", prop: "planks", built: true },
  wall: { colour: "#8e8a80", prop: "wall", built: true },
  rock: { colour: "#87887f", prop: "boulders" },
  door: { colour: "#a39a86", prop: "door", built: true },
  doorway: { colour: "#a39a86", prop: "doorway", built: true },
  rubble: { colour: "#8f887a", prop: "stones" },
  fire: { colour: "#5a3528", prop: "flames" },
} satisfies Record<string, Look>;

export function lookOf(name: string, terrain: Terrain): Look {
  if (name === "mountain" && terrain.blocks_movement) return { ...LOOKS.mountain, prop: "peak" };
  if (Object.hasOwn(LOOKS, name)) return LOOKS[name as keyof typeof LOOKS];
  if (terrain.opens_to) return LOOKS.door;
  if (terrain.breaches_to) return LOOKS.wall;
  if (terrain.blocks_movement) return terrain.blocks_sight ? LOOKS.rock : LOOKS.water;
  if (terrain.hazard) return LOOKS.fire;
  if (terrain.blocks_sight) return LOOKS.forest;
  if (terrain.height > 0) return terrain.height > 1 ? LOOKS.mountain : LOOKS.hill;
  if (terrain.cover > 0) return LOOKS.thicket;
  if (terrain.mobility > 1) return LOOKS.swamp;
  return terrain.mobility < 1 ? LOOKS.road : LOOKS.plain;
}
