"""The remote minds of an evolution, which stay seated from one evaluation to the next."""

import secrets
import time
from collections.abc import Sequence

from vbattle_evolution.matchups import Matchup
from vbattle_runner.broker_access import BrokerAccess
from vbattle_runner.minds.remote_minds import RemoteMinds, claim_names
from vbattle_schemas.closing import Closing


class RemoteSeats(Closing):
    """The RemoteMinds of each matchup. To a mind, a matchup is a run and an evaluation a series."""

    def __init__(self, matchups: Sequence[Matchup], broker: str | None) -> None:
        super().__init__()
        self._matchups = matchups
        self._seated: dict[int, RemoteMinds] = {}
        self._roles = [role for each in matchups for role in each.plan.roles.remote]
        self._has_queues = any(role.spec.remote for role in self._roles)
        names = [role.spec.remote for role in self._roles]
        self._broker = self.resources.enter_context(BrokerAccess(broker, names))

    def claim_names(self) -> None:
        """Keep the minds' names from other runs, until this is closed."""
        transport = self._broker.transport
        if claims := claim_names(transport, self._roles, "of vbattle evolve", 0):
            self.resources.callback(claims.close)
            claims.take(time.sleep)

    def seated(self, matchup: int) -> RemoteMinds:
        """Return the remote minds of the matchup at this index, once they have all connected."""
        if matchup not in self._seated:
            while self._has_queues and self._seated:  # A mind on a queue plays one run at a time.
                _, earlier = self._seated.popitem()
                earlier.standings = None
                earlier.close()
            plan, key = self._matchups[matchup].plan, f"evolve-{secrets.token_hex(4)}"
            minds = RemoteMinds(plan.loaded, plan.roles.remote, key, self._broker)
            minds.standings = list
            self._seated[matchup] = self.resources.enter_context(minds)
            minds.seat()
        return self._seated[matchup]
