"""Shows a running tournament to viewers, and lets them pace it and play in it."""
