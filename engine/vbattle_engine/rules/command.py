"""The chain of command: waking commanders, and passing their orders down."""

import math

from vbattle_engine.body import Body
from vbattle_engine.rules.recruiting import Recruiter, Treasury
from vbattle_engine.state import State
from vbattle_schemas import codes
from vbattle_schemas.events import TASKS
from vbattle_schemas.fields import MAX_TICKS
from vbattle_world.views.orders import Order, Task
from vbattle_world.views.unit_view import Unit, UnitView

COMMAND_PACE = 10
"""News wakes a commander at most once in this many ticks. Orders and timers do not wait."""


class Post:
    """One unit as it truly is."""

    def __init__(self, actor: int, view: UnitView | None) -> None:
        self.id = actor
        self.view = view  # None if nobody commands it.
        self.parent: Post | None = None
        self.posts: list[Post] = []
        self.bodies: list[Body] = []  # Those who answer to it directly.
        self.treasury: Treasury | None = None
        self.clear()

    def clear(self) -> None:
        self.alerts = codes.ALERT_START
        self.asked_at = -COMMAND_PACE
        self.timer = codes.NEVER
        self.task: Task | None = None  # From above.
        self.standing: Task | None = None  # Its own last order to everyone, for newcomers.
        self.charged = self.finished = 0  # Its warriors who have a task, and those done with it.
        self.done = False
        self.open = False  # Its commander has been asked, and has not answered.

    def alert(self, alerts: int) -> None:
        """Tell this unit and all above it."""
        self.alerts |= alerts
        if self.parent is not None:
            self.parent.alert(alerts)

    def count(self, charged: int, finished: int) -> None:
        self.charged += charged
        self.finished += finished
        done = self.finished > 0 and 2 * self.finished >= self.charged
        if done and not self.done:
            self.alert(codes.ALERT_DONE)
        self.done = done
        if self.parent is not None:
            self.parent.count(charged, finished)

    def due(self, tick: int) -> int:
        """When its commander is next to be woken, as things stand on this tick."""
        if self.view is None or self.open:
            return codes.NEVER
        if self.alerts & codes.ALERT_ORDERS:
            return tick
        news = self.asked_at + COMMAND_PACE if self.alerts else codes.NEVER
        return max(tick, min(self.timer, news))


class Command:
    def __init__(self, state: State, recruiter: Recruiter, views: dict[int, UnitView]) -> None:
        setup = state.stage.setup
        self._state = state
        self._recruiter = recruiter
        self._first = len(state.bodies)
        actors = range(self._first, self._first + len(setup.units))
        self.posts = tuple([Post(actor, views.get(actor)) for actor in actors])
        for post in self.posts:
            parent = setup.units[post.id - self._first].parent
            if parent is not None:
                post.parent = self.post(parent)
                self.post(parent).posts.append(post)
        for treasury in recruiter.treasuries:
            self.post(setup.sides[treasury.cause.side].unit).treasury = treasury
        for body in state.bodies:
            self.post(body.unit).bodies.append(body)
        for actor in views:
            for seat in state.stage.members[actor - self._first]:
                self._state.bodies[seat].commanded = True
        self.active = len(views) > 0
        self._roused: list[Body] = []  # Waiting warriors whose new orders wake them next tick.

    def post(self, actor: int) -> Post:
        return self.posts[actor - self._first]

    def view(self, actor: int) -> UnitView:
        view = self.post(actor).view
        if view is None:
            raise ValueError("nobody commands that unit")
        return view

    def clear(self) -> None:
        self._roused = []
        for post in self.posts:
            post.clear()

    def next_due(self) -> int:
        tick = self._state.tick + 1
        due = tick if self._roused else self._recruiter.next_due()
        for post in self.posts:
            due = min(due, post.due(tick))
        return due

    def hear_of_blow(self, body: Body) -> None:
        """Told of each warrior that was struck, once the damage has landed."""
        post = self.post(body.unit)
        post.alert(codes.ALERT_UNDER_FIRE if body.hp > 0 else codes.ALERT_LOSSES)
        if body.hp <= 0 and body.task is not None:
            post.count(-1, -1 if body.task_done else 0)
            body.task = None

    def review(self) -> None:
        """Gather this tick's news."""
        state = self._state
        for body in self._roused:
            state.wake(body)
        self._roused = []
        for index in range(state.freed.count):
            self._follow_route(state.bodies[state.freed.seats[index]])
        for body in state.bodies:
            if body.spotted:
                body.spotted = False
                self.post(body.unit).alert(codes.ALERT_SPOTTED)
            if body.wanted and body.hp <= 0:
                self._close_tasks_about(body)
        for post in self.posts:
            if post.treasury is not None and self._recruiter.pay(post.treasury):
                post.alerts |= codes.ALERT_FUNDS

    def summon(self, post: Post) -> UnitView | None:
        """The view of a unit, made ready, if its commander is to be asked on this tick."""
        state = self._state
        view = post.view
        if view is None or post.due(state.tick) > state.tick:
            return None
        view.alert_bits = post.alerts | (codes.ALERT_TIMER if post.timer <= state.tick else 0)
        post.alerts = 0
        post.asked_at = state.tick
        if post.timer <= state.tick:
            post.timer = codes.NEVER
        if state.camps[view.bout.cause.side].defeated or not self._has_anyone(post):
            return None
        view.task = post.task
        self._tell_done(view.unit)
        if post.treasury is not None:
            view.points, view.reserves = post.treasury.points, post.treasury.reserves()
        post.open = True
        return view

    def obey(self, view: UnitView) -> None:
        """Carry out the legal orders that a commander has given."""
        post = self.post(view.id)
        post.open = False
        if self._state.camps[view.bout.cause.side].defeated:  # The answer came too late.
            return
        for order in view.orders:
            kind = TASKS.index(order.verb)
            if kind == codes.TASK_RECRUIT:
                self._recruit(post, view, order)
                continue
            state = self._state
            spots = tuple([state.grid.spot(cell) for cell in order.cells])
            seat = codes.NOBODY if order.target is None else int(order.target)
            task = Task(state.grid, kind, seat, spots, state.tick)
            to = codes.NOBODY if order.to is None else order.to
            ticks = min(order.ticks, MAX_TICKS)
            self.report(post, task, to, ticks, codes.NOBODY)
            state.log.fold(post.id, kind)
            if kind == codes.TASK_WAIT:
                post.timer = state.tick + ticks if ticks else codes.NEVER
            elif to == codes.NOBODY:
                self._pass_down(post, task)
            elif to < self._first:
                self._charge(state.bodies[to], task)
            else:
                self._hand_over(self.post(to), task)

    def report(self, post: Post, task: Task, to: int, ticks: int, profile: int) -> None:
        log = self._state.log
        if log.on:
            seen_by = 1 << self._state.stage.setup.units[post.id - self._first].side
            last = task.spots[len(task.spots) - 1] if task.spots else codes.NOBODY
            log.add(codes.ORDER, seen_by, post.id, task.seat, task.kind, last)
            log.values(to, len(task.spots), ticks, profile)
            for spot in task.spots:
                log.add(codes.WAYPOINT, seen_by, post.id, codes.NOBODY, codes.FREE, spot)

    def _tell_done(self, unit: Unit) -> None:
        unit.done = self.post(unit.id).done
        for below in unit.units:
            self._tell_done(below)

    def _recruit(self, post: Post, view: UnitView, order: Order) -> None:
        state = self._state
        for profile in view.bout.cause.shop:
            if profile.name == order.target and post.treasury is not None:
                task = Task(state.grid, codes.TASK_RECRUIT, codes.NOBODY, (), state.tick)
                self.report(post, task, codes.NOBODY, 1, profile.index)
                body = self._recruiter.recruit(post.treasury, profile)
                if body is not None and post.standing is not None:
                    self._charge(body, post.standing)
                return

    def _hand_over(self, post: Post, task: Task) -> None:
        post.task = task
        if post.view is None:
            self._pass_down(post, task)
        else:
            post.alerts |= codes.ALERT_ORDERS

    def _pass_down(self, post: Post, task: Task) -> None:
        post.standing = task
        size = len(self._state.stage.members[post.id - self._first])
        task.spread = max(task.spread, 1 + math.isqrt(size // 3))
        for body in post.bodies:
            self._charge(body, task)
        for below in post.posts:
            self._hand_over(below, task)

    def _charge(self, body: Body, task: Task) -> None:
        if body.hp <= 0:
            return
        self.post(body.unit).count(1 if body.task is None else 0, -1 if body.task_done else 0)
        body.task = task
        body.task_done = False
        body.leg = 0
        stays = task.kind in (codes.TASK_HOLD, codes.TASK_COVER)
        body.waypoint = task.spots[0] if task.spots else body.spot if stays else codes.NOBODY
        if task.kind == codes.TASK_WITHDRAW and not task.spots:
            body.waypoint = body.camp.cause.home
        if task.seat != codes.NOBODY:
            self._state.bodies[task.seat].wanted = True
        if body.verb == codes.WAIT or body.verb == codes.FREE:
            self._roused.append(body)

    def _follow_route(self, body: Body) -> None:
        task = body.task
        if task is None or body.task_done or body.waypoint == codes.NOBODY:
            return
        while self._has_passed(body, task):
            if body.leg + 1 >= len(task.spots):
                if task.seat == codes.NOBODY:
                    self._finish(body)
                return
            body.leg += 1
            body.waypoint = task.spots[body.leg]

    def _has_passed(self, body: Body, task: Task) -> bool:
        """Whether a warrior is done with its waypoint, as far as its side knows."""
        if task.kind in (codes.TASK_BREACH, codes.TASK_SMOKE):
            ground = body.view.knowledge.ground if self._state.fog else self._state.ground
            if task.has_work_at(ground, body.waypoint):
                return False
            if body.leg + 1 == len(task.spots):
                return True
        return self._state.grid.distance(body.spot, body.waypoint) <= task.spread

    def _close_tasks_about(self, fallen: Body) -> None:
        """An order about a warrior is done when that warrior is seen to fall."""
        # Under a delay, its enemies see that later.
        fallen.wanted = self._state.tick - self._state.delay < fallen.fell_at
        for body in self._state.bodies:
            if fallen.wanted and body.team != fallen.team:
                continue
            knows = fallen.seen_by & body.camp.cause.teammates
            if body.task is not None and body.task.seat == fallen.id and knows:
                self._finish(body)

    def _finish(self, body: Body) -> None:
        if not body.task_done:
            body.task_done = True
            self.post(body.unit).count(0, 1)

    def _has_anyone(self, post: Post) -> bool:
        for body in post.bodies:
            if body.hp > 0:
                return True
        for below in post.posts:  # noqa: SIM110 - Cython makes a closure of any().
            if self._has_anyone(below):
                return True
        return False
