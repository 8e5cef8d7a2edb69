"""The live stream of a run, through which viewers watch it, pace it and play in it."""
