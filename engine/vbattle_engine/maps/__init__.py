"""The sources of maps: typed text, Tiled files and generators."""

from vbattle_engine.maps.generators.board import MapBoard
from vbattle_engine.maps.generators.registry import generator_names
from vbattle_engine.maps.loader import read_map
from vbattle_engine.maps.reachability import reachable
from vbattle_engine.maps.terrains import STANDARD_TERRAINS
from vbattle_engine.maps.text import write_text

__all__ = [
    "STANDARD_TERRAINS",
    "MapBoard",
    "generator_names",
    "reachable",
    "read_map",
    "write_text",
]
