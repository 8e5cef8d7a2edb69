"""A setup and a map, as a remote mind may know them."""

from vbattle_broker.protocol.codec import Data
from vbattle_schemas.battle import Setup
from vbattle_schemas.files.hexmap import HexMap

_PRIVATE = {"seats": ("at", "mind", "reaction", "reward"), "units": ("mind", "reaction")}


def known_setup(setup: Setup, side: int) -> Data:
    """A setup as one side may know it, without its map or the changes in store for it."""
    known = setup.model_dump(mode="json", exclude={"map", "changes"})
    for kind, keys in _PRIVATE.items():
        for actor in known[kind]:
            if actor["side"] != side:
                for key in keys:
                    del actor[key]
    for unit in known["units"]:
        if unit["side"] != side and unit["parent"] is not None:
            del unit["zone"]
    for index, other in enumerate(known["sides"]):
        if index != side:
            del other["shop"]
    return known


def known_map(hexmap: HexMap) -> Data:
    return hexmap.model_dump(mode="json", exclude={"notices"}) | {"legend": list(hexmap.terrains)}
