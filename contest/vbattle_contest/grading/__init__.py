"""Graded rounds, in which the organiser runs the code that entrants have submitted."""
