"""The filters of `vbattle.frame`, checked against a run."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from vbattle_analysis.report import EVERYTHING, Scope, check_scope
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading.messages import shown, suggest
from vbattle_schemas.records.results import Run

Numbers = int | Iterable[int] | None
Names = str | Iterable[str] | None


@dataclass(frozen=True)
class Selection:
    """A choice of rows. A row must meet every condition that is not None."""

    scope: Scope = EVERYTHING
    series: list[int] | None = None
    """These two are given only if the scope holds other series or battles too."""
    battles: list[int] | None = None
    factions: list[str] | None = None
    kinds: list[str] | None = None

    @classmethod
    def of(
        cls, run: Run, series: Numbers, battle: Numbers, faction: Names, kind: Names
    ) -> "Selection":
        """Raises InputError for a value of the wrong type, or one that the run lacks."""
        all_series, battles = (
            _listed("series", series, Integral),
            _listed("battle", battle, Integral),
        )
        for number in all_series or ():
            check_scope(run, Scope(series=number))
        start, stop = (battles[0], battles[-1] + 1) if battles else (0, None)
        if start < 0:
            raise InputError(f"there is no battle {start}: battles are numbered from 0")
        only = all_series[0] if all_series and len(all_series) == 1 else None
        check_scope(run, scope := Scope(start, stop, only))
        is_range = battles is None or (stop is not None and stop - start == len(battles))
        factions = _listed("faction", faction, str)
        check_names(f"run {run.key} has no faction", factions, run.factions)
        return cls(
            scope,
            all_series if only is None else None,
            None if is_range else battles,
            factions,
            _listed("kind", kind, str),
        )


def check_names(problem: str, given: list[str] | None, known: Collection[str]) -> None:
    for name in given or ():
        if name not in known:
            raise InputError(f"{problem} {shown(name)}.{suggest(name, known)}")


def _listed(name: str, given: Any, kind: type) -> Any:
    """A filter's values in order, or None if it has none."""
    if given is None or (
        kind is Integral and isinstance(given, range) and given.step == 1 and given
    ):
        return given
    values = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(value, kind) and not isinstance(value, bool) for value in values):
        what = "name" if kind is str else "whole number"
        raise InputError(f"{name} should be a {what} or a list of them, not {shown(given)}")
    return sorted(set(map(str if kind is str else int, values)))
