"""The options of `planner`."""

import shlex
from typing import Annotated, Literal

from pydantic import Field, field_validator

from vbattle_schemas.fields import REAL, Model

Mission = Literal["assault", "defend", "reconnoitre", "secure", "destroy", "survive", "escort"]


class PlannerOptions(Model):
    """How `planner` chooses its mission, and which solver it runs."""

    mission: Mission | None = None
    """By default it follows from the side's objective."""
    replan: bool = True
    """Plan again when the plan breaks. Otherwise it goes on to the next phase."""
    solver: str | None = None
    """Another planner's command line, with {domain}, {problem} and {plan} for its files."""
    seconds: Annotated[float, Field(gt=0, le=3600), REAL] = 20
    """How long the solver may take over one problem."""
    pddl: Annotated[str, Field(min_length=1)] | None = None
    """A folder to write the domain and each problem into."""

    @field_validator("solver")
    @classmethod
    def _names_its_problem(cls, solver: str | None) -> str | None:
        if solver is not None and not any("{problem}" in word for word in shlex.split(solver)):
            raise ValueError("the command needs {problem} where the problem's file goes")
        return solver
