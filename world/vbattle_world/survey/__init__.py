"""Terrain analysis for minds."""
