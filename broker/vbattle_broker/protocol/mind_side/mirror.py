"""Rebuilds a faction's knowledge and views from messages, just as the engine had them."""

from typing import Any

from vbattle_schemas import codes
from vbattle_schemas.events import REASONS, TASKS
from vbattle_world.setup.stage import Stage
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.knowledge import Knowledge
from vbattle_world.views.orders import Task
from vbattle_world.views.outlook import Outlook
from vbattle_world.views.seating import bouts_of
from vbattle_world.views.unit_view import ALERTS, UnitView
from vbattle_world.views.view import View

_SCORES = {"loss": -1, "draw": 0, "win": 1}


class Mirror:
    """One side of one battle. Like a Battle, it is built once and used many times."""

    def __init__(self, stage: Stage, side: int, paths: list[str]) -> None:
        """`paths` are those of the side's minds that are played here."""
        self._knowledge = Knowledge(stage)
        self.bouts = tuple([bout for bout in bouts_of(self._knowledge, side) if bout.path in paths])
        self.outlooks = {outlook.id: outlook for bout in self.bouts for outlook in bout.outlooks}
        self._terrains = list(stage.setup.map.terrains) if stage.setup.map else []
        self._tasks: dict[tuple[Any, ...], Task] = {}

    def open(self, start: dict[str, Any]) -> None:
        self._knowledge.clear()
        self._tasks = {}
        for bout in self.bouts:
            bout.open(start["battle"], start["seeds"][bout.path], start["noting"])

    def update(self, news: dict[str, Any]) -> None:
        """Take in one entry of a turn's `bouts`."""
        knowledge = self._knowledge
        knowledge.tick = news["tick"]
        for told in news["fighters"]:
            self._assign(self._fighter(told["id"]), told)
        for change in news.get("terrain", ()):
            spot, terrain = self._spot(change["cell"]), self._terrains.index(change["terrain"])
            knowledge.ground = knowledge.ground.changed(spot, terrain, change["smoke"])
        held_since = news.get("held_since", codes.NOBODY)
        for request in news["requests"]:
            self._prepare(self.outlooks[request["actor"]], request, held_since)
        end = news.get("end")
        if end is not None:
            for bout in self.bouts:
                bout.close(REASONS.index(end["reason"]), _SCORES[end["result"]])
                bout.held_since = held_since
            for last in end["rewards"]:
                outlook = self.outlooks[last["actor"]]
                outlook.reward = last["reward"]

    def _fighter(self, seat: int) -> Fighter:
        if not 0 <= seat < len(self._knowledge.fighters):
            raise ValueError(f"the battle has no warrior {seat}")
        return self._knowledge.fighters[seat]

    def _spot(self, cell: Any) -> int:
        """Compiled code checks no bounds, so nothing from a message is taken on trust."""
        if cell is None:
            return codes.NOBODY
        spot = self._knowledge.grid.spot(tuple(cell)) if self._knowledge.has_map else codes.NOBODY
        if spot == codes.NOBODY:
            raise ValueError(f"the map has no cell {cell}")
        return spot

    def _assign(self, fighter: Fighter, told: dict[str, Any]) -> None:
        profiles = list(fighter.stage.causes[fighter.side].profiles)
        if not 0 <= told["profile"] < len(profiles):
            raise ValueError(f"the battle has no profile {told['profile']}")
        self._knowledge.lift(fighter)
        fighter.profile = profiles[told["profile"]]
        fighter.known = True
        fighter.hp = told["hp"]
        fighter.ep = told["ep"]
        fighter.since = told["since"]
        fighter.due = told["due"]
        fighter.lost_at = told.get("lost_at", 0)
        doing = told["doing"]
        idle = codes.FREE if doing is None else codes.STUNNED
        fighter.verb = fighter.profile.verbs.get(doing, idle)
        if "recovering_from" in told:
            fighter.verb = codes.RECOVERING
            fighter.last_verb = fighter.profile.verbs[told["recovering_from"]]
        fighter.aim_seat = self._fighter(told["target"]).id if "target" in told else codes.NOBODY
        fighter.aim_spot = self._spot(told.get("aim"))
        fighter.spot = self._spot(told["cell"]) if self._knowledge.has_map else codes.NOBODY
        fighter.flags = 0
        for state in told.get("states", ()):
            fighter.flags |= 1 << fighter.profile.state_names.index(state)
        fighter.boost, fighter.boost_until = None, 0
        boost = told.get("boost")
        if boost is not None:
            source = dict(enumerate(profiles))[boost["profile"]]
            fighter.boost = source.actions[source.verbs[boost["verb"]]]
            fighter.boost_until = boost["until"]
        fighter.seen = told["seen"]
        self._knowledge.place(fighter)

    def _prepare(self, outlook: Outlook, request: dict[str, Any], held_since: int) -> None:
        outlook.reward = request["reward"]
        outlook.bout.held_since = held_since
        outlook.task = self._task(request["task"]) if "task" in request else None
        if isinstance(outlook, View):
            view = outlook
            view.waypoint = self._spot(request.get("waypoint"))
            view.task_done = request.get("task_done", False)
        elif isinstance(outlook, UnitView):
            self._prepare_unit(outlook, request)

    def _prepare_unit(self, view: UnitView, request: dict[str, Any]) -> None:
        alerts = request["alerts"]
        view.alert_bits = sum([1 << ALERTS.index(name) for name in alerts if name in ALERTS])
        view.points = request["points"]
        view.reserves = request["reserves"]
        for unit in view.unit.tree():
            unit.done = unit.id in request["done"]

    def _task(self, told: dict[str, Any]) -> Task:
        """One order is one object, as in the engine, so a mind can tell when it has a new one."""
        spots = tuple([self._spot(cell) for cell in told["cells"]])
        seat = self._fighter(told["target"]).id if "target" in told else codes.NOBODY
        key = (told["verb"], seat, spots, told["tick"], told["spread"])
        if key not in self._tasks:
            task = Task(self._knowledge.grid, TASKS.index(told["verb"]), seat, spots, told["tick"])
            task.spread = told["spread"]
            self._tasks[key] = task
        return self._tasks[key]
