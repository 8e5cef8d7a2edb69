# build: face
"""The decoder that rebuilds a faction's knowledge and views from turns, as the engine had them."""

from typing import Any

from vbattle_core.language import Array, Block, Byte, Face, empty_array, on_stack, start_of
from vbattle_core.memory import Memory
from vbattle_schemas import codes
from vbattle_schemas.events import REASONS, RESULTS, TASKS
from vbattle_world.hexgrid.compiled_map import int_array
from vbattle_world.hexgrid.terrain import changed_terrain
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.setup.scenario import next_serial
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.bout import Bout
from vbattle_world.views.knowledge import FighterRecord, Knowledge, lift, occupant, place
from vbattle_world.views.known_battle import KnownBattle
from vbattle_world.views.make_bouts import make_bout
from vbattle_world.views.records import (
    Viewpoints,
    allocate_maps,
    carve_viewpoints,
    clear_viewpoints,
    link_viewpoints,
    open_bout,
    show_task,
)
from vbattle_world.views.store import ViewStore
from vbattle_world.views.tasks import TaskRecord, set_route
from vbattle_world.views.unit_view import ALERTS, UnitView

_SCORES = {word: score for score, word in enumerate(RESULTS, -1)}


class ViewDecoder(Face):
    """One side's views of one battle. Like a Battle, it is built once and used many times.

    The core checks no bounds, so every value in a message is checked here. A bad one raises
    ValueError, TypeError or LookupError.
    """

    bouts: tuple[Bout, ...]
    views: dict[int, BaseView]
    _points: Viewpoints
    _knowledge: Knowledge
    _known: KnownBattle
    _terrains: list[str]
    _tasks: dict[tuple[Any, ...], tuple[int, int, int]]  # The serial, route and last spot of each.

    def __init__(self, compiled: CompiledSetup, side: int, paths: list[str]) -> None:
        """`paths` are those of the side's minds that are played here."""
        store = ViewStore(compiled)
        self._points = store.record
        _lay_out(store)
        self._knowledge, self._known = self._points.knowledge[0], KnownBattle(store, 0)
        bouts = []
        for bout in self._points.bouts:
            if bout.side.side == side and compiled.paths[bout.index] in paths:
                bouts.append(make_bout(store, self._known, bout.index))
        self.bouts, self._tasks = tuple(bouts), {}
        self.views = {view.id: view for each in bouts for view in each.every_view}
        self._terrains = list(compiled.setup.map.terrains) if compiled.setup.map else []

    def open(self, start: dict[str, Any]) -> None:
        """Reset for a new battle, from the `start` of its first entry in a turn."""
        for fighter in self._knowledge.fighters:
            lift(self._knowledge, fighter)
        link_viewpoints(self._points)
        clear_viewpoints(self._points)
        self._points.routes.spots.clear()
        self._tasks = {}
        for bout in self.bouts:
            seed = start["seeds"][bout.path]
            open_bout(self._points, bout.record, start["battle"], seed, start["noting"])

    def update(self, entry: dict[str, Any]) -> None:
        """Take in one entry of a turn's `bouts`."""
        self._knowledge.tick = _within(entry["tick"], 0)
        for fields in entry["fighters"]:
            lift(self._knowledge, self._knowledge.fighters[self._seat(fields["id"])])
        for fields in entry["fighters"]:
            self._assign(self._knowledge.fighters[fields["id"]], fields)
        for change in entry.get("terrain", ()):
            self._change_terrain(change)
        held_since = entry.get("held_since", codes.NO_TICK)
        for request in entry["requests"]:
            self._prepare(self.views[request["actor"]], request, held_since)
        end = entry.get("end")
        if end is not None:
            for bout in self.bouts:
                bout.record.ending = REASONS.index(end["reason"])
                bout.record.score, bout.record.held_since = _SCORES[end["result"]], held_since
            for last in end["rewards"]:
                view: BaseView = self.views[last["actor"]]
                view.record.reward = last["reward"]
        self._known._store.memory.check()

    def _seat(self, seat: int) -> int:
        if not 0 <= seat < len(self._knowledge.fighters):
            raise ValueError(f"the battle has no warrior {seat}")
        return seat

    def _spot(self, cell: Any) -> int:
        spot = codes.NO_CELL if self._known.map is None else self._known.map.spot_at(tuple(cell))
        if spot == codes.NO_CELL:
            raise ValueError(f"the map has no cell {cell}")
        return spot

    def _change_terrain(self, change: Any) -> None:
        knowledge, spot = self._knowledge, self._spot(change["cell"])
        kind, smoky = self._terrains.index(change["terrain"]), change["smoke"]
        knowledge.terrain = changed_terrain(
            knowledge.terrain, knowledge.own_terrain, spot, kind, smoky
        )

    def _assign(self, fighter: FighterRecord, fields: Any) -> None:
        """Set a fighter from a message. The fighter is left unknown if the message is bad."""
        knowledge, compiled = self._knowledge, self._known.compiled
        profiles, profile = knowledge.scenario.sides[fighter.side].stats, fields["profile"]
        if not 0 <= profile < len(profiles):
            raise ValueError(f"the battle has no profile {profile}")
        lift(knowledge, fighter)
        fighter.known, fighter.hp, fighter.verb, fighter.states = False, 0, codes.FREE, 0
        fighter.stats = profiles[profile]
        fighter.spot = self._spot(fields["cell"]) if knowledge.has_map else codes.NO_CELL
        fighter.ep, fighter.lost_at = (
            _within(fields["ep"], -1),
            _within(fields.get("lost_at", 0), 0),
        )
        fighter.since, fighter.due = _within(fields["since"], 0), _within(fields["due"], 0)
        self._assign_action(fighter, fields, compiled.verb_codes[profile])
        for state in fields.get("states", ()):
            fighter.states |= 1 << compiled.state_names[profile].index(state)
        if fighter.holds_effects:
            self._assign_effects(fighter, fields)
        fighter.hp, fighter.known = _within(fields["hp"], 0), True
        # A turn that is sent again may show two in one cell, until a later entry parts them.
        is_free = not knowledge.has_map or occupant(knowledge, fighter.spot) == codes.NOBODY
        fighter.seen = fields["seen"] and fighter.hp > 0 and is_free
        place(knowledge, fighter)

    def _assign_action(self, fighter: FighterRecord, fields: Any, verbs: Any) -> None:
        doing = fields["doing"]
        verb: int = verbs.get(doing, codes.FREE if doing is None else codes.STUNNED)
        if "recovering_from" in fields:
            verb, fighter.last_verb = codes.RECOVERING, verbs[fields["recovering_from"]]
        fighter.target = self._seat(fields["target"]) if "target" in fields else codes.NOBODY
        fighter.aim = codes.NO_CELL if fields.get("aim") is None else self._spot(fields["aim"])
        is_at_cell = fighter.stats.actions[max(verb, codes.WAIT)].aim == codes.AT_CELL
        if verb == codes.GO or (is_at_cell and fighter.aim == codes.NO_CELL):
            raise ValueError(f"warrior {fighter.id} is doing {doing} with no cell to do it to")
        fighter.verb = verb

    def _assign_effects(self, fighter: FighterRecord, fields: Any) -> None:
        scenario, compiled = self._knowledge.scenario, self._known.compiled
        fighter.counters.zero()
        fighter.statuses.zero()
        for index, name in enumerate(compiled.template.profiles[fighter.stats.profile].counters):
            fighter.counters[index] = _within(fields["counters"][name], 0)
        boost = fields.get("boost")
        if boost is not None:
            source = scenario.sides[fighter.side].stats[boost["profile"]]
            slot = fighter.statuses[codes.MODIFIER_SLOT]
            slot.status = source.actions[
                compiled.verb_codes[source.profile][boost["verb"]]
            ].modifier
            slot.until, slot.giver = boost["until"], codes.NOBODY
        for held in fields.get("statuses", ()):
            status = scenario.statuses[compiled.effects.names.index(held["name"])]
            slot = fighter.statuses[status.slot]
            slot.since, slot.until = _within(held["since"], 0), _within(held["until"], 0)
            slot.giver = self._seat(held["giver"]) if "giver" in held else codes.NOBODY
            slot.status = status

    def _prepare(self, view: BaseView, request: Any, held_since: int) -> None:
        record = view.record
        record.reward, record.bout.held_since = request["reward"], held_since
        record.task = None
        if "task" in request:
            self._show_task(view, request["task"])
        if view.id >= len(self._knowledge.fighters):
            self._prepare_unit(view, request)
        else:
            waypoint = request.get("waypoint")
            record.waypoint = codes.NO_CELL if waypoint is None else self._spot(waypoint)
            record.task_done = request.get("task_done", False)

    def _prepare_unit(self, commander: Any, request: Any) -> None:
        view: UnitView = commander
        alerts = [ALERTS.index(name) for name in request["alerts"] if name in ALERTS]
        view.report.alerts = sum([1 << bit for bit in set(alerts)])
        view.report.points, view.report.reserves = request["points"], request["reserves"]
        for unit in view.unit.tree():
            done = unit.id in request["done"]
            self._points.reports[unit.id - len(self._knowledge.fighters)].done = done

    def _show_task(self, view: BaseView, fields: Any) -> None:
        """One order has one serial, as in the engine, so a mind can tell when it has a new one."""
        if not len(self._points.tasks):
            raise ValueError("a task came for a side that has no commander")
        task = on_stack(TaskRecord)
        spots = tuple([self._spot(cell) for cell in fields["cells"]])
        task.kind, task.tick = TASKS.index(fields["verb"]), fields["tick"]
        task.target = self._seat(fields["target"]) if "target" in fields else codes.NOBODY
        task.spread = min(_within(fields["spread"], 0), self._knowledge.scenario.seats)
        key = (task.kind, task.target, spots, task.tick, task.spread)
        if key not in self._tasks:
            memory = Memory()
            set_route(self._points.routes, task, int_array(memory, spots))
            self._known._store.memory.check()
            self._tasks[key] = next_serial(self._knowledge.scenario), task.route, task.last
        task.serial, task.route, task.last = self._tasks[key]
        task.waypoints = len(spots)
        show_task(self._points, view.record, task)


def _lay_out(store: ViewStore) -> None:
    points, scenario = store.record, store.compiled.record
    block = on_stack(Block)
    block.start, block.used = None, 0
    carve_viewpoints(points, scenario, 0, block)
    memory: Array[Byte] = empty_array()
    memory.allocate(store.memory.pool, block.used)
    block.start, block.used = start_of(memory), 0
    carve_viewpoints(points, scenario, 0, block)
    allocate_maps(points, store.memory.pool)
    link_viewpoints(points)
    clear_viewpoints(points)


def _within(number: Any, sign: int) -> int:
    """A number, checked to be in the rules' range. With a `sign` of -1 it may be negative."""
    if not sign * codes.NEVER <= number <= codes.NEVER:
        raise ValueError(f"{number} is out of range")
    return int(number)
