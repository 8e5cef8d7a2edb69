# cython: boundscheck=True, nonecheck=True
"""What a warrior's mind is shown, and the reading of its answer."""

from vbattle_schemas import codes
from vbattle_schemas.fields import MAX_DURATION, Cell
from vbattle_world.setup.profile import Action
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.orders import Intent, Order, as_order
from vbattle_world.views.outlook import Bout, Outlook

_LONGEST_WAIT = MAX_DURATION  # As a C integer.


class View(Outlook):
    """The battle as one warrior's faction knows it, and what that warrior may do."""

    def __init__(self, bout: Bout, seat: int) -> None:
        Outlook.__init__(self, bout, seat)
        self.me = bout.knowledge.fighters[seat]
        self.intent = Intent()
        self.waypoint = codes.NOBODY
        self.task_done = False
        fighters = self.knowledge.fighters
        duel = len(fighters) == 2 and not self.knowledge.has_map
        self.rival = fighters[1 - seat] if duel else None  # Its one enemy, who is always in reach.

    @property
    def enemy(self) -> Fighter | None:
        """The nearest enemy that the faction sees."""
        return self.nearest_enemy() if self.me.known else None

    @property
    def verbs(self) -> list[str]:
        """The verbs that are legal now. On a map `go` is legal too, to any cell."""
        if not self.me.seen:
            return []
        actions = self.me.profile.actions
        return [action.name for action in actions if self.knowledge.can(self.me, action)]

    @property
    def cancels(self) -> list[str]:
        """The legal verbs that would cut its recovery short now. Any other waits for its end."""
        return [verb for verb in self.verbs if self.me.can_cancel(verb, self.knowledge.tick)]

    def targets(self, verb: str) -> list[Fighter] | list[Cell | None]:
        """The warriors or cells that a verb may be aimed at now."""
        profile = self.me.profile
        if verb not in profile.verbs:
            raise KeyError(f"{self.me.name} has no {verb!r}, only {', '.join(profile.verbs)}")
        action = profile.actions[profile.verbs[verb]]
        knowledge = self.knowledge
        found = [knowledge.found[index] for index in range(self._count_targets(action))]
        if action.aim == codes.AT_CELL:
            return [knowledge.grid.cell(spot) for spot in found]
        return [knowledge.fighters[seat] for seat in found]

    @property
    def choices(self) -> list[Order]:
        """Every legal order, other than `go` and longer waits."""
        knowledge = self.knowledge
        choices: list[Order] = []
        if not self.me.seen:
            return choices
        for action in self.me.profile.actions:
            if action.aim == codes.AT_NOTHING and not action.requires & ~self.me.flags:
                choices.append(Order(action.name))
            for index in range(self._count_targets(action)):
                found = knowledge.found[index]
                target = knowledge.grid.cell(found) if action.aim == codes.AT_CELL else found
                choices.append(Order(action.name, target))
        return choices

    @property
    def goal(self) -> Cell | None:
        """The next waypoint of its task; or else the middle of its objective's place."""
        spot = self.bout.cause.goal if self.waypoint == codes.NOBODY else self.waypoint
        return self.knowledge.grid.cell(spot) if self.knowledge.has_map else None

    def distance(self, to: Fighter | Cell) -> int:
        """Steps over open ground. Without a map everyone is 1 away."""
        if not self.knowledge.has_map:
            return 1
        return self.knowledge.grid.distance(self.spot_of(self.me), self.spot_of(to))

    def route(self, to: Fighter | Cell) -> list[Cell | None] | None:
        """The cells of a cheapest way there, ignoring warriors, or None if there is no way."""
        knowledge = self.knowledge
        spot, goal = self.spot_of(self.me), self.spot_of(to)
        routes = knowledge.ground.routes(self.me.profile.gait)
        field = routes.field(goal, spot)
        if field.costs[spot] == codes.NEVER or not routes.entry_costs[goal]:
            return None
        cells = []
        while spot != goal:
            for direction in range(6):
                step = spot + knowledge.grid.steps[direction]
                entry = routes.entry_costs[step]
                if entry and field.costs[step] == field.costs[spot] - entry:
                    spot = step
                    break
            cells.append(knowledge.grid.cell(spot))
        return cells

    def nearest_enemy(self) -> Fighter | None:
        if self.rival is not None:
            return self.rival
        return self.knowledge.nearest_enemy(self.me, self.lot())

    def choose(self, verb: int, seat: int, spot: int) -> Intent:
        """How a compiled mind answers. The seat or spot is NOBODY where it does not apply."""
        self.intent.verb = verb
        self.intent.seat = seat
        self.intent.spot = spot
        self.intent.ticks = 1
        return self.intent

    def choose_wait(self, ticks: int) -> Intent:
        intent = self.choose(codes.WAIT, codes.NOBODY, codes.NOBODY)
        intent.ticks = min(max(ticks, 1), _LONGEST_WAIT)
        return intent

    def read(self, answer: object) -> int:
        """Put any answer into `intent`. Returns why it is refused, or 0 if it is legal."""
        if answer is not self.intent:
            refusal = self._translate(answer)
            if refusal:
                return refusal
        # `refusal` starts with the same tests. Here they guard the search for a target, and let
        # every order of a duel return without it.
        if not 0 <= self.intent.verb < len(self.me.profile.actions):
            return codes.UNKNOWN_VERB
        action = self.me.profile.actions[self.intent.verb]
        if action.requires & ~self.me.flags:
            return codes.MISSING_STATE
        if action.aim == codes.AT_NOTHING:
            return 0
        if self.intent.seat == codes.NOBODY and action.aim != codes.AT_CELL:
            if self.rival is not None and action.aim == codes.AT_ENEMY:
                self.intent.seat = self.rival.id
                return 0
            self.intent.seat = self.knowledge.natural_target(self.me, action, self.lot())
        return self.knowledge.refusal(self.me, self.intent.verb, self.intent.seat, self.intent.spot)

    def order_of(self, answer: object) -> Order:
        """Any answer as an Order, legal or not. Raises TypeError or ValueError if it is none."""
        if answer is not self.intent:
            return as_order(answer)
        intent = self.intent
        if not 0 <= intent.verb < len(self.me.profile.actions):
            return Order("")
        action = self.me.profile.actions[intent.verb]
        if action.aim == codes.AT_NOTHING:
            return Order(action.name, ticks=intent.ticks)
        if action.aim == codes.AT_CELL and self.knowledge.has_map:
            return Order(action.name, self.knowledge.grid.cell(intent.spot))
        return Order(action.name, None if intent.seat < 0 else intent.seat)

    def __repr__(self) -> str:
        return f"<view of {self.me!r} at tick {self.knowledge.tick}>"

    def _translate(self, answer: object) -> int:
        verbs = self.me.profile.verbs
        if type(answer) is str:
            self.choose(verbs.get(answer, codes.NOBODY), codes.NOBODY, codes.NOBODY)
            return 0
        try:
            order = as_order(answer)
        except Exception:  # An answer's own methods may raise anything.
            return codes.MALFORMED
        if order.verb is None or order.ticks < 1 or len(order.cells) > 1:
            return codes.MALFORMED
        intent = self.choose(verbs.get(order.verb, codes.NOBODY), codes.NOBODY, codes.NOBODY)
        intent.ticks = min(order.ticks, _LONGEST_WAIT)
        if order.target is not None:
            fighters = self.knowledge.fighters
            if isinstance(order.target, str) or not 0 <= order.target < len(fighters):
                return codes.BAD_TARGET
            intent.seat = order.target
            if intent.verb == codes.GO:
                intent.spot = fighters[intent.seat].spot
        if order.cells:
            if not self.knowledge.has_map:
                return codes.BAD_CELL
            intent.spot = self.knowledge.grid.spot(order.cells[0])
            if intent.spot == codes.NOBODY:
                return codes.BAD_CELL
            if order.target is None and intent.verb >= codes.FIRST_ACTION:
                # An action on a warrior may name the cell where that warrior stands.
                intent.seat = self.knowledge.crowd.occupant[intent.spot]
                aim = self.me.profile.actions[intent.verb].aim
                if intent.seat == codes.NOBODY and aim in (codes.AT_ENEMY, codes.AT_ALLY):
                    return codes.BAD_TARGET
        return 0

    def _count_targets(self, action: Action) -> int:
        if action.aim == codes.AT_NOTHING or action.requires & ~self.me.flags or not self.me.seen:
            return 0
        return self.knowledge.targets(self.me, action)
