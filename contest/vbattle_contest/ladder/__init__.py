"""The ladder, on which connected entrants play on and on."""
