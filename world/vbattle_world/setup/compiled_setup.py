# build: face
"""A battle's setup, compiled for the rules and the minds."""

from collections.abc import Callable
from typing import Any

from vbattle_core.language import Face, copy_record, new
from vbattle_core.memory import Memory
from vbattle_schemas import codes
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.files.warrior import Warrior
from vbattle_world.hexgrid.compiled_map import CompiledMap, int_array
from vbattle_world.setup.compile_warrior import compile_moves
from vbattle_world.setup.compiled_effects import CompiledEffects
from vbattle_world.setup.profiles import CompiledProfile, ProfileCache, reach_of
from vbattle_world.setup.scenario import Scenario, SideInfo, count_effects

OBJECTIVES = ("kill", "hold", "reach", "defend", "escort", "protect", "survive")
"""In the order of their codes."""


def radius_of(setup: Setup) -> Any:
    """The most steps that anyone sees or reaches."""
    return max(setup.sight, max(map(reach_of, setup.profiles), default=0))


class CompiledSetup(Face):
    """The fixed data that all the battles of one setup share. It serves one thread at a time."""

    map: CompiledMap
    """None if the setup has no map."""
    memory: Memory
    record: Scenario
    verbs: tuple[tuple[str, ...], ...]
    """For each profile, the name of each verb."""
    verb_codes: tuple[dict[str, int], ...]
    state_names: tuple[tuple[str, ...], ...]
    effects: CompiledEffects
    factions: tuple[str, ...]
    """By side."""
    paths: tuple[str, ...]
    """For each bout, which of its faction's minds it is."""
    attachments: dict[Any, Any]
    """A cache for what other modules derive from the setup, each under a key of its own.

    Renamed setups share it, so what holds a faction's name goes in `named_attachments`.
    """
    named_attachments: dict[Any, Any]
    outline_attachments: dict[Any, Any]
    """The same, for what does not depend on the warriors. `with_warriors` shares it too."""
    _template: Any  # A Setup, or until one is needed, a function that builds it.
    _setup: Any
    _cache: ProfileCache | None
    _original: "CompiledSetup | None"
    __weakref__: object

    def __init__(
        self,
        setup: Setup | Callable[[], Setup],
        cache: ProfileCache | None = None,
        like: "CompiledSetup | None" = None,
        factions: tuple[str, ...] | None = None,
        warriors: list[Warrior] | None = None,
    ) -> None:
        """Compile a setup. It may share the map and profiles of a `cache`, or of one `like` it.

        The last two arguments are for `renamed` and `with_warriors`.
        """
        self._template, self.named_attachments = setup, {}
        if like is None or factions is None:
            self.attachments, self.outline_attachments = {}, {}
            self._compile(self.template, cache, like)
            return
        self.factions, self.map, self.paths = factions, like.map, like.paths
        self.outline_attachments, self._cache = like.outline_attachments, like._cache
        if warriors is None:
            self._original, self.attachments = like, like.attachments
            self.memory, self.record = like.memory, like.record
            self._share_profiles(like)
        else:
            self.attachments = {}
            self._copy_outline(like)
            self._compile_profiles(warriors)

    def __reduce__(self) -> Any:
        return CompiledSetup, (self.setup,)

    @property
    def template(self) -> Any:
        """The setup that was compiled. After `renamed`, its factions' names are not this one's."""
        if callable(self._template):
            self._template = self._template()
        return self._template

    @property
    def setup(self) -> Any:
        if self._setup is None:
            is_renamed = self._original is not None
            self._setup = (
                self.template.with_factions(self.factions) if is_renamed else self.template
            )
        return self._setup

    @property
    def original(self) -> "CompiledSetup":
        """The setup that this one was renamed from, or else itself."""
        return self if self._original is None else self._original

    def renamed(self, factions: tuple[str, ...]) -> "CompiledSetup":
        """The same battle between other factions, which shares all that was compiled.

        No rule of the setup may depend on the old names or on the new.
        """
        return CompiledSetup(self._template, None, self.original, factions)

    def with_warriors(
        self, warriors: list[Warrior], factions: tuple[str, ...], build: Callable[[], Setup]
    ) -> "CompiledSetup":
        """A setup of the same outline: it has no map, and differs only in its profiles and names.

        `build` gives that setup, and is called only if something asks for it.
        """
        if self.map is not None or len(warriors) != len(self.verbs):
            raise ValueError("those warriors do not fit this setup")
        return CompiledSetup(build, None, self, factions, warriors)

    def members(self, unit: int) -> list[int]:
        """The seats of a unit, with those of the units under it."""
        seats = self.record.actors[unit].members
        return [seat for seat in seats]

    def home(self, side: int) -> int:
        """The spot in the middle of a side's zone, or NO_CELL."""
        return self.record.sides[side].home

    def goal(self, side: int) -> int:
        """The spot in the middle of the place of a side's objective, or NO_CELL."""
        return self.record.sides[side].goal

    def _compile(
        self, setup: Any, cache: ProfileCache | None, like: "CompiledSetup | None"
    ) -> None:
        if like is None:
            if cache is None:
                hexmap = setup.map
                cache = ProfileCache(CompiledMap(hexmap, radius_of(setup)) if hexmap else None)
            self._cache, self.map, self.memory = cache, cache.map, Memory(cache.memory)
        else:
            self.map, self.memory = like.map, Memory(like.memory)
        self.record = scenario = new(self.memory.pool, Scenario)
        if self.map is not None:
            scenario.has_map = True
            scenario.grid, scenario.terrain = self.map.grid, self.map.start
        scenario.seats, scenario.sight = len(setup.seats), setup.sight
        scenario.teams = 1 + max([side.team for side in setup.sides])
        scenario.is_duel = scenario.seats == 2 and not scenario.has_map
        scenario.last_tick = setup.stop.ticks
        self.factions = tuple([side.faction for side in setup.sides])
        self._compile_actors()
        self._compile_bouts()
        scenario.sides.allocate(self.memory.pool, len(setup.sides))
        for side in range(len(setup.sides)):
            self._compile_side(scenario.sides[side], side)
        if like is None:
            self._compile_profiles(setup.profiles)
        else:
            self._share_profiles(like)
            for info in scenario.sides:
                info.stats = like.record.sides[info.side].stats
            self._make_room(radius_of(setup))

    def _copy_outline(self, like: "CompiledSetup") -> None:
        self.memory = Memory(like.memory)
        self.record = scenario = new(self.memory.pool, Scenario)
        copy_record(scenario, like.record)
        scenario.sides.allocate(self.memory.pool, len(like.record.sides))
        scenario.sides.copy_from(like.record.sides)

    def _share_profiles(self, like: "CompiledSetup") -> None:
        self.verbs, self.verb_codes = like.verbs, like.verb_codes
        self.state_names, self.effects = like.state_names, like.effects

    def _compile_profiles(self, warriors: Any) -> None:
        cache, scenario = self._cache, self.record
        assert cache is not None
        self.effects = cache.effects_of(warriors)
        profiles: list[CompiledProfile] = cache.compiled(warriors, self.effects)
        self.verbs = tuple([each.verbs for each in profiles])
        self.verb_codes = tuple([each.verb_codes for each in profiles])
        self.state_names = tuple([each.state_names for each in profiles])
        profile: CompiledProfile
        radius = scenario.sight
        for info in scenario.sides:
            if info.side and self.map is None:  # Only their moves differ from side to side.
                info.stats = scenario.sides[0].stats
                continue
            info.stats.allocate(self.memory.pool, len(profiles))
            for number in range(len(profiles)):
                profile = profiles[number]
                radius = max(radius, profile.reach)
                copy_record(info.stats[number], profile.record)
                if self.map is not None:
                    faction = self.factions[info.side]
                    compile_moves(
                        info.stats[number], profile.warrior, faction, self.map, self.memory
                    )
        self._make_room(radius)

    def _make_room(self, radius: int) -> None:
        """Size the scenario for its warriors' reach, statuses and counters."""
        scenario, most_found = self.record, self.record.seats + (2 * radius + 1) * (2 * radius + 1)
        scenario.radius, scenario.counters = radius, 0
        if len(scenario.found) < most_found:
            scenario.found.allocate(self.memory.pool, most_found)
        count_effects(scenario, self.effects.statuses)

    def _compile_actors(self) -> None:
        setup, scenario = self.template, self.record
        scenario.actors.allocate(self.memory.pool, len(setup.seats) + len(setup.units))
        members: list[list[int]] = [[] for _ in setup.units]
        for seat, each in enumerate(setup.seats):
            actor = scenario.actors[seat]
            actor.side, actor.unit = each.side, each.unit
            actor.leader, actor.reserve = each.leader, each.reserve
            actor.profiles = int_array(self.memory, each.profiles)
            unit = each.unit
            while unit is not None:
                members[unit - scenario.seats].append(seat)
                unit = setup.units[unit - scenario.seats].parent
        for index, each in enumerate(setup.units):
            actor = scenario.actors[scenario.seats + index]
            actor.side = each.side
            actor.unit = codes.NOBODY if each.parent is None else each.parent
            actor.members = int_array(self.memory, members[index])
            scenario.has_commanders = scenario.has_commanders or each.mind is not None

    def _compile_bouts(self) -> None:
        scenario = self.record
        by_mind: dict[tuple[int, str], list[int]] = {}
        for actor, each in enumerate([*self.template.seats, *self.template.units]):
            scenario.actors[actor].bout = codes.NOBODY
            if each.mind is not None:
                by_mind.setdefault((each.side, each.mind), []).append(actor)
        minds = [
            mind for side in range(len(self.template.sides)) for mind in by_mind if mind[0] == side
        ]
        self.paths = tuple([path for _, path in minds])
        scenario.bouts.allocate(self.memory.pool, len(minds))
        for index in range(len(minds)):
            bout = scenario.bouts[index]
            bout.side = minds[index][0]
            bout.actors = int_array(self.memory, by_mind[minds[index]])
            for member in bout.actors:
                scenario.actors[member].bout = index

    def _compile_side(self, info: SideInfo, side: int) -> None:
        setup = self.template
        side_setup, objective = setup.sides[side], setup.sides[side].objective
        info.side, info.team = side, side_setup.team
        info.teammates = sum(
            [1 << i for i, each in enumerate(setup.sides) if each.team == side_setup.team]
        )
        leaders = [i for i, each in enumerate(setup.seats) if each.leader and each.side == side]
        info.leader = leaders[0] if leaders else codes.NOBODY
        info.objective, info.count = OBJECTIVES.index(objective.kind), objective.count
        info.ticks = codes.NEVER if objective.ticks is None else objective.ticks
        info.home = info.goal = codes.NO_CELL
        if self.map is None:
            return
        zone = self.map.place(setup.units[side_setup.unit - len(setup.seats)].zone)
        place = self.map.place(objective.place)
        info.zone, info.place = int_array(self.memory, zone), int_array(self.memory, place)
        info.home = self.map.middle(zone)
        info.goal = self.map.middle(self._nearest_first(place, info.home) if zone else place)

    def _nearest_first(self, spots: Any, home: int) -> Any:
        """Spots by distance from home, so that a tie for a place's middle favours no side."""
        distance, cell = self.template.map.distance, self.map.cell
        ranked = sorted([(distance(cell(home), cell(spot)), spot) for spot in spots])
        return [spot for _, spot in ranked]
