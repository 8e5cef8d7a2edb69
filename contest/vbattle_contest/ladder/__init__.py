"""The ladder: a continuous tournament among the entrants who are connected."""
