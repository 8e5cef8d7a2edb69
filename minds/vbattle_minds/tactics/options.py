"""The options of the tactical minds. A grade is a set of defaults."""

from typing import Annotated

from pydantic import Field

from vbattle_schemas.fields import REAL, WHOLE, Duration, Model

Cells = Annotated[int, Field(ge=0, le=100), WHOLE]


class NoviceOptions(Model):
    """The options of `novice`: every skill that a tactical mind can have, switched off."""

    focus: bool = False
    """Strike whoever is most dangerous for the HP that it has left, instead of anyone."""
    spacing: bool = False
    """Keep shooters and healers out of the press, and keep out of each other's way."""
    ground: bool = False
    """Prefer cover and height, and lay smoke against shooters."""
    foresight: bool = False
    """Read what has been declared, and waste no blow on the doomed, the guarded or the leaving."""
    caution: Annotated[float, Field(ge=0, le=4), REAL] = 0
    """The worth of damage blocked, against damage dealt. At 0 it never defends."""
    cohesion: bool = False
    """Do not run ahead of the rest of the army."""
    alert: Cells = 5
    """How many steps it goes out of its way to fight, when it has somewhere to be."""


class SoldierOptions(NoviceOptions):
    """The options of `soldier`."""

    focus: bool = True
    spacing: bool = True
    ground: bool = True
    caution: Annotated[float, Field(ge=0, le=4), REAL] = 1


class VeteranOptions(SoldierOptions):
    """The options of `veteran`."""

    foresight: bool = True
    cohesion: bool = True


class CaptainOptions(Model):
    """The options of `captain`."""

    bound: Annotated[int, Field(ge=1, le=100), WHOLE] = 2
    """How many cells ahead of the army each new line is drawn."""
    pace: Duration = 10
    """Ticks between one line and the next."""
    charge: Cells = 2
    """Everyone attacks once an enemy is this near to anyone."""
    breadth: Annotated[float, Field(gt=0, le=100), REAL] = 3
    """How many times wider than deep each rank is."""
    depth: Cells = 1
    """How far behind the line shooters and healers stand."""
