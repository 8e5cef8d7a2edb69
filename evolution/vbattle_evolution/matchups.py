"""A scenario with the bred mind in its corner, and one opponent across from it."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from vbattle_runner.compare.setup import label, spec_of
from vbattle_runner.play.plan import RunPlan
from vbattle_runner.tournament.loader import LoadedTournament
from vbattle_runner.tournament.overrides import plain
from vbattle_runner.tournament.passwords import without_secrets
from vbattle_runner.tournament.setup_builder import MindRole
from vbattle_runner.tournament.validation import validate_tournament
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.army import Faction, MindSpec
from vbattle_schemas.files.tournament import Tournament
from vbattle_schemas.reading import printable, suggest
from vbattle_world.mind import Mind

Entrant = str | Mapping[str, Any] | type[Mind]
"""What `mind:` takes in a tournament file, a faction of the scenario, or a class."""

Slot = Literal["mind", "commander"]


class EvolvedSlot(NamedTuple):
    """Where the bred mind plays."""

    faction: str
    slot: Slot


@dataclass(frozen=True)
class Matchup:
    plan: RunPlan
    corner: EvolvedSlot
    opponent: str

    @property
    def role(self) -> MindRole:
        """The bred mind's."""
        return next(each for each in self.plan.roles.all if _corner_of(each) == self.corner)

    @property
    def enemies(self) -> list[str]:
        return _enemies(self.plan.tournament, self.corner.faction)

    @property
    def rivals(self) -> list[tuple[MindSpec, MindSpec | None]]:
        """The enemies' minds, which tell one opponent from another, whatever each was called."""
        factions = self.plan.tournament.factions
        return [(factions[name].mind, factions[name].commander) for name in self.enemies]


def corner_for(
    scenario: LoadedTournament, mind: Entrant, faction: str | None, slot: str
) -> EvolvedSlot:
    factions = scenario.tournament.factions
    if slot not in ("mind", "commander"):
        raise InputError(f"--slot is mind or commander, not '{printable(slot)}'")
    if faction is None:
        faction = mind if isinstance(mind, str) and mind in factions else next(iter(factions))
    if faction not in factions:
        hint = suggest(faction, factions) or f" It has: {', '.join(factions)}."
        raise InputError(f"{scenario.tournament.name} has no faction '{printable(faction)}'.{hint}")
    return EvolvedSlot(faction, "mind" if slot == "mind" else "commander")


def own_opponents(scenario: LoadedTournament, corner: EvolvedSlot) -> list[str]:
    """Factions that stand for all that the corner meets in the scenario as it is written."""
    enemies = _enemies(scenario.tournament, corner.faction)
    return enemies[:1] if scenario.tournament.pairing == "all" else enemies


def make_ring(
    scenario: LoadedTournament,
    opponent: Entrant,
    corner: EvolvedSlot,
    mind: Entrant,
    battles: int,
    strict: bool,
) -> Matchup:
    """An opponent takes the same slot in each enemy faction, unless it is one of them."""
    tournament = _one_meeting(scenario.tournament, corner.faction, opponent)
    enemies = _enemies(tournament, corner.faction)
    specs = {corner.faction: _spec(scenario, corner.slot, mind, "to evolve")}
    if isinstance(opponent, str) and opponent in enemies:
        rival = tournament.factions[opponent]
        name = f"{opponent} ({(getattr(rival, corner.slot) or rival.mind).label})"
    else:
        spec = _spec(scenario, corner.slot, opponent, "to meet")
        name = name_of(opponent, spec)
        specs |= dict.fromkeys(enemies, spec)
    factions = {
        each: faction.model_copy(update={corner.slot: specs[each]}) if each in specs else faction
        for each, faction in tournament.factions.items()
    }
    meeting = tournament.rounds * (tournament.sides_per_battle if tournament.swap_sides else 1)
    sizes = {"battles": -(-battles // meeting) * meeting, "series": 1, "replays": 0}
    # An opponent's forfeits would pass for an individual's merit.
    timing = {"time": tournament.time and tournament.time.model_copy(update={"absent": "stop"})}
    slots = {("factions", each, corner.slot): name for each in specs}
    slots["factions", corner.faction, corner.slot] = name_of(mind, specs[corner.faction])
    kept = {loc: place for loc, place in scenario.document.places.items() if loc[:3] not in slots}
    data = scenario.document.data | {"factions": _written(scenario, factions, specs, corner.slot)}
    loaded = LoadedTournament(
        scenario.folder,
        replace(scenario.document, data=data, places=kept | slots),
        tournament=tournament.model_copy(update=sizes | timing | {"factions": factions}),
    )
    roles = validate_tournament(loaded)
    if corner not in map(_corner_of, roles.all):
        raise InputError(f"every warrior of {corner.faction} has a mind of its own: none is left")
    plan = RunPlan("evolve", loaded, 0, roles, strict=strict, may_fail=frozenset([corner.faction]))
    return Matchup(plan, corner, name)


def name_of(entrant: Entrant, spec: MindSpec) -> str:
    """As it was given, but without secrets."""
    if isinstance(entrant, type) or (isinstance(entrant, str) and "{" not in entrant):
        return label(entrant)
    return label(without_secrets(spec.model_dump(exclude_defaults=True), in_mind=True))


def _corner_of(role: MindRole) -> tuple[str, str]:
    return role.faction, role.path


def _one_meeting(tournament: Tournament, own: str, opponent: Entrant) -> Tournament:
    """With only the factions of one battle."""
    if tournament.pairing == "all":
        return tournament
    others = [name for name in tournament.factions if name != own]
    others.sort(key=lambda name: name != opponent)
    names = [own, *others][: tournament.sides_per_battle]
    factions = {name: tournament.factions[name] for name in names}
    return tournament.model_copy(
        update={"factions": factions, "pairing": "all", "swap_sides": True}
    )


def _enemies(tournament: Tournament, own: str) -> list[str]:
    sides = tournament.sides if tournament.pairing == "all" else []
    alliances = {
        name: faction.alliance or (sides[index].alliance if sides else None) or index
        for index, (name, faction) in enumerate(tournament.factions.items())
    }
    enemies = [name for name in alliances if alliances[name] != alliances[own]]
    if not enemies:
        raise InputError(f"{own} has no enemy in {tournament.name}")
    return enemies


def _spec(scenario: LoadedTournament, slot: Slot, entrant: Entrant, name: str) -> MindSpec:
    factions = scenario.tournament.factions
    if isinstance(entrant, Mind):
        raise InputError("each trial needs a fresh mind: give its class, not an object")
    if isinstance(entrant, type):
        if getattr(sys.modules.get(entrant.__module__), entrant.__name__, None) is not entrant:
            raise InputError(f"define {entrant.__name__} at the top level of a module")
        return MindSpec(use=f"{entrant.__module__}:{entrant.__name__}")
    if not (isinstance(entrant, str) and entrant in factions):
        return spec_of(name, entrant)
    spec: MindSpec | None = getattr(factions[entrant], slot)
    if spec is None:
        raise InputError(f"{entrant} has no commander")
    return spec


def _written(
    scenario: LoadedTournament,
    factions: Mapping[str, Faction],
    specs: Mapping[str, MindSpec],
    slot: Slot,
) -> dict[str, Any]:
    """The factions as a file would give them, for errors to find their place."""
    written = scenario.document.data["factions"]
    return {
        name: (written.get(name) or {}) | ({slot: plain(specs[name])} if name in specs else {})
        for name in factions
    }
