"""Objectives and stop criteria: whether the battle is over, and who has won."""

from vbattle_engine.body import Body, Camp
from vbattle_engine.state import State
from vbattle_schemas import codes


class Referee:
    def __init__(self, state: State) -> None:
        setup = state.stage.setup
        self._state = state
        self._last_tick = setup.stop.ticks
        self._first_defeat = setup.stop.first_defeat
        self._has_objectives = any([side.objective.kind != "kill" for side in setup.sides])
        self.stop_action = setup.stop.action
        # Otherwise only a death, a forfeit or the last tick can end the battle.
        self.watchful = self._has_objectives or self.stop_action is not None
        self.clear()

    def clear(self) -> None:
        self.over = False
        self.reason = codes.BY_DEATH
        self.winners = self.losers = 0
        self.next_due = self._last_tick
        self._performers = 0  # The sides that have just performed the stopping action.

    def witness(self, body: Body) -> None:
        """Told of each action that completes, if there is a `stop_action`."""
        stop = self.stop_action
        action = body.action()
        if stop is None or action is None or action.name != stop.action:
            return
        faction = body.camp.cause.faction
        names = (body.name, self._state.stage.setup.seats[body.id].group, body.profile.name)
        if stop.warrior in names and (stop.faction or faction) == faction:
            self._performers |= body.camp.cause.teammates

    def review(self) -> None:
        """Step 4 of a tick."""
        state = self._state
        state.shaken = False
        achievers = self._review_objectives() if self._has_objectives else 0
        fallen = 0
        for camp in state.camps:
            if not camp.defeated and (camp.living == 0 or camp.forfeits):
                fallen |= self._defeat(camp, codes.BY_FORFEIT if camp.forfeits else codes.BY_DEATH)
            elif not camp.defeated and self._has_objectives and self._has_failed(camp):
                fallen |= self._defeat(camp, codes.BY_OBJECTIVE)
        if fallen or achievers or self._performers or state.tick >= self._last_tick:
            self._decide(fallen, achievers)

    def halt(self, reason: int) -> None:
        """End in a draw among the alliances that still stand."""
        self._end(reason, 0, self._state.everyone & ~self._standing())

    def report_defeat(self, camp: Camp) -> None:
        state = self._state
        state.report_side(codes.DEFEAT, state.everyone, camp.cause.side, camp.defeated_by, 0)

    def report_end(self) -> None:
        state = self._state
        state.report_side(codes.END, state.everyone, self.reason, self.winners, self.losers)

    def _decide(self, fallen: int, achievers: int) -> None:
        state = self._state
        standing = self._standing()
        achievers &= standing
        if not standing:
            self._end(self.reason, 0, state.everyone & ~fallen)
        elif self._is_one_team(standing):
            self._end(self.reason, standing, state.everyone & ~standing)
        elif achievers:
            self._award(codes.BY_OBJECTIVE, achievers)
        elif self._performers & standing and self.stop_action is not None and self.stop_action.wins:
            self._award(codes.BY_ACTION, self._performers & standing)
        elif self._performers:
            self.halt(codes.BY_ACTION)
        elif fallen and self._first_defeat:
            self.halt(self.reason)
        elif state.tick >= self._last_tick:
            self.halt(codes.BY_TICKS)
        else:
            for body in state.bodies:
                if body.hp > 0 and body.camp.defeated:
                    state.remove(body, codes.NOBODY)
            self.review()  # Their leaving may have given someone else a place.

    def _award(self, reason: int, sides: int) -> None:
        """Rivals who win on the same tick draw with each other."""
        self._end(reason, sides if self._is_one_team(sides) else 0, self._state.everyone & ~sides)

    def _end(self, reason: int, winners: int, losers: int) -> None:
        state = self._state
        self.over = True
        self.reason, self.winners, self.losers = reason, winners, losers
        state.log.fold(state.tick, reason)
        state.log.fold(winners, losers)
        self.report_end()

    def _defeat(self, camp: Camp, reason: int) -> int:
        camp.defeated = True
        self.reason = camp.defeated_by = reason
        self._track_holding(camp, False)
        self.report_defeat(camp)
        return camp.cause.teammates

    def _standing(self) -> int:
        """The sides whose alliance is still in the battle."""
        sides = 0
        for camp in self._state.camps:
            if not camp.defeated:
                sides |= camp.cause.teammates
        return sides

    def _is_one_team(self, sides: int) -> bool:
        for camp in self._state.camps:  # noqa: SIM110 - Cython makes a closure of any().
            if camp.cause.teammates == sides:
                return True
        return False

    def _review_objectives(self) -> int:
        """The sides whose alliance has met an objective. Also finds when one next may."""
        state = self._state
        achievers = 0
        self.next_due = self._last_tick
        for camp in state.camps:
            if camp.defeated or not camp.living or self._has_failed(camp):
                continue
            due = self._wins_at(camp)
            if due <= state.tick:
                achievers |= camp.cause.teammates
            else:
                self.next_due = min(self.next_due, due)
        return achievers

    def _wins_at(self, camp: Camp) -> int:
        """The tick on which a side wins if nothing changes."""
        cause = camp.cause
        if cause.objective == codes.GOAL_HOLD:
            holds = self._count_in_place(camp, True) > 0 and self._count_in_place(camp, False) == 0
            self._track_holding(camp, holds)
            return codes.NEVER if camp.held_since < 0 else camp.held_since + cause.ticks
        if cause.objective == codes.GOAL_REACH:
            return 0 if self._count_in_place(camp, True) >= cause.count else codes.NEVER
        if cause.objective == codes.GOAL_ESCORT:
            return 0 if self._state.bodies[cause.leader].spot in cause.place else codes.NEVER
        return codes.NEVER if cause.objective == codes.GOAL_KILL else cause.ticks

    def _has_failed(self, camp: Camp) -> bool:
        objective = camp.cause.objective
        if objective == codes.GOAL_DEFEND:
            return self._count_in_place(camp, False) > 0 and self._count_in_place(camp, True) == 0
        guards = objective in (codes.GOAL_ESCORT, codes.GOAL_PROTECT)
        return guards and camp.leader_fell_at != codes.NEVER

    def _track_holding(self, camp: Camp, holds: bool) -> None:
        state = self._state
        if holds != (camp.held_since >= 0):
            camp.held_before += 0 if holds else state.tick - camp.held_since
            camp.held_since = state.tick if holds else codes.NOBODY
            state.report_side(codes.HOLD, camp.cause.teammates, camp.cause.side, camp.held_since, 0)

    def _count_in_place(self, camp: Camp, friends: bool) -> int:
        state = self._state
        count = 0
        for spot in camp.cause.place:
            seat = state.crowd.occupant[spot]
            if seat != codes.NOBODY and (state.bodies[seat].team == camp.cause.team) == friends:
                count += 1
        return count
