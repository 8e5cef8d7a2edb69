"""Perception: who sees whom, and what each team is told."""
