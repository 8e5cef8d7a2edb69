"""Exact decimal arithmetic on integers, with fractions counted in billionths."""

from decimal import Decimal

from vbattle_schemas import codes


def billionths(fraction: float) -> int:
    return round(Decimal(str(fraction)) * codes.WHOLE)


def scale(amount: int, factor: int) -> int:
    """amount × factor, to the nearest whole number, halves up."""
    wholes, part = factor // codes.WHOLE, factor % codes.WHOLE  # Apart, they fit in 64 bits.
    return amount * wholes + (amount * part + codes.WHOLE // 2) // codes.WHOLE


def scale_up(amount: int, factor: int) -> int:
    """amount × factor, rounded up."""
    wholes, part = factor // codes.WHOLE, factor % codes.WHOLE
    return amount * wholes + (amount * part + codes.WHOLE - 1) // codes.WHOLE
