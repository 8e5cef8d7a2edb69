"""The terrains that every map has, unless it changes them."""

from collections.abc import Mapping

from vbattle_schemas.files.hexmap import Hazard, Terrain

STANDARD_TERRAINS = {
    "plain": Terrain(),
    "road": Terrain(mobility=0.75, exhaustion=0.75),
    "forest": Terrain(mobility=1.5, cover=0.3, blocks_sight=True),
    "hill": Terrain(mobility=1.5, height=1),
    "mountain": Terrain(height=3, blocks_movement=True),
    "swamp": Terrain(mobility=2.5, penalty=0.2, exhaustion=2),
    "ford": Terrain(mobility=2, penalty=0.15, exhaustion=1.5),
    "water": Terrain(blocks_movement=True),
    "bridge": Terrain(),
    "wall": Terrain(blocks_movement=True, blocks_sight=True, breaches_to="rubble"),
    "rock": Terrain(blocks_movement=True, blocks_sight=True),
    "door": Terrain(
        blocks_movement=True, blocks_sight=True, opens_to="doorway", breaches_to="rubble"
    ),
    "doorway": Terrain(cover=0.1),
    "rubble": Terrain(mobility=1.5, penalty=0.1, cover=0.2),
    "fire": Terrain(hazard=Hazard(hp=3)),
    "thicket": Terrain(mobility=2, penalty=0.1, cover=0.4, blocks_sight=True, only=["foot"]),
}


def merged_terrains(
    terrains: Mapping[str, Terrain], changes: Mapping[str, Terrain]
) -> dict[str, Terrain]:
    """Terrains with changes: a known one takes only the fields given, and any other is added."""
    result = dict(terrains)
    for name, change in changes.items():
        given = {field: getattr(change, field) for field in change.model_fields_set}
        result[name] = result.get(name, change).model_copy(update=given)
    return result


def is_free(terrain: Terrain) -> bool:
    """Whether anyone can stand here unharmed."""
    return not (terrain.blocks_movement or terrain.only or terrain.hazard)
