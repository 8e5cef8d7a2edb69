"""Graded rounds, in which the organiser runs what entrants have handed in."""
