"""Contests among people who do not trust each other."""
