"""An environment's configuration: which warriors are agents, in which rows, on which maps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from vbattle_rl.benchmarks import is_benchmark, map_sets_of
from vbattle_rl.observations.layout import Layout
from vbattle_runner.tournament.loader import LoadedTournament, load_map, load_tournament
from vbattle_runner.tournament.overrides import Overrides
from vbattle_runner.tournament.setup_builder import SetupWithRoles, build_setup, refuse
from vbattle_runner.tournament.validation import GivenMinds, sample_setups, validate_tournament
from vbattle_schemas import codes
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import suggest
from vbattle_world.mind import Mind

ScenarioSource = str | Path | Mapping[str, Any]
Variant = tuple[tuple[int, ...], int]
"""A lineup, and the number of a map."""

_ONLY_COMMANDS = (
    "a `remote` or `image` mind cannot play in an environment: give it as a `command`, or control "
    "this faction."
)


class PlaceholderMind(Mind):
    """The mind of a controlled faction. It is never asked: the environment answers instead."""

    stateless = True


class EnvConfig:
    """A tournament as an environment plays it. Making one raises InputError if it cannot be."""

    def __init__(
        self,
        source: ScenarioSource,
        changes: Overrides,
        control: str | Sequence[str] | None,
        minds: GivenMinds,
        maps: str | Sequence[Any] | None,
    ) -> None:
        self.loaded = load_tournament(source, changes)
        self.tournament = self.loaded.tournament
        self.factions = self._controlled(control, minds)
        self.given: GivenMinds = minds | {faction: PlaceholderMind() for faction in self.factions}
        self.on_maps = _on_each_map(self.loaded, source, maps)
        self.draws_maps = map_sets_of(source).are_drawn and (maps is None or isinstance(maps, str))
        hexmaps = [each.tournament.map for each in self.on_maps]
        self.most_cells = max(len(hexmap.cells) if hexmap else 0 for hexmap in hexmaps)
        for loaded in self.on_maps:
            self.roles = validate_tournament(loaded, self.given)
        for role in self.roles.remote:
            if not role.spec.command:
                refuse(self.loaded, role.loc, _ONLY_COMMANDS)
        self._setups: dict[Variant, SetupWithRoles] = {}

        setups = sample_setups(self.on_maps[0])
        self.layout = Layout.of(each.setup for each in setups)
        self.sizes = {
            faction: max(len(_seats_of(each, faction)) for each in setups)
            for faction in self.factions
        }
        for each in setups:
            for faction in (side.faction for side in each.setup.sides):
                if faction in self.factions and not _seats_of(each, faction):
                    problem = "has no warrior that obeys its `mind`, so none to control."
                    refuse(self.loaded, ("factions", faction), problem)
        self.agents = [f"{name}_{row}" for name, size in self.sizes.items() for row in range(size)]
        largest = max(
            sum(seat.side == side for seat in each.setup.seats)
            for each in setups
            for side in range(len(each.setup.sides))
        )
        self.most_uncontrolled = max(
            len(each.setup.seats) - sum(len(_seats_of(each, name)) for name in self.factions)
            for each in setups
        )
        if self.tournament.pairing != "all":  # Not every meeting has been tried.
            self.most_uncontrolled = largest * self.tournament.sides_per_battle - 1

    def build_setup(self, variant: Variant) -> SetupWithRoles:
        """The setup of a variant, built once."""
        if variant not in self._setups:
            self._setups[variant] = build_setup(self.on_maps[variant[1]], variant[0])
        return self._setups[variant]

    def seats(self, variant: Variant) -> list[int]:
        """The seat of each agent, or NOBODY for one that has no part in this battle."""
        rows = []
        for faction, size in self.sizes.items():
            seats = _seats_of(self.build_setup(variant), faction)
            rows += seats + [codes.NOBODY] * (size - len(seats))
        return rows

    def mind_name(self, faction: str) -> str:
        """What a replay calls a faction's mind."""
        mind = self.given.get(faction)
        if mind is None:
            return self.tournament.factions[faction].mind.label
        kind = type(mind) if isinstance(mind, Mind) else mind
        return "agent" if kind is PlaceholderMind else kind.__name__

    def _controlled(self, control: str | Sequence[str] | None, minds: GivenMinds) -> list[str]:
        factions = self.tournament.factions
        free = [name for name in factions if name not in minds]
        if control is None:
            specs = {name: factions[name].mind for name in free}
            chosen = free[:1] + [name for name in free if specs[name].remote or specs[name].image]
        elif control == "all":
            chosen = free
        else:
            chosen = [control] if isinstance(control, str) else list(control)
        for name in chosen:
            if name not in factions:
                raise InputError(f"control: there is no faction '{name}'.{suggest(name, factions)}")
            if name in minds:
                raise InputError(f"control: {name} is also given a mind.")
        if not chosen:
            raise InputError("control: name at least one faction that is not given a mind.")
        return list(dict.fromkeys(chosen))


def _seats_of(built: SetupWithRoles, faction: str) -> list[int]:
    """The seats that obey a faction's own mind."""
    setup = built.setup
    return [
        index
        for index, seat in enumerate(setup.seats)
        if seat.mind == "mind" and setup.sides[seat.side].faction == faction
    ]


def _on_each_map(
    loaded: LoadedTournament, source: ScenarioSource, maps: str | Sequence[Any] | None
) -> list[LoadedTournament]:
    written = loaded.document.data.get("map")
    generated = isinstance(written, Mapping) and "generate" in written
    if maps is None and not (generated and is_benchmark(source)):
        return [loaded]
    specs: Sequence[Any]
    if maps is None or isinstance(maps, str):
        name, sets = maps or "training", map_sets_of(source).seeds
        if name not in sets:
            raise InputError(f"maps: give a list of maps, or one of: {', '.join(sets)}.")
        if not isinstance(written, Mapping) or not generated:
            raise InputError(f"maps: only a scenario on a generated map has {name} maps.")
        specs = [{**written, "seed": seed} for seed in sets[name]]
    else:
        specs = maps
    if not specs:
        raise InputError("maps: give at least one map.")
    hexmaps = [load_map(spec, folder=loaded.folder) for spec in specs]
    return [
        replace(loaded, tournament=loaded.tournament.model_copy(update={"map": hexmap}))
        for hexmap in hexmaps
    ]
