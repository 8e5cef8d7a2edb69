"""The model of an army: what it has fielded and lost, of each style."""

from dataclasses import dataclass, field

from vbattle_minds.partner.styles import STYLES

_DECAY = 0.7  # What each recruit leaves of the trend before it.


def _zeros() -> list[float]:
    return [0.0] * len(STYLES)


@dataclass
class ArmyModel:
    """The counts of an army's warriors. Each list has a number for each of STYLES."""

    fielded: list[float] = field(default_factory=_zeros)
    """The warriors that the army began with, and its recruits."""
    lost: list[float] = field(default_factory=_zeros)
    trend: list[float] = field(default_factory=_zeros)
    """The share of each style in its recruits, in which the latest count most."""
    recruits: int = 0

    @property
    def living(self) -> list[float]:
        return [fielded - lost for fielded, lost in zip(self.fielded, self.lost, strict=True)]

    @property
    def style(self) -> int:
        """The style that the army has been recruiting or, until it recruits, has most of."""
        counts = self.trend if self.recruits else self.fielded
        return counts.index(max(counts))

    def recruit(self, style: int) -> None:
        """Count a recruit of this style."""
        self.fielded[style] += 1
        self.recruits += 1
        self.trend = [share * _DECAY for share in self.trend]
        self.trend[style] += 1 - _DECAY
