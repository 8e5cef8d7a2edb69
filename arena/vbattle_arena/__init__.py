"""Many battles: tournaments, the loading of minds, and workers."""
