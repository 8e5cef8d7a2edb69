"""The engine's end of the mind protocol."""
