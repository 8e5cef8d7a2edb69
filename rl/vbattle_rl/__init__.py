"""Reinforcement learning: battles as arrays, for environments and for trained policies."""
