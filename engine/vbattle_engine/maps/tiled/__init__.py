"""Hexagonal maps from the Tiled editor, in its XML and JSON formats."""
