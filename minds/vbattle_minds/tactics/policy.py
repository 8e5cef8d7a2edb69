# build: face
"""The policy of the tactical minds, and the tables behind it."""

from typing import Any, cast

from vbattle_core.language import Address, Array, Byte, Face, new
from vbattle_core.memory import Memory
from vbattle_minds.tactics.capabilities import Capabilities, advantage_of, read_kit
from vbattle_minds.tactics.decisions import decide_tactically
from vbattle_minds.tactics.flow_field import DEAREST, STEP
from vbattle_minds.tactics.options import NoviceOptions
from vbattle_minds.tactics.state import Tactician
from vbattle_minds.tactics.team_cache import TeamCache, allocate_cache
from vbattle_schemas import codes
from vbattle_world.policy_holder import PolicyHolder
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.views.bout import Bout
from vbattle_world.views.view import View

_MOST_NOTED = 200  # In a battle of more warriors than this, notes would swamp the replay.


class Assessment(Face):
    """Owns the Capabilities of one setup, and shows commanders some of them."""

    roles: tuple[str, ...]
    """For each profile: "line", "shooter" or "healer"."""
    menaces: tuple[float, ...]
    advantages: tuple[float, ...]
    """For each terrain."""
    record: Capabilities
    memory: Memory

    def __init__(self, compiled: CompiledSetup) -> None:
        self.memory = Memory(compiled.memory)
        pool, scenario = self.memory.pool, compiled.record
        self.record = new(pool, Capabilities)
        self.record.kits.allocate(pool, len(compiled.verbs))
        roles, menaces = [], []
        for stats in scenario.sides[0].stats:
            kit = self.record.kits[stats.profile]
            read_kit(kit, stats, pool)
            roles.append("healer" if kit.nurses else "shooter" if kit.shoots else "line")
            menaces.append(kit.menace)
        self.roles, self.menaces = tuple(roles), tuple(menaces)
        self.record.in_place.allocate(pool, len(scenario.sides))
        if compiled.map is not None:
            self._assess_map(compiled)

    def _assess_map(self, compiled: CompiledSetup) -> None:
        pool, scenario, tables = self.memory.pool, compiled.record, self.record
        tables.advantages.allocate(pool, len(scenario.terrain.stats))
        tables.tolls.allocate(pool, len(scenario.terrain.stats))
        for kind in range(len(tables.tolls)):
            stats = scenario.terrain.stats[kind]
            toll = max(round(STEP * compiled.map.terrains[kind].mobility), 1)
            tables.tolls[kind] = DEAREST if stats.hazard_every else min(toll, DEAREST)
            tables.advantages[kind] = advantage_of(stats)
        self.advantages = tuple([advantage for advantage in tables.advantages])
        for side in scenario.sides:
            tables.in_place[side.side].allocate(pool, scenario.grid.size)
            for spot in side.place:
                tables.in_place[side.side][spot] = True


def assessment_of(compiled: CompiledSetup) -> Assessment:
    """Made once for all the battles of a setup."""
    if Assessment not in compiled.attachments:
        compiled.attachments[Assessment] = Assessment(compiled)
    assessment: Assessment = compiled.attachments[Assessment]
    return assessment


class CacheHolder(Face):
    """Owns the TeamCache of one bout, which all tactical minds that play in it share."""

    record: TeamCache
    _memory: Memory
    _assessment: Assessment

    def __init__(self, bout: Bout) -> None:
        self._memory = Memory(bout.knowledge._store.memory)
        self._assessment = assessment_of(bout.knowledge.compiled)
        self.record = new(self._memory.pool, TeamCache)
        allocate_cache(self.record, bout.record, self._assessment.record, self._memory.pool)


class TacticalPolicy(PolicyHolder):
    """Plays one bout with some options."""

    _mind: Tactician
    _cache: CacheHolder

    def __init__(self, compiled: CompiledSetup, bout: Bout, options: NoviceOptions) -> None:
        super().__init__(compiled, bout, options)
        if CacheHolder not in bout.attachments:
            bout.attachments[CacheHolder] = CacheHolder(bout)
        self._cache = bout.attachments[CacheHolder]
        self._mind = mind = new(self.memory.pool, Tactician)
        mind.cache, mind.caution, mind.alert = self._cache.record, options.caution, options.alert
        mind.focus, mind.spacing, mind.ground = options.focus, options.spacing, options.ground
        mind.foresight, mind.cohesion = options.foresight, options.cohesion
        self.record.state, self.record.decide = cast(Address, mind), decide_tactically
        self.record.explains = self.scenario.seats <= _MOST_NOTED

    def choose(self, view: View) -> Any:
        if view.record.bout is not self._mind.cache.bout:
            raise ValueError("that view is of another bout")
        if not self.can_decide(view):
            return "wait"
        decide_tactically(self.record, view.record)
        order = view.chosen()
        if self.record.explains and view.record.bout.noting:
            view.note(self._reason(view))
        return order

    def _reason(self, view: View) -> str:
        reason, choice = cast(Array[Byte], self._mind.reason), view.record.choice
        if len(reason):
            return reason.to_bytes().decode()
        kind = view.record.me.stats.actions[choice.verb].kind
        if kind == codes.DEFENSIVE:
            return "a blow is about to land"
        if choice.target == codes.NOBODY:
            return "getting ready"
        name = view.knowledge.fighters[choice.target].name
        if kind == codes.MISC:
            return f"{name} gains most by it"
        return f"{name} is {'the best target' if self._mind.focus else 'in reach'}"
