"""Breeders that tune a mind's numeric options."""
