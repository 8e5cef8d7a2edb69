/** Says what is under the pointer. */

import type { Signal } from "@preact/signals";
import type { Terrain } from "../generated/schemas";
import { cellKey, Grid } from "../replay/hex";
import { cellName } from "../replay/narrator";
import { knownTerrain } from "../replay/viewpoint";
import type { Pick } from "../scene/scene";
import { counted, percent } from "../words";
import type { SessionProps } from "./session";

function traits(terrain: Terrain): string[] {
  return [
    terrain.height !== 0 && `height ${terrain.height}`,
    terrain.cover > 0 && `cover ${percent(terrain.cover)}`,
    terrain.penalty > 0 && `penalty ${percent(terrain.penalty)}`,
    terrain.mobility !== 1 && `move time ×${terrain.mobility}`,
    terrain.exhaustion !== 1 && `EP cost ×${terrain.exhaustion}`,
    terrain.blocks_movement && "impassable",
    terrain.blocks_sight && "blocks sight",
    terrain.hazard && `−${terrain.hazard.hp} HP every ${counted(terrain.hazard.every, "tick")}`,
    terrain.only.length > 0 && `only ${terrain.only.join(", ")}`,
  ].filter((trait) => typeof trait === "string");
}

export function Pointed({ session, pointed }: SessionProps & { pointed: Signal<Pick | null> }) {
  const { player, recording, narrator } = session;
  const { seat = null, cell = null } = pointed.value ?? {};
  const parts = seat === null ? [] : [narrator.value.name(seat)];
  if (cell && recording.setup.map) {
    const { map } = recording.setup;
    const change = knownTerrain(player.moment.value.state, player.viewpoint.value).get(
      cellKey(cell),
    );
    const entry = Object.entries(map.terrains)[change?.terrain ?? new Grid(map).terrainAt(cell)];
    if (entry) parts.push(`${entry[0]} ${cellName(cell)}`, ...traits(entry[1]));
  }
  return parts.length > 0 ? <p class="pointed">{parts.join(" · ")}</p> : null;
}
