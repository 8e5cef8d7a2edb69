/** The appearance of each terrain. */

import type { Terrain } from "../generated/schemas";
import type { SceneryKind } from "./scenery";

/** How the cells of one terrain are drawn. */
export interface TerrainStyle {
  colour: string;
  scenery?: SceneryKind;
  /** The fraction of cells that have the scenery. */
  density?: number;
  /** How far its surface lies below its height. */
  sunk?: number;
  /** Whether the scenery lines up with its neighbours. Otherwise its rotation is random. */
  built?: true;
}

const STYLES = {
  plain: { colour: "#76995a", scenery: "grass", density: 0.15 },
  road: { colour: "#c4ab7c", sunk: 0.03 },
  forest: { colour: "#4f7d47", scenery: "pines" },
  thicket: { colour: "#66874a", scenery: "bushes" },
  hill: { colour: "#a5ad62", scenery: "grass", density: 0.5 },
  mountain: { colour: "#9a958a", scenery: "crags" },
  swamp: { colour: "#5d7350", scenery: "reeds", sunk: 0.1 },
  ford: { colour: "#6fb0c4", scenery: "stones", sunk: 0.16 },
  water: { colour: "#3b84b8", scenery: "ripples", density: 0.5, sunk: 0.26 },
  bridge: { colour: "#3b84b8", scenery: "planks", built: true },
  wall: { colour: "#8e8a80", scenery: "wall", built: true },
  rock: { colour: "#87887f", scenery: "boulders" },
  door: { colour: "#a39a86", scenery: "door", built: true },
  doorway: { colour: "#a39a86", scenery: "doorway", built: true },
  rubble: { colour: "#8f887a", scenery: "stones" },
  fire: { colour: "#5a3528", scenery: "flames" },
} satisfies Record<string, TerrainStyle>;

/** Chooses a style by the terrain's name if that is a standard one, or else by its properties. */
export function terrainStyle(name: string, terrain: Terrain): TerrainStyle {
  if (name === "mountain" && terrain.blocks_movement)
    return { ...STYLES.mountain, scenery: "peak" };
  if (Object.hasOwn(STYLES, name)) return STYLES[name as keyof typeof STYLES];
  if (terrain.opens_to) return STYLES.door;
  if (terrain.breaches_to) return STYLES.wall;
  if (terrain.blocks_movement) return terrain.blocks_sight ? STYLES.rock : STYLES.water;
  if (terrain.hazard) return STYLES.fire;
  if (terrain.blocks_sight) return STYLES.forest;
  if (terrain.height > 0) return terrain.height > 1 ? STYLES.mountain : STYLES.hill;
  if (terrain.cover > 0) return STYLES.thicket;
  if (terrain.mobility > 1) return STYLES.swamp;
  return terrain.mobility < 1 ? STYLES.road : STYLES.plain;
}
