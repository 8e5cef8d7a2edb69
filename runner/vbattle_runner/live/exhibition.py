"""Battles that go on after a tournament, only to be watched."""

import secrets
from dataclasses import replace

from vbattle_runner.live.broadcast import Broadcast
from vbattle_runner.minds.factory import make_mind
from vbattle_runner.play.plan import Shard
from vbattle_runner.play.series import Series
from vbattle_runner.play.setup_cache import SetupCache
from vbattle_runner.tournament.validation import GivenMinds
from vbattle_runner.tournament_runner import TournamentRunner

_BATTLES = 2_000_000_000


def exhibit(runner: TournamentRunner, broadcast: Broadcast) -> None:
    """Play one battle after another, on a new seed and at a watchable pace, and record nothing."""
    plan = replace(runner.plan(), memories=runner.stored_memories())
    changes = {"battles": _BATTLES, "lanes": 1, "replays": 0}
    loaded = replace(plan.loaded, tournament=plan.tournament.model_copy(update=changes))
    given = _trained_minds(runner) | plan.given
    plan = replace(plan, loaded=loaded, seed=secrets.randbits(53), given=given, setups=SetupCache())
    # Nothing counts here, so a mind may come and go.
    plan = replace(plan, may_fail=frozenset(plan.tournament.factions))
    if plan.remotes:
        plan.remotes.allow_forfeits()
    series = Series(plan, Shard(plan.tournament.series, 0, _BATTLES), lambda batch: None)
    broadcast.phase = "exhibition"
    broadcast.leases.idle_speed = broadcast.leases.watchable_speed
    broadcast.watch(series)
    series.play()


def _trained_minds(runner: TournamentRunner) -> GivenMinds:
    """Each faction's own learner, with what it knew when the last series ended."""
    learned = runner.totals.learned
    given: GivenMinds = {}
    for role in runner.roles.stateful:
        if role.path == "mind" and role.spec.use and (role.faction, role.path) in learned:
            mind = given[role.faction] = make_mind(runner.loaded, role, {})
            mind.load(learned[role.faction, role.path])
    return given
