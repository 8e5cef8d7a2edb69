"""The forward model, in which a mind tries out orders."""
