"""A battle as it stands, told in events, for a viewer that joins in the middle."""

import numpy as np
from numpy.typing import NDArray

from vbattle_engine.body import Body
from vbattle_engine.perception.perception import Perception
from vbattle_engine.rules.command import Command
from vbattle_engine.rules.landscape import Landscape
from vbattle_engine.rules.recruiting import Recruiter
from vbattle_engine.rules.referee import Referee
from vbattle_engine.state import State
from vbattle_schemas import codes


def snapshot_of(
    state: State,
    landscape: Landscape,
    perception: Perception,
    recruiter: Recruiter,
    command: Command,
    referee: Referee,
) -> NDArray[np.int32]:
    """The events are written at the end of the log, and then taken off it."""
    log = state.log
    first = log.count
    log.on = True
    for body in state.bodies:
        if body.known:
            state.report_presence(body)
    for body in state.bodies:
        if body.known:
            _report_body(state, command, body)
    for spot in landscape.altered:
        landscape.report(spot, perception.sides_knowing(spot))
    for camp in state.camps:
        if camp.held_since >= 0:
            state.report_side(codes.HOLD, camp.cause.teammates, camp.cause.side, camp.held_since, 0)
        if camp.defeated:
            referee.report_defeat(camp)
    for treasury in recruiter.treasuries:
        recruiter.report(treasury)
    if referee.over:
        referee.report_end()
    events = log.events(first)
    log.count = first
    return events


def _report_body(state: State, command: Command, body: Body) -> None:
    log = state.log
    if body.hp <= 0:
        log.add(codes.DEATH, body.seen_by, body.id, codes.NOBODY, codes.FREE, body.spot)
        return
    if body.verb >= 0:
        state.report_declaration(body)
    elif body.verb == codes.STUNNED:
        state.report(codes.STUN, body, body.due, 0)
    elif body.verb == codes.RECOVERING:
        state.report_recovery(body)
    boost = body.boost_at(state.tick)
    if boost is not None:
        log.add(codes.BOOST, body.seen_by, body.booster, body.id, boost.verb, codes.NOBODY)
        log.values(body.boost_until, 0, 0, 0)
    if body.task is not None:
        command.report(command.post(body.unit), body.task, body.id, 1, codes.NOBODY)
