"""Hexagonal maps from the Tiled editor, in its XML and JSON formats."""

from vbattle_engine.maps.tiled.files import is_tiled
from vbattle_engine.maps.tiled.reader import builder_from_tiled

__all__ = ["builder_from_tiled", "is_tiled"]
