"""One run of a tournament, from its file to its stored results."""

import logging
import math
import secrets
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any

from vbattle_runner.broker_access import BrokerAccess
from vbattle_runner.minds.factory import write_learned
from vbattle_runner.minds.memories import RunMemories, memory_homes
from vbattle_runner.outputs import OutputFiles
from vbattle_runner.play.plan import RunPlan
from vbattle_runner.results import Results, Totals
from vbattle_runner.resume import find_resumable_run, log_resumption
from vbattle_runner.run_record import new_run
from vbattle_runner.tournament.loader import LoadedTournament, load_tournament
from vbattle_runner.tournament.overrides import Overrides, non_null
from vbattle_runner.tournament.passwords import without_secrets
from vbattle_runner.tournament.user_files import user_files
from vbattle_runner.tournament.validation import (
    GivenMinds,
    MindFactories,
    given_for,
    validate_tournament,
)
from vbattle_runner.workers import open_pool
from vbattle_runner.workers.pool import InProcessPool, WorkerPool
from vbattle_runner.workers.shards import OnSeries, play_shards
from vbattle_schemas.closing import Closing
from vbattle_schemas.errors import InputError
from vbattle_schemas.interfaces import MemoryStore, Sink
from vbattle_schemas.records.results import Batch, Memories, Progress
from vbattle_world.mind import Mind

if TYPE_CHECKING:
    from vbattle_broker.transport import Transport
    from vbattle_recorder.store import Store
    from vbattle_runner.minds.remote_minds import RemoteMinds
    from vbattle_runner.recorder_service import RemoteRecorder

log = logging.getLogger(__name__)

SAVE_SECONDS = 5.0
"""The least time between two saves of a series' minds."""


def run(
    tournament: str | Path | Mapping[str, Any],
    *,
    battles: int | None = None,
    series: int | None = None,
    seed: int | None = None,
    set: Overrides = (),
    minds: Mapping[str, Mind | type[Mind]] | None = None,
    db: str | Path | None = None,
    broker: str | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    resume: bool = False,
    strict: bool = False,
) -> Results:
    """Run a tournament: a file, a bundled name, or the data that such a file holds.

    `set` overrides any field by its dotted key. `minds` replaces the mind of some factions, with a
    class or with an object of yours, which is then not reset between series. Nothing is stored
    unless `db` names a database, or is "recorder". The recorder and remote minds are reached
    through the URL `broker`; without one, the engine listens itself. `cluster` is the address of
    a Dask scheduler. `resume` continues this tournament's latest unfinished run in `db`. `strict`
    stops the run at a mind's first fault.

    Raises InputError for a wrong tournament or argument, and VBattleError if the run has to stop.
    """
    fields = non_null(battles=battles, series=series, seed=seed)
    loaded = load_tournament(tournament, set, fields)
    with TournamentRunner(loaded, given=dict(minds or {}), strict=strict, broker=broker) as runner:
        if db is not None and db != "none":
            runner.store_in(db, create=not resume)
        if resume:
            runner.resume()
        runner.play(jobs, cluster)
    return runner.results


class TournamentRunner(Closing):
    """One run of a tournament. Making it validates the tournament.

    Call `store_in` and `resume` if they are wanted, and then `play`. Remote minds and the embedded
    endpoint stay until the runner is closed.
    """

    def __init__(
        self,
        loaded: LoadedTournament,
        *,
        given: GivenMinds | None = None,
        strict: bool = False,
        broker: "str | Transport | None" = None,
        mind_factories: MindFactories | None = None,
    ) -> None:
        super().__init__()
        tournament = loaded.tournament
        self.loaded = loaded
        self.mind_factories = mind_factories or {}
        self.roles = validate_tournament(loaded, given, self.mind_factories)
        self.sinks: list[Sink] = []
        """Each is given the run's record and batches, in the order of this list."""
        self.on_batch: Callable[[Batch], None] | None = None
        """Called with each batch, once `totals` and the sinks have had it."""
        self.on_series: OnSeries | None = None
        """Called with each series in this process, before that series plays."""
        self.memory: MemoryStore | None = None
        self.store: Store | None = None  # The same as `memory`, if this process opens it.
        self.totals = Totals(tournament.rounds)
        names = [role.spec.remote for role in self.roles.remote]
        self.broker = self.resources.enter_context(BrokerAccess(broker, names))
        self._given = given or {}
        self._strict = strict
        self._remotes: RemoteMinds | None = None
        self._initial_memories: Memories | None = None  # Until the first batch has stored them.
        self._started_at = 0.0
        self._sitting_suffix = ""  # To remote minds, a resumed run is a new one.
        self._memories: RunMemories | None = None
        self.outputs = OutputFiles(loaded, self.roles.all)
        seed = secrets.randbits(53) if tournament.seed is None else tournament.seed
        self.record = new_run(
            name=tournament.name,
            seed=seed,
            series=tournament.series,
            battles=tournament.battles,
            factions=list(tournament.factions),
            learners=list(dict.fromkeys(role.faction for role in self.roles.stateful)),
            tournament=without_secrets(tournament.model_dump(mode="json")) | {"seed": seed},
        )
        self.record.files = user_files([self.plan()]).hashes(loaded.folder)

    @property
    def results(self) -> Results:
        """The results so far."""
        return Results.of(self.record, self.totals, self.changed_memories)

    @property
    def changed_memories(self) -> list[str]:
        return sorted(self._memories.changed) if self._memories else []

    def store_in(self, database: str | Path, *, create: bool = True) -> None:
        """Store the run in a file, at a URL, or with "recorder" through the broker's recorder."""
        if database == "recorder":
            self._store_through_broker()
            return
        from vbattle_recorder.store import Store

        store = self.resources.enter_context(Store(database))
        if store.file:
            self.outputs.add_database(store.file)
        self.memory = self.store = store.open(create=create)
        self.copy_to(store)

    def copy_to(self, store: "Store") -> None:
        """Write the run's records to an open store, without taking minds' memory from it."""
        from vbattle_recorder.background import BackgroundSink

        self.sinks.append(BackgroundSink(store))
        self._keep_alive_in(store)

    def resume(self) -> None:
        """Continue this tournament's latest unfinished run. Call this after `store_in`."""
        if self.memory is None:
            raise InputError("a run is resumed from its database: give the one that it used")
        if self._has_learning_object():
            raise InputError(
                "a run cannot be resumed with a learning mind given as an object: give its class"
            )
        has_seed = self.loaded.tournament.seed is not None
        self._sitting_suffix = f"-{self.record.key}"
        self.record = find_resumable_run(self.memory, self.record, has_seed)

    @property
    def can_be_resumed(self) -> bool:
        """Whether the run has stopped early, and `--resume` could continue it."""
        is_stored = self.memory is not None and self.record.status == "stopped"
        return is_stored and not self._has_learning_object()

    def play(self, jobs: int = 1, cluster: str | None = None) -> None:
        """Play in `jobs` processes, or on the workers of the Dask scheduler at `cluster`."""
        if (jobs > 1 or cluster) and any(isinstance(mind, Mind) for mind in self._given.values()):
            raise InputError(
                "a mind given as an object cannot be shared among jobs: give its class"
            )
        with open_pool(jobs, cluster, self.roles.remote, bool(self._factories_used())) as pool:
            self._play_in(pool)
        self._save_learned()

    def plan(self) -> RunPlan:
        """The plan of this run, with the memories that the run started from."""
        return RunPlan(
            run=self.record.key,
            loaded=self.loaded,
            seed=self.record.seed,
            roles=self.roles,
            given=self._given,
            memories=self._memories.contents if self._memories else {},
            strict=self._strict,
            mind_factories=self._factories_used(),
            remotes=self._remotes,
        )

    def stored_memories(self) -> Memories:
        """The memories of this run's minds, as the database has them now."""
        return self._memories.latest() if self._memories else {}

    def _play_in(self, pool: WorkerPool) -> None:
        if self.roles.remote:
            self._seat_remotes()
        self._memories = self._open_memories()
        plan = self.plan()
        for sink in self.sinks:
            sink.start(self.record)
        self._started_at = perf_counter()
        self.record.status = "stopped"
        try:
            progress = self._resume_totals() if self.record.sitting else Progress.model_construct()
            if progress.found is None:
                self._initial_memories = plan.memories
            elif self._memories:
                self._memories.resume(progress.found)
            saves = (self.memory or pool.retries) and not self._has_learning_object()
            plan = replace(
                plan,
                memories=plan.memories | (progress.found or {}),
                save_seconds=SAVE_SECONDS if saves else math.inf,
                is_stored=bool(self.sinks),
            )
            shards = plan.shards(pool.size, progress.checkpoints)
            if len(shards) <= 1 and not pool.retries:  # Another process would gain nothing.
                pool = self.resources.enter_context(InProcessPool())
            if isinstance(pool, InProcessPool):
                play_shards(pool, plan, shards, self._on_batch, self.on_series)
            else:
                play_shards(pool, replace(plan, remotes=None), shards, self._on_batch)
            self.record.status, self.record.digest = "finished", self.totals.digest
        finally:
            self._finish()

    def _open_memories(self) -> RunMemories | None:
        if self.memory is None:
            return None
        database = self.store.file if self.store else None
        homes = memory_homes(self.roles.all, self._given, self.loaded.folder, database)
        return RunMemories(self.memory, homes, self.record.key)

    def _has_learning_object(self) -> bool:
        """Whether a learner was given as an object, whose state no checkpoint can restore."""
        return any(isinstance(mind, Mind) and not mind.stateless for mind in self._given.values())

    def _resume_totals(self) -> Progress:
        assert self.memory is not None
        progress = self.memory.progress(self.record.key)
        self.totals.resume(progress)
        self._started_at -= max((each.seconds for each in progress.checkpoints), default=0)
        log_resumption(self.record, progress, self.totals.battles)
        return progress

    def _finish(self) -> None:
        self.record.decisions, self.record.seconds = self.totals.decisions, self._seconds()
        try:
            with ExitStack() as finishing:
                for sink in self.sinks:
                    finishing.callback(sink.finish, self.record)
        except BaseException:
            self.record.status, self.record.digest = "stopped", None
            raise

    def _factories_used(self) -> MindFactories:
        used = {role.spec.use for role in self.roles.all}
        return {name: make for name, make in self.mind_factories.items() if name in used}

    def _store_through_broker(self) -> None:
        if not self.broker.is_given:
            raise InputError("the recorder is reached through a broker: give --broker URL too")
        from vbattle_runner.recorder_service import RemoteRecorder

        self.memory = recorder = RemoteRecorder(self.broker.transport)
        self.sinks.append(recorder)
        self._keep_alive_in(recorder)

    def _keep_alive_in(self, database: "Store | RemoteRecorder") -> None:
        from vbattle_recorder.heartbeats import Heartbeat

        def beat() -> None:
            if self.record.status != "finished":
                database.keep_alive(self.record.key, self.record.sitting)

        self.resources.callback(Heartbeat(beat).close)

    def _seat_remotes(self) -> None:
        from vbattle_runner.minds.remote_minds import RemoteMinds

        key = self.record.key + self._sitting_suffix
        remotes = RemoteMinds(self.loaded, self.roles.remote, key, self.broker)
        self._remotes = self.resources.enter_context(remotes)
        remotes.claim_names(self.record.key, self.record.sitting)
        remotes.standings = lambda: self.results.standings
        remotes.seat()
        stateless = remotes.stateless()
        learners = (role.faction for role in self.roles.stateful if role not in stateless)
        self.record.learners = list(dict.fromkeys(learners))

    def _on_batch(self, batch: Batch) -> None:
        batch.sitting = self.record.sitting
        batch.found, self._initial_memories = self._initial_memories, None
        if self._memories:
            self._memories.key_by_owner(batch)
        if batch.checkpoint:
            batch.checkpoint.seconds = self._seconds()
        # What an earlier series learned would only take up memory here.
        is_last = batch.series == self.record.series - 1
        self.totals.add(batch if is_last else replace(batch, learned=[]))
        for sink in self.sinks:
            sink.write(batch)
        if self.on_batch:
            self.on_batch(batch)

    def _seconds(self) -> float:
        return round(perf_counter() - self._started_at, 4)

    def _save_learned(self) -> None:
        for role in self.roles.all:
            if not role.spec.save:
                continue
            path = self.loaded.folder / role.spec.save
            if (role.faction, role.path) not in self.totals.learned:
                log.warning("%s was not written: %s's mind learned nothing", path, role.faction)
                continue
            is_given = given_for(role, self._given) is not None  # Then the spec names another mind.
            spec = role.spec.model_copy(update={"use": None}) if is_given else role.spec
            write_learned(self.loaded, spec, self.totals.learned[role.faction, role.path])
