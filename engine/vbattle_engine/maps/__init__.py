"""The sources of maps: typed text, Tiled files and generators."""
