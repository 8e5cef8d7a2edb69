"""Reinforcement learning: Gymnasium and PettingZoo environments, and trained policies as minds."""
