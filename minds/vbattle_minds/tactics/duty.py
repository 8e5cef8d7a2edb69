"""Where a warrior ought to be. Every task and every objective comes down to these few terms."""

from vbattle_minds.tactics.chart import Chart
from vbattle_schemas import codes
from vbattle_world.dice import mix
from vbattle_world.views.orders import Task
from vbattle_world.views.view import View

_GARRISON = 4  # How far from what they guard its defenders go.
_VANGUARD = 4  # How many steps an escort walks ahead of its leader.


def _berth(view: View) -> int:
    """The middle of its objective's place or, if it cannot step there, the nearest spot it can."""
    me, knowledge, cause = view.me, view.knowledge, view.bout.cause
    best = cause.goal
    if knowledge.can_enter(me, best):
        return best
    least = 1e18
    for spot in cause.place:
        jitter = (mix(view.seed, knowledge.grid.tickets[spot]) & 1023) * 1e-6
        flight = knowledge.grid.crow_flight(me.spot, spot) + jitter
        if flight < least and knowledge.can_enter(me, spot):
            best, least = spot, flight
    return best


class Duty:
    def __init__(self) -> None:
        self._clear()

    def read(self, view: View, chart: Chart) -> None:
        self._clear()
        cause = view.bout.cause
        guarded = cause.objective in (codes.GOAL_ESCORT, codes.GOAL_PROTECT)
        self.precious = guarded and view.me.leader and chart.escorts > 0
        ordered = view.task is not None and self._read_task(view, view.task)
        if not ordered and cause.objective != codes.GOAL_KILL:
            self._read_objective(view, chart)

    def _clear(self) -> None:
        self.anchor = codes.NOBODY  # The spot to make for. Without one, it hunts.
        self.spread = 0  # How near to the anchor is near enough.
        self.leash = codes.NEVER  # How far from the anchor it goes to fight.
        self.hurries = False  # It fights only if its way is blocked.
        self.hides = False  # It looks for cover, whatever its grade.
        self.precious = False  # Its death loses the battle.
        self.reason = "advancing"

    def _post(self, anchor: int, spread: int, leash: int, reason: str) -> None:
        self.anchor, self.spread, self.leash, self.reason = anchor, spread, leash, reason

    def _read_task(self, view: View, task: Task) -> bool:
        """Returns False if the task leaves the warrior to its own judgement."""
        knowledge = view.knowledge
        # A route comes before a target, up to its last waypoint.
        last = task.spots[len(task.spots) - 1] if task.spots else codes.NOBODY
        if task.seat != codes.NOBODY and view.waypoint == last:
            other = knowledge.fighters[task.seat]
            if task.kind == codes.TASK_SUPPORT and other.seen:
                self._post(other.spot, task.spread + 1, task.spread + 3, "supporting, as ordered")
            elif other.seen:
                self._post(other.spot, 1, 0, "going for its target, as ordered")
                self.hurries = knowledge.distance(view.me, other) > view.knowledge.stage.radius
            return other.seen
        if view.waypoint == codes.NOBODY:
            return False
        if task.kind in (codes.TASK_ATTACK, codes.TASK_SUPPORT):
            if not view.task_done:
                self._post(view.waypoint, task.spread, codes.NEVER, "attacking, as ordered")
            return not view.task_done
        if task.kind in (codes.TASK_BREACH, codes.TASK_SMOKE):
            self._stand_by(view, task, last)
            return True
        if task.kind == codes.TASK_HOLD:
            self._post(view.waypoint, task.spread, task.spread + 1, "holding, as ordered")
        elif task.kind == codes.TASK_COVER:
            self._post(view.waypoint, task.spread + 1, 0, "taking cover, as ordered")
            self.hides = True
        else:
            reason = "moving, as ordered" if task.kind == codes.TASK_MOVE else "withdrawing"
            self._post(view.waypoint, task.spread, task.spread, reason)
            self.hurries = not view.task_done
        if not view.task_done:
            self.spread = task.spread
        return True

    def _stand_by(self, view: View, task: Task, last: int) -> None:
        """Follow the route of a breach or a screen, but leave room for those who do the work."""
        at_work = view.waypoint == last or task.has_work_at(view.knowledge.ground, view.waypoint)
        spread = task.spread + (2 if at_work else 0)
        self._post(view.waypoint, spread, spread + 1, "standing by, as ordered")
        self.hurries = not at_work

    def _read_objective(self, view: View, chart: Chart) -> None:
        me, knowledge, cause = view.me, view.knowledge, view.bout.cause
        if cause.objective == codes.GOAL_REACH:
            self.hurries = not chart.in_place[me.spot]
            self._post(_berth(view) if self.hurries else cause.goal, 0, 0, "making for its goal")
        elif cause.objective in (codes.GOAL_HOLD, codes.GOAL_DEFEND):
            keeper = knowledge.crowd.occupant[cause.goal]
            leash = _GARRISON if cause.objective == codes.GOAL_DEFEND else codes.NEVER
            # Someone has to stand in the middle, and the rest are free to fight around it.
            vacant = keeper == codes.NOBODY and knowledge.grid.distance(me.spot, cause.goal) <= 2
            if keeper == me.id or vacant:
                self._post(cause.goal, 0, 0, "standing on its objective")
            else:
                kept = keeper != codes.NOBODY and knowledge.fighters[keeper].team == me.team
                self._post(cause.goal, 2 if kept else 0, leash, "playing its objective")
        elif cause.objective == codes.GOAL_ESCORT:
            self._read_escort(view)
        elif cause.objective == codes.GOAL_SURVIVE or self.precious:
            self._post(cause.home, 2, 0 if self.precious else _GARRISON, "keeping safe")
            self.hides = True
        elif cause.ticks != codes.NEVER:
            self._post(knowledge.fighters[cause.leader].spot, 2, _GARRISON, "guarding its leader")

    def _read_escort(self, view: View) -> None:
        me, knowledge, goal = view.me, view.knowledge, view.bout.cause.goal
        leader = knowledge.fighters[view.bout.cause.leader]
        if me is leader:
            self._post(_berth(view), 0, 0, "making for its goal")
            self.hurries = not self.precious or knowledge.grid.distance(me.spot, goal) <= 3
            return
        lead = knowledge.route_cost(leader, leader.spot, goal)
        lead -= knowledge.route_cost(leader, me.spot, goal)
        ahead = lead > _VANGUARD * leader.profile.actions[codes.MOVE].ap
        self._post(me.spot if ahead else goal, 0, codes.NEVER, "escorting its leader")
