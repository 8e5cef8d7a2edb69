"""Battles on a real-time clock, which do not wait for their minds."""
