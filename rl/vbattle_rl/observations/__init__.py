"""Observations and action masks."""
