"""`novice`, `soldier` and `veteran`: one way of deciding, with more of its skills in use."""

from typing import Any

from vbattle_minds.tactics.arms import Arms
from vbattle_minds.tactics.chart import Chart, chart_of
from vbattle_minds.tactics.duty import Duty
from vbattle_minds.tactics.kit import Kit
from vbattle_minds.tactics.legs import Legs, foes_near
from vbattle_minds.tactics.options import NoviceOptions, SoldierOptions, VeteranOptions
from vbattle_minds.tactics.quartermaster import purchases
from vbattle_minds.tactics.trail import Trail
from vbattle_schemas import codes
from vbattle_world.dice import mix
from vbattle_world.mind import Mind
from vbattle_world.setup.stage import ABSENT
from vbattle_world.views.orders import Intent, Task
from vbattle_world.views.outlook import Bout
from vbattle_world.views.unit_view import UnitView
from vbattle_world.views.view import View

_STANDOFF = 2  # How near healers and leaders let the enemy come.
_PATIENT_RANGE = 6
_MOST_HALTS = 4


class Novice(Mind):
    """Gets out of danger, or else acts on what is in reach, or else moves, or else rests."""

    Options = NoviceOptions
    stateless = True

    def __init__(self, **options: Any) -> None:
        given = self.Options(**options)
        self._spacing, self._ground = given.spacing, given.ground
        self._cohesion, self._alert = given.cohesion, given.alert
        self._arms = Arms(given.focus, given.foresight, given.caution)
        self._legs = Legs(given.spacing, given.ground)
        self._duty = Duty()
        self._chart: Chart = ABSENT  # That of the last bout that it decided in.

    def begin(self, bout: Bout) -> None:
        self._chart = chart_of(bout)

    def command(self, view: UnitView) -> Any:
        return purchases(view)

    def decide(self, view: View) -> Any:
        if self._chart is None or self._chart.bout is not view.bout:
            self._chart = chart_of(view.bout)
        chart = self._chart
        if chart.tick != view.knowledge.tick:
            chart.catch_up()
            self._arms.catch_up(chart)
        kit = chart.kit(view.me)
        if not view.knowledge.has_map:
            return self._act(view) if self._arms.choose(view, chart, kit) else self._idle(view)
        self._duty.read(view, chart)
        intent = self._get_clear(view, kit)
        if intent is not None:
            return intent
        burning = chart.is_hazard(view.me.spot)
        if self._arms.choose(view, chart, kit):
            if burning:
                spot = self._legs.close_in(view, chart, kit.reach)
                intent = self._step(view, spot, "leaving a hazard")
            return self._act(view) if intent is None else intent
        intent = self._manoeuvre(view, kit)
        if intent is None and burning and not chart.in_place[view.me.spot]:
            intent = self._step(view, self._legs.anywhere(view, chart), "leaving a hazard")
        return self._idle(view) if intent is None else intent

    def _get_clear(self, view: View, kit: Kit) -> Intent | None:
        """The moves that come before fighting."""
        chart, duty = self._chart, self._duty
        if view.task is not None and view.task.kind in (codes.TASK_BREACH, codes.TASK_SMOKE):
            intent = self._work(view, kit, view.task)
            if intent is not None:
                return intent
        if duty.hurries:
            intent = self._march(view)
            if intent is not None:
                return intent
        if duty.precious:
            return self._step(view, self._legs.give_ground(view, chart, _STANDOFF), "keeping safe")
        if self._spacing and (kit.shoots or kit.nurses) and self._can_slip_away(view):
            return self._step(view, self._legs.give_ground(view, chart, 1), "keeping its distance")
        return None

    def _work(self, view: View, kit: Kit, task: Task) -> Intent | None:
        """Breach or lay smoke as ordered, or step towards doing so, if it has the means."""
        me, knowledge, spot = view.me, view.knowledge, view.waypoint
        tool = kit.smoke
        if task.kind == codes.TASK_BREACH:
            tool = me.profile.way_through(knowledge.ground, knowledge.ground.terrain[spot])
        if tool is None or tool.requires & ~me.flags:
            return None
        if not task.has_work_at(knowledge.ground, spot):
            return None
        if knowledge.refusal(me, tool.verb, codes.NOBODY, spot):
            step = knowledge.next_step(me, me.spot, spot, mix(view.lot(), 0))
            return self._step(view, step, "going to its work, as ordered")
        self._explain(view, "at work, as ordered")
        return view.choose(tool.verb, codes.NOBODY, spot)

    def _can_slip_away(self, view: View) -> bool:
        """Whether it is beside enemies, and none would gain by following it."""
        me, knowledge = view.me, view.knowledge
        count = foes_near(view, me.spot, 1)
        for index in range(count):
            foe = knowledge.fighters[knowledge.found[index]]
            quick = foe.profile.actions[codes.MOVE].ap <= me.profile.actions[codes.MOVE].ap
            if quick and foe.aim_seat in (me.id, codes.NOBODY):
                return False
        return count > 0

    def _manoeuvre(self, view: View, kit: Kit) -> Intent | None:
        me, chart, duty, grid = view.me, self._chart, self._duty, view.knowledge.grid
        if kit.nurses and duty.leash:
            spot = self._towards_patient(view)
            if spot != codes.NOBODY and self._is_on_leash(view, spot):
                return self._step(view, spot, "going to the wounded")
        if duty.anchor == codes.NOBODY:
            return self._hunt(view, kit, chart.trail(me))
        if chart.contact and duty.leash:
            trail = chart.trail(me)
            near = trail.steps(me.spot) <= self._alert + kit.reach + 2
            if near and grid.distance(me.spot, duty.anchor) <= duty.leash:
                return self._hunt(view, kit, trail)
        if grid.distance(me.spot, duty.anchor) > duty.spread:
            return self._march(view)
        if view.bout.cause.objective == codes.GOAL_ESCORT and chart.in_place[me.spot]:
            return self._step(view, self._legs.anywhere(view, chart), "making way")
        if duty.hides or self._ground:
            spot = self._legs.improve(view, chart, duty.anchor, duty.spread)
            return self._step(view, spot, "taking better ground")
        return None

    def _hunt(self, view: View, kit: Kit, trail: Trail) -> Intent | None:
        me, chart, legs = view.me, self._chart, self._legs
        close = trail.steps(me.spot) <= 8
        if close and not chart.contact:
            chart.search_around(me)
        if trail.costs[me.spot] == codes.NEVER:
            return self._cast_about(view)
        if kit.smoke is not None and self._ground:
            intent = self._lay_smoke(view, kit)
            if intent is not None:
                return intent
        hangs_back = self._spacing and kit.nurses and chart.escorts > 0
        spot = codes.NOBODY
        if chart.contact and not kit.shoots and not hangs_back and close:
            spot = legs.close_in(view, chart, kit.reach)
        if spot == codes.NOBODY:
            if self._cohesion and self._is_ahead(view, kit, trail):
                return None
            spot = legs.follow(view, chart, trail)
        if spot == codes.NOBODY and kit.shoots:
            spot = legs.give_ground(view, chart, kit.near - 1)
        if spot == codes.NOBODY or not self._is_on_leash(view, spot):
            return None
        if hangs_back and foes_near(view, spot, _STANDOFF):
            return None
        return self._step(view, spot, "closing in" if chart.contact else "searching")

    def _is_ahead(self, view: View, kit: Kit, trail: Trail) -> bool:
        """Whether it should let the rest catch up, which it will not do under attack."""
        me = view.me
        steps = trail.steps(me.spot)
        if steps <= 4 or self._chart.doom[me.id] > 0 or self._duty.anchor != codes.NOBODY:
            return False
        ahead = steps < trail.rear() - (0 if kit.shoots else 2)
        # It counts its halts, since the rest may have orders that keep them from ever coming.
        view.last_state = view.last_state + 1 if ahead and view.last_state < _MOST_HALTS else 0
        return view.last_state > 0

    def _cast_about(self, view: View) -> Intent | None:
        """No trail reaches it, so it gets as near as it can to an enemy, or wanders."""
        chart, knowledge = self._chart, view.knowledge
        if not chart.contact:
            chart.search_afresh()
        if not foes_near(view, view.me.spot, knowledge.stage.sight):
            return self._step(view, self._legs.anywhere(view, chart), "looking for a way")
        foe = knowledge.fighters[knowledge.found[0]]
        return self._step(view, self._legs.towards(view, chart, foe.spot), "closing in")

    def _towards_patient(self, view: View) -> int:
        me, knowledge = view.me, view.knowledge
        far = min(_PATIENT_RANGE, knowledge.stage.radius)
        sight = knowledge.ground.sight
        spot = codes.NOBODY
        worst = 0.25
        for index in range(knowledge.crowd.find(sight, me.spot, codes.AT_ALLY, me.team, 2, far)):
            friend = knowledge.fighters[knowledge.found[index]]
            if friend.hp == friend.profile.hp:
                continue
            wound = 1 - friend.hp / friend.profile.hp + (mix(view.lot(), friend.id) & 1023) * 1e-9
            if wound > worst:
                spot, worst = friend.spot, wound
        if spot != codes.NOBODY and self._chart.escorts:
            spot = self._legs.towards(view, self._chart, spot)
            if spot != codes.NOBODY and not foes_near(view, spot, 1):
                return spot
        return codes.NOBODY

    def _lay_smoke(self, view: View, kit: Kit) -> Intent | None:
        """Blind a shooter that is aiming at a friend from beyond the smoke's own reach."""
        me, knowledge, smoke = view.me, view.knowledge, kit.smoke
        if smoke is None or me.ep < 2 * smoke.cost or smoke.requires & ~me.flags:
            return None
        shooters = 0
        nearest = codes.NOBODY
        for index in range(foes_near(view, me.spot, knowledge.stage.sight)):
            foe = knowledge.fighters[knowledge.found[index]]
            distance = knowledge.distance(me, foe)
            if distance <= 2:
                return None
            if self._chart.kit(foe).shoots and foe.verb >= codes.FIRST_ACTION:
                shooters += 1
                if view.dice.below(shooters) == 0:
                    nearest = foe.spot
        best = codes.NOBODY
        least = 0.0
        for index in range(knowledge.targets(me, smoke) if shooters else 0):
            spot = knowledge.found[index]
            flight = knowledge.grid.crow_flight(spot, nearest) + view.dice.random()
            if best == codes.NOBODY or flight < least:
                best, least = spot, flight
        if best == codes.NOBODY or knowledge.ground.smoky[best]:
            return None
        self._explain(view, "laying smoke against shooters")
        return view.choose(smoke.verb, codes.NOBODY, best)

    def _is_on_leash(self, view: View, spot: int) -> bool:
        duty = self._duty
        if duty.anchor == codes.NOBODY:
            return True
        return view.knowledge.grid.distance(spot, duty.anchor) <= duty.leash

    def _march(self, view: View) -> Intent | None:
        """A step of the way to its anchor, if there is one to take."""
        me, duty = view.me, self._duty
        spot = view.knowledge.next_step(me, me.spot, duty.anchor, mix(view.lot(), 0))
        if spot == codes.NOBODY or (duty.precious and not self._is_safe(view, spot)):
            return None
        return self._step(view, spot, duty.reason)

    def _is_safe(self, view: View, spot: int) -> bool:
        return self._duty.hurries or not foes_near(view, spot, _STANDOFF + 3)

    def _step(self, view: View, spot: int, reason: str) -> Intent | None:
        if spot == codes.NOBODY:
            return None
        me, knowledge = view.me, view.knowledge
        terrain = knowledge.ground.terrain[spot]
        if me.profile.gait.ticks[terrain]:
            self._chart.claims[spot] = knowledge.tick + me.profile.gait.ticks[terrain]
            self._explain(view, reason)
            return view.choose(codes.MOVE, codes.NOBODY, spot)
        clearing = me.profile.way_through(knowledge.ground, terrain)
        if clearing is None:
            return None
        self._explain(view, "clearing the way")
        return view.choose(clearing.verb, codes.NOBODY, spot)

    def _act(self, view: View) -> Intent:
        action, seat = self._arms.action, self._arms.seat
        assert action is not None
        if self._chart.noting:
            view.note(self._arms.reason(view))
        return view.choose(action.verb, seat, codes.NOBODY)

    def _idle(self, view: View) -> Intent:
        profile = view.me.profile
        if view.me.ep <= profile.ep - profile.recover:
            self._explain(view, "resting while it can")
            return view.choose(codes.REST, codes.NOBODY, codes.NOBODY)
        self._explain(view, "standing its ground")
        return view.choose_wait(profile.actions[codes.MOVE].ap)

    def _explain(self, view: View, reason: str) -> None:
        if self._chart.noting:
            view.note(reason)


class Soldier(Novice):
    Options = SoldierOptions


class Veteran(Novice):
    Options = VeteranOptions
