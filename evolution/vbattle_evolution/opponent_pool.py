"""All the rings of one evolution, and what tells them from those of another."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from vbattle_evolution.evaluation import Individual
from vbattle_evolution.matchups import Entrant, EvolvedSlot, Matchup, own_opponents
from vbattle_runner.tournament.loader import LoadedTournament
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.army import MIND_SOURCES, MindSpec

_USUAL_JUDGES = {
    "mind": ("fencer", "veteran", "novice", "random"),
    "commander": ("captain", "random"),
}


class OpponentPool:
    """A heat names its ring by its place in `rings`, of which the other fields are stretches."""

    def __init__(
        self,
        scenario: LoadedTournament,
        fast: LoadedTournament | None,
        corner: EvolvedSlot,
        make_ring: Callable[[LoadedTournament, Entrant], Matchup],
        against: Sequence[Entrant],
        judges: Sequence[Entrant] | None,
    ) -> None:
        """With no `judges`, they are the usual ones. With None, the champion is not judged."""
        true_ring = partial(make_ring, scenario)
        pool = against or own_opponents(scenario, corner)
        self.rings = [true_ring(each) for each in pool]
        self.training = range(len(self.rings))
        known = [ring.rivals for ring in self.rings]
        strangers = [] if judges is None else _judges(true_ring, judges, corner)
        self.rings += [ring for ring in strangers if ring.rivals not in known]
        first_fast = len(self.rings)
        self.judging = range(0 if judges is None else first_fast)
        self.rings += [make_ring(fast, each) for each in pool] if fast else []
        self.fast = range(first_fast, len(self.rings))

    def terms(self, start: Individual, true_every: int) -> dict[str, Any]:
        """Its part of what must not change if the evolution is resumed."""
        first, fast = self.rings[0], [self.rings[index] for index in self.fast]
        hasty = [_scenario(fast[0]), [ring.rivals for ring in fast]] if fast else None
        bare = first.role.spec.model_dump(include={*MIND_SOURCES, "reaction"})
        return {
            "scenario": _hash(_scenario(first)),
            "fast scenario": hasty and [_hash(hasty), true_every],
            "mind": [*first.corner, _hash([MindSpec(**bare), start])],
            "opponents": [_hash(self.rings[index].rivals) for index in self.training],
        }


def _judges(
    ring_for: Callable[[Entrant], Matchup], judges: Sequence[Entrant], corner: EvolvedSlot
) -> list[Matchup]:
    rings = [ring_for(each) for each in judges]
    for each in () if judges else _USUAL_JUDGES[corner.slot]:
        with suppress(InputError):  # It does not suit this scenario.
            rings.append(ring_for(each))
    return rings


def _scenario(ring: Matchup) -> dict[str, Any]:
    """Without what is compared by itself or plays no part."""
    apart: Any = dict.fromkeys(["name", "description", "seed", "battles"], True)
    apart["factions"] = {name: {ring.corner.slot} for name in (ring.corner.faction, *ring.enemies)}
    return ring.plan.tournament.model_dump(mode="json", exclude=apart, exclude_defaults=True)


def _hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=_wherever_it_is).encode()).hexdigest()[:16]


def _wherever_it_is(spec: MindSpec) -> dict[str, Any]:
    """With only the names of its files, so that their folder can be moved."""
    files = {key: Path(path).name for key in ("use", "load") if (path := getattr(spec, key))}
    return spec.model_dump(exclude_defaults=True) | files
