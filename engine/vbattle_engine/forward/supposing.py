"""Sets a battle's state by hand, from what is known of another battle."""

from vbattle_engine.body import Body
from vbattle_engine.state import State
from vbattle_schemas import codes
from vbattle_schemas.battle import Setup
from vbattle_schemas.files.army import Reward
from vbattle_world.setup.profile import Profile
from vbattle_world.setup.stage import Stage
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.knowledge import Knowledge


def empty_field(setup: Setup, side: int) -> Setup:
    """A setup with nobody deployed, one prompt mind for each side, and no secrets of the others."""
    seats = []
    for seat in setup.seats:
        reward = seat.reward if seat.side == side else Reward()
        blank = {"reserve": True, "at": None, "mind": "", "reaction": 0, "reward": reward}
        seats.append(seat.model_copy(update=blank))
    units = [unit.model_copy(update={"mind": None, "reaction": 0}) for unit in setup.units]
    sides = [each.model_copy(update={"shop": None}) for each in setup.sides]
    actors = {"seats": seats, "units": units, "sides": sides}
    return setup.model_copy(update={"changes": [], "fog": False, "delay": 0} | actors)


def suppose(state: State, knowledge: Knowledge) -> None:
    """Turn a battle on an empty field into the one that this knowledge describes.

    An enemy out of sight is where it was last seen, or else in the middle of its side's zone.
    """
    state.tick = state.log.tick = knowledge.tick
    if state.has_map:
        state.ground = knowledge.ground.snapshot()
    # Those in sight go first, since only their cells are certain.
    for fighter in knowledge.fighters:
        if fighter.seen:
            _take_after(state, state.bodies[fighter.id], fighter)
    for fighter in knowledge.fighters:
        body = state.bodies[fighter.id]
        if fighter.known and not fighter.seen:
            _take_after(state, body, fighter)
        elif not fighter.known and not knowledge.stage.setup.seats[body.id].reserve:
            _guess_at(state, body, knowledge.stage)


def copy_accounts(state: State, original: State) -> None:
    """Copy what knowledge leaves out: what rewards and objectives count, and when each is asked."""
    for camp in state.camps:
        its = original.camps[camp.cause.side]
        camp.deaths, camp.leader_damage = its.deaths, its.leader_damage
        camp.leader_fell_at = its.leader_fell_at
        camp.held_since, camp.held_before = its.held_since, its.held_before
        camp.defeated, camp.defeated_by = its.defeated, its.defeated_by
    for body in state.bodies:
        other = original.bodies[body.id]
        body.dealt, body.taken, body.healed = other.dealt, other.taken, other.healed
        body.kills, body.paid = other.kills, other.paid
        body.entered_at, body.fell_at = other.entered_at, other.fell_at
        body.prompt = other.prompt


def _take_after(state: State, body: Body, fighter: Fighter) -> None:
    if fighter.hp <= 0:
        _lay_out(state, body, fighter)
        return
    if not _enter_near(state, body, fighter.profile, fighter.spot):
        return
    body.hp, body.ep, body.flags = fighter.hp, fighter.ep, fighter.flags
    body.boost, body.boost_until = fighter.boost, fighter.boost_until
    if fighter.due <= state.tick or body.spot != fighter.spot:
        return
    verb = fighter.verb
    if verb == codes.RECOVERING:
        state.recover(body, fighter.profile.actions[fighter.last_verb], fighter.since)
        return
    if verb >= 0:
        aim = fighter.profile.actions[verb].aim
        if fighter.aim_seat == codes.NOBODY and aim in (codes.AT_ENEMY, codes.AT_ALLY):
            verb = codes.WAIT  # Its target is hidden, so all that is known is that it is busy.
        body.deed = fighter.profile.actions[verb]
    body.aim_seat, body.aim_spot = fighter.aim_seat, fighter.aim_spot
    state.occupy(body, verb, fighter.due)
    body.since = fighter.since


def _guess_at(state: State, body: Body, stage: Stage) -> None:
    cause = stage.causes[body.side]
    drawn = body.pool[state.roll(body.id, codes.ROLL_POOL) % len(body.pool)]
    spot = cause.home
    if spot == codes.NOBODY and stage.setup.map:
        spot = stage.middle(tuple([state.grid.spot(cell) for cell in stage.setup.map.cells]))
    _enter_near(state, body, cause.profiles[drawn.index], spot)


def _lay_out(state: State, body: Body, fallen: Fighter) -> None:
    body.copy_from(fallen)
    body.entered_at = body.fell_at = state.tick
    body.seen_by = state.everyone
    body.camp.deaths += 1
    if body.leader:
        body.camp.leader_fell_at = state.tick
    state.touch(body)


def _enter_near(state: State, body: Body, profile: Profile, spot: int) -> bool:
    """Put a warrior on a spot, or on the nearest that is free. With none, it stays out."""
    if state.has_map and not state.can_stand(profile, spot):
        spot = _nearest_free(state, profile, spot)
        if spot == codes.NOBODY:
            return False
    state.enter(body, profile, spot, state.tick)
    return True


def _nearest_free(state: State, profile: Profile, start: int) -> int:
    queue, reached = [start], {start}
    for spot in queue:
        if state.can_stand(profile, spot):
            return spot
        for direction in range(6):
            step = spot + state.grid.steps[direction]
            if step not in reached and state.grid.holds(step):
                reached.add(step)
                queue.append(step)
    return codes.NOBODY
