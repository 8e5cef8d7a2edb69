"""Keeps remote minds seated from one trial to the next."""

import secrets
import time
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import count
from typing import Any

from vbattle_broker.protocol.engine_side.channel_loop import ChannelLoop
from vbattle_broker.protocol.engine_side.name_claims import NameClaims
from vbattle_broker.transport import connect
from vbattle_evolution.matchups import Matchup
from vbattle_launch.mind_process import temporary_broker
from vbattle_runner.minds.remote_minds import RemoteMinds
from vbattle_runner.tournament.setup_builder import MindRole
from vbattle_world.mind import Mind


class _Numbering(RemoteMinds):
    """Every heat is series 0 of its own seed, but a mind starts afresh only at a new number."""

    _numbers = count()

    def open_series(
        self, number: int, battles: int, memories: dict[str, dict[str, Any]]
    ) -> dict[MindRole, Mind]:
        return super().open_series(next(self._numbers), battles, memories)


class Guests(ExitStack):
    """To a remote mind each ring is a run, and each heat a series of it."""

    def __init__(self, rings: Sequence[Matchup], broker: str | None) -> None:
        super().__init__()
        self._rings = rings
        self._seated: dict[int, tuple[_Numbering, ChannelLoop]] = {}
        roles = [role for ring in rings for role in ring.plan.roles.remote]
        names = [role.spec.remote for role in roles if role.spec.remote]
        self._has_queues = bool(names)
        with ExitStack() as opening:
            self._broker = broker or opening.enter_context(temporary_broker(self._has_queues))
            self._transport = opening.enter_context(connect(self._broker))
            if names:
                claims = NameClaims(self._transport, names, "of vbattle evolve", 0)
                opening.callback(claims.close)
                claims.take(time.sleep)
            self.push(opening.pop_all())
        self.callback(self._dismiss, [])

    def seated(self, ring: int) -> RemoteMinds:
        if ring not in self._seated:
            if self._has_queues:  # A mind on a queue plays one run at a time.
                self._dismiss(None)
            plan, run = self._rings[ring].plan, f"evolve-{secrets.token_hex(4)}"
            loop = ChannelLoop(self._transport, run, plan.tournament)
            remotes = _Numbering(plan.loaded, plan.roles.remote, run, loop)
            self._seated[ring] = remotes, loop
            remotes.gather(self._broker)
        return self._seated[ring][0]

    def _dismiss(self, standings: list[Any] | None) -> None:
        """With standings, even none, the minds are told goodbye."""
        seated, self._seated = self._seated, {}
        with ExitStack() as closing:
            for remotes, loop in seated.values():
                closing.push(remotes)
                closing.callback(loop.close, standings)
