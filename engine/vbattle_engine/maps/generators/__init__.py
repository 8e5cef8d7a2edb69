"""The map generators."""
