# build: core
"""Fixed-point arithmetic on non-negative integers, with fractions counted in billionths."""

from vbattle_core.language import Long
from vbattle_schemas import codes


def scale(amount: Long, factor: Long) -> Long:
    """amount × factor, to the nearest whole number, halves up."""
    if factor == codes.WHOLE:
        return amount
    wholes, fraction = factor // codes.WHOLE, factor % codes.WHOLE  # Apart, they fit in 64 bits.
    return amount * wholes + (amount * fraction + codes.WHOLE // 2) // codes.WHOLE
