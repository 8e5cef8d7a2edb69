/** The caption that names the warrior and the terrain under the pointer. */

import type { Signal } from "@preact/signals";
import { percent, plural } from "../format";
import type { Terrain } from "../generated/schemas";
import { cellName } from "../replay/event-formatter";
import { cellKey, Grid } from "../replay/hex";
import { knownTerrain } from "../replay/viewpoint";
import type { PickResult } from "../scene/scene";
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
    terrain.hazard && `−${terrain.hazard.hp} HP every ${plural(terrain.hazard.every, "tick")}`,
    terrain.only.length > 0 && `only ${terrain.only.join(", ")}`,
  ].filter((trait) => typeof trait === "string");
}

type Props = SessionProps & { hovered: Signal<PickResult | null> };

export function HoverInfo({ session, hovered }: Props) {
  const { player, recording, formatter } = session;
  const { seat = null, cell = null } = hovered.value ?? {};
  const parts = seat === null ? [] : [formatter.value.name(seat)];
  if (cell && recording.setup.map) {
    const { map } = recording.setup;
    const changes = knownTerrain(player.moment.value.state, player.viewpoint.value);
    const change = changes.get(cellKey(cell));
    const entry = Object.entries(map.terrains)[change?.terrain ?? new Grid(map).terrainAt(cell)];
    if (entry) parts.push(`${entry[0]} ${cellName(cell)}`, ...traits(entry[1]));
    for (const [name, cells] of Object.entries(map.places)) {
      if (cells.some((other) => cellKey(other) === cellKey(cell))) parts.push(`in ${name}`);
    }
  }
  return parts.length > 0 ? <p class="hover-info">{parts.join(" · ")}</p> : null;
}
