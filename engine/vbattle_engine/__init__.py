"""The engine: the rules of one battle, its forward model, and the readers of maps."""
