"""The battles of two entrants, and which of them count."""

import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from pydantic import JsonValue

from vbattle_broker.transport import Transport
from vbattle_runner.broker_access import BrokerAccess
from vbattle_runner.minds.remote_minds import RemoteMinds
from vbattle_runner.play.plan import RunPlan, Shard
from vbattle_runner.play.series import Series
from vbattle_runner.tournament.loader import LoadedTournament
from vbattle_runner.tournament.validation import validate_tournament
from vbattle_schemas.events import REASONS
from vbattle_schemas.records.results import RESULT_COLUMNS, Batch

_NUMBER, _REASON = map(RESULT_COLUMNS.index, ("number", "reason"))
_FORFEIT = REASONS.index("forfeit")


class _CalledOffError(Exception):
    pass


@dataclass
class PairingTerms:
    loaded: LoadedTournament
    """Its last series is this pairing."""
    run: str
    seed: int
    join_seconds: float
    """How long to wait for the minds to say hello."""
    forgiving: bool
    """A mind that stops answering has left, and forfeits nothing: what is unfinished is void."""
    memories: Mapping[str, dict[str, JsonValue]] = field(default_factory=dict)
    is_dead: Callable[[str], bool] = lambda _: False
    """Whether an entrant is known to be gone, so that it need not be waited for."""


class Pairing:
    """One series, which the minds take for a run of its own. They are sent no goodbye."""

    def __init__(self, terms: PairingTerms, transport: Transport) -> None:
        self.terms = terms
        self.names = tuple(terms.loaded.tournament.factions)
        self.number = terms.loaded.tournament.series - 1
        self.batches: list[Batch] = []
        """The battles that count: in one batch, unless void ones lie between them."""
        self.absent: set[str] = set()
        """Those who did not come, or at some point stopped answering."""
        self.learners: set[str] = set()
        self.has_begun = self.lost_broker = False
        self.seconds = 0.0
        self._transport = transport
        self._series: Series | None = None
        self._unfinished: set[int] = set()
        self._is_called_off = False

    @property
    def battles(self) -> int:
        return sum(len(batch.results) for batch in self.batches)

    @property
    def is_complete(self) -> bool:
        return self.battles == self.terms.loaded.tournament.battles

    def play(self) -> None:
        terms = self.terms
        started, seconds_down = time.monotonic(), self._transport.seconds_down
        roles = validate_tournament(terms.loaded)
        # A mind ignores turns that it has seen, so a pairing that is played anew needs a new key.
        key = f"{terms.run}-{self.number}-{secrets.token_hex(3)}"
        broker = BrokerAccess(self._transport)
        with RemoteMinds(terms.loaded, roles.remote, key, broker, is_contest=True) as remotes:
            self._loop = remotes.loop
            self._loop.on_poll, self._loop.after_waiting = self._poll, self._note_absences
            self._join_by = self._loop.now() + terms.join_seconds
            remotes.seat()
            self._join_by = float("inf")
            self.learners = {r.faction for r in set(roles.stateful) - remotes.stateless()}
            plan = RunPlan(
                terms.run, terms.loaded, terms.seed, roles, memories=dict(terms.memories)
            )
            self._fight(replace(plan, remotes=remotes, may_fail=frozenset(self.names)))
        self.seconds = time.monotonic() - started
        self.lost_broker = self._transport.seconds_down > seconds_down

    def call_off(self) -> None:
        """From any thread."""
        self._is_called_off = True

    def _fight(self, plan: RunPlan) -> None:
        parts: list[Batch] = []
        self._series = Series(plan, Shard(self.number, 0, plan.tournament.battles), parts.append)
        if self.absent and self.terms.forgiving:
            return
        self.has_begun = True
        self._series.play()
        whole = _joined(parts)
        whole.memories = {k: v for k, v in whole.memories.items() if k in self.terms.memories}
        void = set()
        if self.terms.forgiving:
            forfeited = whole.results[whole.results[:, _REASON] == _FORFEIT, _NUMBER]
            void = self._unfinished.union(forfeited.tolist())
        self.batches = list(_without(whole, void))

    def _poll(self) -> None:
        if self._is_called_off:
            raise _CalledOffError
        is_too_late = self._loop.now() > self._join_by
        for name, channel in self._loop.channels.items():
            if channel.is_awaited and (is_too_late or self.terms.is_dead(name)):
                channel.give_up()

    def _note_absences(self) -> None:
        for name, channel in self._loop.channels.items():
            if not channel.present and name not in self.absent:
                self.absent.add(name)
                lanes = self._series.driver.lanes if self._series else []
                self._unfinished.update(lane.number for lane in lanes if lane)
            elif channel.present and name in self.absent and self.terms.forgiving:
                channel.give_up()  # Or it could sit out just the battles that go badly.


def _joined(parts: list[Batch]) -> Batch:
    """Without what the minds learned, which would be stored anew with every pairing."""
    return replace(
        parts[-1],
        first=0,
        results=np.vstack([part.results for part in parts]),
        replays=[replay for part in parts for replay in part.replays],
        faults=[fault for part in parts for fault in part.faults],
        learned=[],
        checkpoint=None,
        found=None,
        memories={
            owner: {k: v for part in parts for k, v in part.memories.get(owner, {}).items()}
            for owner in {owner for part in parts for owner in part.memories}
        },
    )


def _without(whole: Batch, void: set[int]) -> Iterator[Batch]:
    """Each stretch of the other battles. The first carries the faults and the memories."""
    kept = whole.results[~np.isin(whole.results[:, _NUMBER], list(void))]
    gaps = np.flatnonzero(np.diff(kept[:, _NUMBER]) > 1) + 1
    rest = whole
    for rows in np.split(kept, gaps) if len(kept) else []:
        first, last = rows[[0, -1], _NUMBER].tolist()
        replays = [replay for replay in whole.replays if first <= replay.number <= last]
        yield replace(rest, first=first, results=rows, replays=replays)
        rest = replace(whole, faults=[], memories={})
