"""The built-in optimisers: breeders that tune a mind's options."""
