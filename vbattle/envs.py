"""Importing this gives each benchmark a Gymnasium id, such as `vbattle/duel-v2`."""

from vbattle_rl.benchmarks import BENCHMARKS
from vbattle_rl.factories import register_with_gymnasium

register_with_gymnasium(BENCHMARKS)
