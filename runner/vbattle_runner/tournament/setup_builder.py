"""The builder of one battle's setup, from some of a tournament's factions."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Any, NoReturn

from pydantic_core import to_json

from vbattle_runner.tournament.loader import LoadedTournament, Origin
from vbattle_schemas.battle_setup import Seat, Setup, Shop, SideSeat, UnitSeat
from vbattle_schemas.fields import MAX_WARRIORS
from vbattle_schemas.files.army import Faction, Group, MindSpec, Objective, Reward, Side, Unit
from vbattle_schemas.files.changes import Change
from vbattle_schemas.files.warrior import Warrior
from vbattle_schemas.reading import Loc, suggest
from vbattle_schemas.reading.document import InvalidDocumentError, Problem

_MOST_ARMIES = 2048
_BARE_SIDE = Side.model_construct()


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
    """One battle, as `SetupBuilder.build` gives it."""
    return SetupBuilder(loaded).build(lineup)


def army_of(faction: Faction, side: Side) -> Side:
    """The side as this faction plays it: what the faction leaves out is taken from the side."""
    own = {key: value for key in Side.model_fields if (value := getattr(faction, key))}
    if faction.warriors or faction.units:
        own |= {"warriors": faction.warriors, "units": faction.units}
    return side.model_copy(update=own)


def refuse(origin: Origin, loc: Loc, message: str) -> NoReturn:
    """Raise an InputError that names the file and line of the field at `loc`."""
    raise InvalidDocumentError(Problem(origin.where(loc), loc, message))


class SetupBuilder:
    """A builder of one tournament's setups, which share the parts that they have in common."""

    def __init__(self, loaded: LoadedTournament) -> None:
        self._loaded, tournament = loaded, loaded.tournament
        self._army = lru_cache(_MOST_ARMIES)(partial(_Army, loaded))
        self._numbered = lru_cache(_MOST_ARMIES)(_Army.numbered)
        self._without_armies = Setup.model_construct(  # From what has been validated.
            profiles=[],
            sides=[],
            seats=[],
            units=[],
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

    def build(self, lineup: tuple[int, ...]) -> SetupWithRoles:
        """Build the battle in which these factions, by index, play the sides in order.

        Raises InputError for an army, place or change that does not fit.
        """
        armies = self._armies(lineup)
        seat_count = sum(army.size for army in armies)
        profiles: list[Warrior] = []
        teams: dict[str | int, int] = {}
        sides: list[SideSeat] = []
        seats: list[Seat] = []
        units: list[UnitSeat] = []
        roles: dict[tuple[int, str], MindRole] = {}
        for army in armies:
            numbers = army.numbers_in(profiles)
            team = teams.setdefault(army.alliance, len(teams))
            own_side, own_seats, own_units = self._numbered(
                army, seat_count + len(units), numbers, team
            )
            sides.append(own_side)
            seats += own_seats
            units += own_units
            roles |= army.roles
        if len(teams) == 1:
            names = " and ".join(side.faction for side in sides)
            refuse(self._loaded, ("factions",), f"{names} are all allies, so they have no enemy.")
        for index, change in enumerate(self._without_armies.changes):
            _check_change(self._loaded, change, len(sides), ("changes", index))
        parts = {"profiles": profiles, "sides": sides, "seats": seats, "units": units}
        return SetupWithRoles(self._without_armies.model_copy(update=parts), roles)

    def setup(self, lineup: tuple[int, ...]) -> Setup:
        return self.build(lineup).setup

    def outline(self, lineup: tuple[int, ...]) -> tuple[Hashable, list[Warrior]]:
        """A key for all of a lineup's setup but its names and its profiles, and those profiles."""
        profiles: list[Warrior] = []
        key: list[Hashable] = []
        for army in self._armies(lineup):
            key += army.outline, army.numbers_in(profiles)
        return tuple(key), profiles

    def _armies(self, lineup: tuple[int, ...]) -> "list[_Army]":
        armies, seat_count = [], 0
        for side, faction in enumerate(lineup):
            armies.append(army := self._army(faction, side, seat_count))
            seat_count += army.size
        return armies


class _Army:
    """What one faction brings to one side, whoever its enemies are.

    Its units and profiles are numbered from 0, until `numbered` fits them into a setup.
    """

    def __init__(
        self, loaded: LoadedTournament, faction: int, side: int, earlier_seats: int
    ) -> None:
        self._loaded, self._tournament = loaded, loaded.tournament
        self._name, self._faction = list(loaded.tournament.factions.items())[faction]
        self._side, self._most_seats = side, MAX_WARRIORS - earlier_seats
        self._seats: list[dict[str, Any]] = []
        self._units: list[UnitSeat] = []
        self.profiles: list[Warrior] = []
        self.roles: dict[tuple[int, str], MindRole] = {}
        scenario = self._tournament.sides[side] if self._tournament.sides else _BARE_SIDE
        self.alliance = self._faction.alliance or scenario.alliance or side
        self._side_seat = self._gather(scenario)
        self._number_duplicate_names()
        self.size = len(self._seats)

    @cached_property
    def outline(self) -> bytes:
        """All of it but its names and its profiles."""
        side = vars(self._side_seat) | {"faction": ""}
        seats = [seat | {"name": "", "group": ""} for seat in self._seats]
        units = [vars(unit) | {"name": ""} for unit in self._units]
        return to_json([self.alliance, side, seats, units])

    def numbers_in(self, profiles: list[Warrior]) -> tuple[int, ...]:
        """The numbers of its profiles among a setup's, to which any that are new are added."""
        return tuple([_number_in(profiles, warrior) for warrior in self.profiles])

    def numbered(
        self, top_unit: int, profiles: tuple[int, ...], team: int
    ) -> tuple[SideSeat, list[Seat], list[UnitSeat]]:
        """Its parts of a setup in which its top unit, profiles and team have these numbers."""

        def in_setup(own: list[int]) -> dict[str, list[int]]:
            return {"profiles": [profiles[index] for index in own]}

        shop = self._side_seat.shop
        shop = shop and shop.model_copy(update=in_setup(shop.profiles))
        side = self._side_seat.model_copy(update={"team": team, "unit": top_unit, "shop": shop})
        seats = [
            Seat(**seat | {"unit": top_unit + seat["unit"]} | in_setup(seat["profiles"]))
            for seat in self._seats
        ]
        units = [
            unit
            if unit.parent is None
            else unit.model_copy(update={"parent": top_unit + unit.parent})
            for unit in self._units
        ]
        return side, seats, units

    def _gather(self, scenario: Side) -> SideSeat:
        tournament, side, name, faction = self._tournament, self._side, self._name, self._faction
        self._reward = faction.reward or scenario.reward or Reward()
        faction_loc: Loc = ("factions", name)
        side_loc: Loc = ("sides", side)
        has_army = faction.warriors or faction.units
        army, loc = (faction, faction_loc) if has_army else (scenario, side_loc)
        recruits = faction.reinforcements or scenario.reinforcements
        zone = faction.zone or scenario.zone
        _check_place(self._loaded, zone, (*(faction_loc if faction.zone else side_loc), "zone"))
        if tournament.map and not zone and side < len(tournament.map.starts):
            zone = tournament.map.starts[side]

        top_unit = 0
        commander = buyer = None
        if faction.commander:
            commander = buyer = self._role(faction.commander, (*faction_loc, "commander"))
        elif recruits:  # With no commander, the faction's mind buys the reinforcements.
            buyer = self._role(faction.mind, (*faction_loc, "mind"))
        self._add_unit(name, None, zone, buyer)
        self._add_members(army, top_unit, commander, loc)
        if not self._seats:
            refuse(self._loaded, faction_loc, "has no warriors.")
        leaders = sum(seat.get("leader", False) for seat in self._seats)
        if leaders > 1:
            refuse(self._loaded, loc, "has more than one leader.")

        shop = None
        if recruits:
            profiles = [_number_in(self.profiles, warrior) for warrior in recruits.warriors]
            if len({warrior.name for warrior in recruits.warriors}) < len(set(profiles)):
                place = (*(faction_loc if faction.reinforcements else side_loc), "reinforcements")
                refuse(self._loaded, place, "are bought by name, so each needs a name of its own.")
            points, income, every = recruits.points, recruits.income, recruits.every
            shop = Shop(profiles=profiles, points=points, income=income, every=every)
            reserve = Group(pool=recruits.warriors, count=recruits.limit, name="reinforcement")
            self._add_group(reserve, top_unit, faction_loc, reserve=True)
        objective = self._objective(scenario, bool(leaders))
        return SideSeat(faction=name, team=0, unit=top_unit, objective=objective, shop=shop)

    def _add_members(self, army: Side | Unit, unit: int, commander: str | None, loc: Loc) -> None:
        for index, group in enumerate(army.warriors):
            self._add_group(group, unit, (*loc, "warriors", index))
        for index, subunit in enumerate(army.units):
            place = (*loc, "units", index)
            _check_place(self._loaded, subunit.zone, (*place, "zone"))
            mind = commander
            if subunit.commander:
                mind = self._role(subunit.commander, (*place, "commander"))
            self._add_unit(subunit.name, unit, subunit.zone, mind)
            self._add_members(subunit, len(self._units) - 1, mind, place)

    def _add_unit(self, name: str, parent: int | None, zone: str | None, mind: str | None) -> None:
        side = self._side
        reaction = self.roles[side, mind].spec.reaction if mind else 0
        self._units.append(
            UnitSeat(name=name, side=side, parent=parent, zone=zone, mind=mind, reaction=reaction)
        )

    def _add_group(self, group: Group, unit: int, loc: Loc, reserve: bool = False) -> None:
        if len(self._seats) + group.count > self._most_seats:
            refuse(self._loaded, loc, f"a battle holds at most {MAX_WARRIORS:,} warriors.")
        faction_mind = ("factions", self._name, "mind")
        name = group.name or " or ".join(warrior.name for warrior in group.candidates)[:100]
        seat = {
            "name": name,
            "group": name,
            "side": self._side,
            "unit": unit,
            "profiles": [_number_in(self.profiles, warrior) for warrior in group.candidates],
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
            (scenario.objective, ("sides", self._side, "objective")),
            (self._tournament.objective, ("objective",)),
        ]
        objective, loc = next(((each, loc) for each, loc in owners if each), (Objective(), ()))
        _check_place(self._loaded, objective.place, (*loc, "place"))
        if objective.kind in ("escort", "protect") and not has_leader:
            refuse(self._loaded, loc, f"{self._name} needs a warrior with 'leader: true' for this.")
        return objective

    def _role(self, spec: MindSpec, loc: Loc) -> str:
        path = ".".join(map(str, loc[2:] if loc[0] == "factions" else loc))
        self.roles[self._side, path] = MindRole(self._name, path, spec, loc)
        return path

    def _number_duplicate_names(self) -> None:
        totals = Counter(seat["name"] for seat in self._seats)
        so_far: Counter[str] = Counter()
        for seat in self._seats:
            name = seat["name"]
            so_far[name] += 1
            if totals[name] > 1:
                seat["name"] += f" {so_far[name]}"


def _number_in(profiles: list[Warrior], warrior: Warrior) -> int:
    """The index of a warrior among the profiles, to which it is added if it is new."""
    for index, known in enumerate(profiles):
        if known.name == warrior.name and known == warrior:  # Names are far quicker to compare.
            return index
    profiles.append(warrior)
    return len(profiles) - 1


def _check_place(loaded: LoadedTournament, place: str | None, loc: Loc) -> None:
    hexmap = loaded.tournament.map
    if place is not None and hexmap is None:
        refuse(loaded, loc, f"names the place '{place}', but there is no map.")
    if place is not None and hexmap is not None and place not in hexmap.places:
        hint = suggest(place, hexmap.places) or f" It has: {', '.join(hexmap.places)}."
        refuse(loaded, loc, f"the map has no place '{place}'.{hint}")


def _check_change(loaded: LoadedTournament, change: Change, sides: int, loc: Loc) -> None:
    hexmap = loaded.tournament.map
    if hexmap is None:
        refuse(loaded, loc, "changes the map, but there is no map.")
    for place in change.place:
        _check_place(loaded, place, (*loc, "place"))
    for index, cell in enumerate(change.cells):
        if cell not in hexmap.cells:
            refuse(loaded, (*loc, "cells", index), f"the map has no cell {cell}.")
    if change.terrain not in hexmap.terrains:
        problem = f"the map has no terrain '{change.terrain}'."
        refuse(loaded, (*loc, "terrain"), problem + suggest(change.terrain, hexmap.terrains))
    if change.side is not None and change.side > sides:
        refuse(loaded, (*loc, "side"), f"a battle has only {sides} sides.")
