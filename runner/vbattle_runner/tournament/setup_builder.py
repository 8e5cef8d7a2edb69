"""The builder of one battle's setup, from some of a tournament's factions."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NoReturn

from vbattle_runner.tournament.loader import LoadedTournament, Origin
from vbattle_schemas.battle_setup import Seat, Setup, Shop, SideSeat, UnitSeat
from vbattle_schemas.fields import MAX_WARRIORS
from vbattle_schemas.files.army import Faction, Group, MindSpec, Objective, Reward, Side, Unit
from vbattle_schemas.files.changes import Change
from vbattle_schemas.files.warrior import Warrior
from vbattle_schemas.reading import Loc, suggest
from vbattle_schemas.reading.document import InvalidDocumentError, Problem


@dataclass(frozen=True)
class MindRole:
    """One place in a tournament that names a mind, such as red's `mind` or a `commander`."""

    faction: str
    path: str
    spec: MindSpec = field(compare=False)
    loc: Loc = field(compare=False)


@dataclass
class SetupWithRoles:
    """A battle's setup, and the role of each of its minds."""

    setup: Setup
    roles: dict[tuple[int, str], MindRole]
    """By side and path."""


def build_setup(loaded: LoadedTournament, lineup: tuple[int, ...]) -> SetupWithRoles:
    """Build the battle in which these factions, by index, play the sides in order.

    Raises InputError for an army, place or change that does not fit.
    """
    return _SetupBuilder(loaded).build(lineup)


def army_of(faction: Faction, side: Side) -> Side:
    """The side as this faction plays it: what the faction leaves out is taken from the side."""
    own = {key: value for key in Side.model_fields if (value := getattr(faction, key))}
    if faction.warriors or faction.units:
        own |= {"warriors": faction.warriors, "units": faction.units}
    return side.model_copy(update=own)


def refuse(origin: Origin, loc: Loc, message: str) -> NoReturn:
    """Raise an InputError that names the file and line of the field at `loc`."""
    raise InvalidDocumentError(Problem(origin.where(loc), loc, message))


class _SetupBuilder:
    """The parts of a setup, gathered side by side.

    Units are numbered from 0 here, and moved up past the seats once those are all counted.
    """

    def __init__(self, loaded: LoadedTournament) -> None:
        self._loaded = loaded
        self._tournament = loaded.tournament
        self._profiles: list[Warrior] = []
        self._sides: list[SideSeat] = []
        self._seats: list[dict[str, Any]] = []
        self._units: list[UnitSeat] = []
        self._roles: dict[tuple[int, str], MindRole] = {}
        self._teams: dict[str | int, int] = {}

    def build(self, lineup: tuple[int, ...]) -> SetupWithRoles:
        tournament = self._tournament
        factions = list(tournament.factions.items())
        for index in lineup:
            self._add_side(*factions[index])
        if len(self._teams) == 1:
            names = " and ".join(side.faction for side in self._sides)
            refuse(self._loaded, ("factions",), f"{names} are all allies, so they have no enemy.")
        for index, change in enumerate(tournament.changes):
            self._check_change(change, ("changes", index))
        shift = len(self._seats)
        self._number_duplicate_names()
        setup = Setup(
            profiles=self._profiles,
            sides=[side.model_copy(update={"unit": side.unit + shift}) for side in self._sides],
            seats=[Seat(**seat | {"unit": seat["unit"] + shift}) for seat in self._seats],
            units=[
                unit
                if unit.parent is None
                else unit.model_copy(update={"parent": unit.parent + shift})
                for unit in self._units
            ],
            stop=tournament.stop,
            map=tournament.map,
            changes=tournament.changes,
            deployment=tournament.deployment,
            pools=tournament.pools,
            fog=tournament.fog and tournament.map is not None,
            sight=tournament.sight,
            delay=tournament.delay,
            layout=tournament.layout,
        )
        return SetupWithRoles(setup, self._roles)

    def _add_side(self, name: str, faction: Faction) -> None:
        tournament = self._tournament
        side = len(self._sides)
        scenario = tournament.sides[side] if tournament.sides else Side()
        self._name, self._faction = name, faction
        self._reward = faction.reward or scenario.reward or Reward()
        faction_loc: Loc = ("factions", name)
        side_loc: Loc = ("sides", side)
        has_army = faction.warriors or faction.units
        army, loc = (faction, faction_loc) if has_army else (scenario, side_loc)
        recruits = faction.reinforcements or scenario.reinforcements
        zone = faction.zone or scenario.zone
        self._check_place(zone, (*(faction_loc if faction.zone else side_loc), "zone"))
        if tournament.map and not zone and side < len(tournament.map.starts):
            zone = tournament.map.starts[side]

        first_seat, top_unit = len(self._seats), len(self._units)
        commander = buyer = None
        if faction.commander:
            commander = buyer = self._role(faction.commander, (*faction_loc, "commander"))
        elif recruits:  # With no commander, the faction's mind buys the reinforcements.
            buyer = self._role(faction.mind, (*faction_loc, "mind"))
        self._add_unit(name, None, zone, buyer)
        self._add_members(army, top_unit, commander, loc)
        if len(self._seats) == first_seat:
            refuse(self._loaded, faction_loc, "has no warriors.")
        leaders = sum(seat.get("leader", False) for seat in self._seats[first_seat:])
        if leaders > 1:
            refuse(self._loaded, loc, "has more than one leader.")

        shop = None
        if recruits:
            profiles = [self._profile(warrior) for warrior in recruits.warriors]
            if len({warrior.name for warrior in recruits.warriors}) < len(set(profiles)):
                place = (*(faction_loc if faction.reinforcements else side_loc), "reinforcements")
                refuse(self._loaded, place, "are bought by name, so each needs a name of its own.")
            points, income, every = recruits.points, recruits.income, recruits.every
            shop = Shop(profiles=profiles, points=points, income=income, every=every)
            reserve = Group(pool=recruits.warriors, count=recruits.limit, name="reinforcement")
            self._add_group(reserve, top_unit, faction_loc, reserve=True)
        alliance = faction.alliance or scenario.alliance or side
        self._sides.append(
            SideSeat(
                faction=name,
                team=self._teams.setdefault(alliance, len(self._teams)),
                unit=top_unit,
                objective=self._objective(scenario, bool(leaders)),
                shop=shop,
            )
        )

    def _add_members(self, army: Side | Unit, unit: int, commander: str | None, loc: Loc) -> None:
        for index, group in enumerate(army.warriors):
            self._add_group(group, unit, (*loc, "warriors", index))
        for index, subunit in enumerate(army.units):
            place = (*loc, "units", index)
            self._check_place(subunit.zone, (*place, "zone"))
            mind = commander
            if subunit.commander:
                mind = self._role(subunit.commander, (*place, "commander"))
            self._add_unit(subunit.name, unit, subunit.zone, mind)
            self._add_members(subunit, len(self._units) - 1, mind, place)

    def _add_unit(self, name: str, parent: int | None, zone: str | None, mind: str | None) -> None:
        side = len(self._sides)
        reaction = self._roles[side, mind].spec.reaction if mind else 0
        self._units.append(
            UnitSeat(name=name, side=side, parent=parent, zone=zone, mind=mind, reaction=reaction)
        )

    def _add_group(self, group: Group, unit: int, loc: Loc, reserve: bool = False) -> None:
        if len(self._seats) + group.count > MAX_WARRIORS:
            refuse(self._loaded, loc, f"a battle holds at most {MAX_WARRIORS:,} warriors.")
        faction_mind = ("factions", self._name, "mind")
        name = group.name or " or ".join(warrior.name for warrior in group.candidates)[:100]
        seat = {
            "name": name,
            "group": name,
            "side": len(self._sides),
            "unit": unit,
            "profiles": [self._profile(warrior) for warrior in group.candidates],
            "leader": group.leader,
            "reserve": reserve,
            "at": group.at if self._tournament.map else None,
            "mind": self._role(
                group.mind or self._faction.mind, (*loc, "mind") if group.mind else faction_mind
            ),
            "reaction": (group.mind or self._faction.mind).reaction,
            "reward": group.reward or self._reward,
        }
        self._seats += [dict(seat) for _ in range(group.count)]

    def _objective(self, scenario: Side, has_leader: bool) -> Objective:
        owners: list[tuple[Objective | None, Loc]] = [
            (self._faction.objective, ("factions", self._name, "objective")),
            (scenario.objective, ("sides", len(self._sides), "objective")),
            (self._tournament.objective, ("objective",)),
        ]
        objective, loc = next(((each, loc) for each, loc in owners if each), (Objective(), ()))
        self._check_place(objective.place, (*loc, "place"))
        if objective.kind in ("escort", "protect") and not has_leader:
            refuse(self._loaded, loc, f"{self._name} needs a warrior with 'leader: true' for this.")
        return objective

    def _check_place(self, place: str | None, loc: Loc) -> None:
        hexmap = self._tournament.map
        if place is not None and hexmap is None:
            refuse(self._loaded, loc, f"names the place '{place}', but there is no map.")
        if place is not None and hexmap is not None and place not in hexmap.places:
            hint = suggest(place, hexmap.places) or f" It has: {', '.join(hexmap.places)}."
            refuse(self._loaded, loc, f"the map has no place '{place}'.{hint}")

    def _check_change(self, change: Change, loc: Loc) -> None:
        hexmap = self._tournament.map
        if hexmap is None:
            refuse(self._loaded, loc, "changes the map, but there is no map.")
        for place in change.place:
            self._check_place(place, (*loc, "place"))
        for index, cell in enumerate(change.cells):
            if cell not in hexmap.cells:
                refuse(self._loaded, (*loc, "cells", index), f"the map has no cell {cell}.")
        if change.terrain not in hexmap.terrains:
            problem = f"the map has no terrain '{change.terrain}'."
            hint = suggest(change.terrain, hexmap.terrains)
            refuse(self._loaded, (*loc, "terrain"), problem + hint)
        if change.side is not None and change.side > len(self._sides):
            refuse(self._loaded, (*loc, "side"), f"a battle has only {len(self._sides)} sides.")

    def _role(self, spec: MindSpec, loc: Loc) -> str:
        path = ".".join(map(str, loc[2:] if loc[0] == "factions" else loc))
        self._roles[len(self._sides), path] = MindRole(self._name, path, spec, loc)
        return path

    def _profile(self, warrior: Warrior) -> int:
        if warrior not in self._profiles:
            self._profiles.append(warrior)
        return self._profiles.index(warrior)

    def _number_duplicate_names(self) -> None:
        totals = Counter((seat["side"], seat["name"]) for seat in self._seats)
        so_far: Counter[tuple[int, str]] = Counter()
        for seat in self._seats:
            key = seat["side"], seat["name"]
            so_far[key] += 1
            if totals[key] > 1:
                seat["name"] += f" {so_far[key]}"
