"""The position of a hexagon's centre in the plane."""

import math


def to_plane(q: float, r: float) -> complex:
    """Axial coordinates as a point, in units of the distance between neighbours."""
    return complex(q + r / 2, r * math.sqrt(3) / 2)
