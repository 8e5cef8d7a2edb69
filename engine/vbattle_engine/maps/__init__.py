"""Where maps come from: typed text, Tiled files and generators."""

from vbattle_engine.maps.board import Board
from vbattle_engine.maps.generating import generator_names
from vbattle_engine.maps.sources import read_map
from vbattle_engine.maps.terrains import STANDARD_TERRAINS
from vbattle_engine.maps.text import write_text
from vbattle_engine.maps.walking import reachable

__all__ = ["STANDARD_TERRAINS", "Board", "generator_names", "reachable", "read_map", "write_text"]
