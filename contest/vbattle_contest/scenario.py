"""A contest's scenario: the tournament that every pairing plays, whoever its minds are."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from vbattle_contest import baselines
from vbattle_runner.resume import with_defaults
from vbattle_runner.tournament.loader import LoadedTournament
from vbattle_runner.tournament.setup_builder import army_of, refuse
from vbattle_runner.tournament.validation import validate_tournament
from vbattle_schemas.files.army import Faction, MindSpec, Side

_REPLAYS = 4
_NOT_THE_GAME = {"name", "description", "replays", "lanes", "time"}
"""Keys that may change during a ladder. There, a missed turn voids battles and never loses one."""


class ContestScenario:
    """A tournament of two sides, in which each entrant plays both armies on the same seeds."""

    def __init__(self, loaded: LoadedTournament) -> None:
        """Raises InputError if the tournament does not suit a contest."""
        tournament = loaded.tournament
        if tournament.sides_per_battle != 2:
            refuse(loaded, ("factions",), "a contest's battles have two sides.")
        if tournament.battles % 2:
            refuse(loaded, ("battles",), "must be even, since the entrants swap sides.")
        if tournament.rounds > 1:
            refuse(loaded, ("rounds",), "a contest ranks its entrants by single battles.")
        if tournament.time is None:
            refuse(loaded, ("time",), "a contest needs a limit, or one mind could stall it.")
        if tournament.stop.action and tournament.stop.action.faction:
            problem = "leave it out, since a contest's factions are its entrants."
            refuse(loaded, ("stop", "action", "faction"), problem)
        factions = list(tournament.factions.values())[:2]
        sides = [
            army_of(faction, side)
            for side, faction in zip(tournament.sides or [Side(), Side()], factions, strict=True)
        ]
        changes = {"sides": sides, "pairing": "round_robin", "swap_sides": True, "seed": None}
        self._loaded = replace(loaded, tournament=tournament.model_copy(update=changes))
        self._reactions = _reactions(loaded)
        self.name, self.battles, self.timing = tournament.name, tournament.battles, tournament.time
        wanted = _REPLAYS if tournament.replays is None else tournament.replays
        self._replays = self.battles if wanted == "all" else min(wanted, self.battles)
        example = self.seat_entrants(["first", "second"])
        for role in validate_tournament(example).remote:
            if role.path not in ("mind", "commander"):
                refuse(example, role.loc, "only entrants play through a contest's broker.")

    def seat(
        self, minds: Mapping[str, MindSpec], series: int = 1, **changes: object
    ) -> LoadedTournament:
        """Return the tournament with a faction for each mind, and with any other `changes`."""
        slots = {name: dict.fromkeys(self._reactions, mind) for name, mind in minds.items()}
        return self._with_factions(slots, series, changes)

    def seat_entrants(
        self, names: Iterable[str], series: int = 1, **changes: object
    ) -> LoadedTournament:
        """Call `seat` with the remote mind of each login, and the minds of each baseline."""
        slots = {
            name: baselines.minds_of(name)
            if baselines.is_baseline(name)
            else dict.fromkeys(self._reactions, MindSpec(remote=name))
            for name in names
        }
        return self._with_factions(slots, series, changes)

    def _with_factions(
        self, slots: dict[str, dict[str, MindSpec]], series: int, changes: dict[str, object]
    ) -> LoadedTournament:
        factions = {
            name: Faction.model_validate(
                {
                    slot: mind.model_copy(update={"reaction": self._reactions.get(slot, 0)})
                    for slot, mind in minds.items()
                }
            )
            for name, minds in slots.items()
        }
        changes = {
            "factions": factions,
            "series": series,
            "replays": self._replays * series,
        } | changes
        return replace(self._loaded, tournament=self._loaded.tournament.model_copy(update=changes))

    def changes_since(self, stored: dict[str, Any]) -> list[str]:
        """Return the keys in which this scenario is another game than a ladder's stored one."""
        factions = dict(islice(stored["factions"].items(), 2))  # Two entrants, if there are two.
        before = with_defaults(stored | {"factions": factions})
        now = with_defaults(self.seat_entrants(factions).tournament.model_dump(mode="json"))
        keys = (before | now).keys() - _NOT_THE_GAME
        return sorted(key for key in keys if before.get(key) != now.get(key))


def _reactions(loaded: LoadedTournament) -> dict[str, int]:
    """Return the `reaction` that the scenario gives to each slot that an entrant fills."""
    reactions: dict[str, int] = {}
    for name, faction in list(loaded.tournament.factions.items())[:2]:
        for slot, spec in (("mind", faction.mind), ("commander", faction.commander)):
            if spec and reactions.setdefault(slot, spec.reaction) != spec.reaction:
                problem = "every entrant has the same reaction, so give both factions the same."
                refuse(loaded, ("factions", name, slot), problem)
    return reactions
