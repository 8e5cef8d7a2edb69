"""A Python mind's end of the mind protocol."""
