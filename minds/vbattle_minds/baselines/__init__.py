"""Minds that do not think: `random` and `script`."""
