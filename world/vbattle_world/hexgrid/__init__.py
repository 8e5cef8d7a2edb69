"""The map in arrays: its cells, terrain, lines of sight, occupants and routes."""
