"""One run of a tournament, from its file to its stored results."""

import logging
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any

import vbattle_engine.battle
from vbattle_arena import workers
from vbattle_arena.casting import refuse
from vbattle_arena.loading import Loaded, load_tournament
from vbattle_arena.minds import memory_owner, write_learned
from vbattle_arena.plan import Plan
from vbattle_arena.rehearsal import Given, StandIns, rehearse
from vbattle_arena.results import Results, Totals
from vbattle_arena.series import Series
from vbattle_schemas.army import without_passwords
from vbattle_schemas.errors import InputError
from vbattle_schemas.events import RULES_VERSION
from vbattle_schemas.interfaces import Memory, Sink
from vbattle_schemas.records import Batch, Run
from vbattle_world.mind import Mind

if TYPE_CHECKING:
    from vbattle_arena.remotes import Remotes
    from vbattle_broker.transport import Transport

logger = logging.getLogger(__name__)

COMPILED = not vbattle_engine.battle.__file__.endswith(".py")
UNCOMPILED_WARNING = (
    "This vBattle is not compiled, so battles are about 100 times slower. It was installed "
    "without a C compiler and Python's headers, or with VBATTLE_BUILD=pure. Install them "
    "(on Debian: apt install build-essential python3-dev), then install vBattle again."
)
_KEY_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def run(
    tournament: str | Path | Mapping[str, Any],
    *,
    battles: int | None = None,
    series: int | None = None,
    seed: int | None = None,
    set: Mapping[str, Any] | Sequence[str] = (),
    minds: Mapping[str, Mind | type[Mind]] | None = None,
    db: str | Path | None = None,
    broker: str | None = None,
    jobs: int = 1,
    strict: bool = False,
) -> Results:
    """Run a tournament: a file, a bundled name, or what such a file holds.

    `set` overrides any field by its dotted key. `minds` replaces the mind of some factions, with a
    class or with an object of yours, which is then not reset between series. Nothing is stored
    unless `db` names a database, or is "recorder". That, and remote minds, are reached through
    the URL `broker`; without one, minds get a throw-away broker.
    """
    loaded = load_tournament(tournament, overrides(set, battles=battles, series=series, seed=seed))
    with Running(loaded, given=dict(minds or {}), strict=strict, broker=broker) as running:
        if db is not None and db != "none":
            running.store_in(db)
        running.play(jobs)
    return running.results


def overrides(
    given: Mapping[str, Any] | Sequence[str], **fields: int | None
) -> Mapping[str, Any] | Sequence[str]:
    chosen = {key: value for key, value in fields.items() if value is not None}
    if isinstance(given, Mapping):
        return {**given, **chosen}
    return [*given, *(f"{key}={value}" for key, value in chosen.items())]


def _storable(data: Any, is_command: bool = False) -> Any:
    """A tournament's data without the passwords that its commands may hold."""
    if isinstance(data, dict):
        return {key: _storable(value, key == "command") for key, value in data.items()}
    if isinstance(data, list):
        return [_storable(each, is_command) for each in data]
    return without_passwords(data) if is_command and isinstance(data, str) else data


class Running(ExitStack):
    """Checks a tournament when it is made. Attach sinks and memory, then `play`."""

    def __init__(
        self,
        loaded: Loaded,
        *,
        given: Given | None = None,
        strict: bool = False,
        broker: str | None = None,
        stand_ins: StandIns | None = None,
        watch: Callable[[Series], None] | None = None,
    ) -> None:
        super().__init__()
        tournament = loaded.tournament
        self.loaded = loaded
        self.stand_ins = stand_ins or {}
        self.watch = watch  # Shown each series that plays in this process, before it does.
        self.rehearsal = rehearse(loaded, given, self.stand_ins)
        self.sinks: list[Sink] = []
        self.memory: Memory | None = None
        self.on_batch: Callable[[Batch], None] | None = None
        self.totals = Totals()
        self._given = given or {}
        self._strict = strict
        self._broker = broker
        self._remotes: Remotes | None = None
        for role in self.rehearsal.roles:
            if role.spec.save and not (loaded.folder / role.spec.save).parent.is_dir():
                refuse(loaded, (*role.loc, "save"), "there is no such folder to write in.")
        seed = secrets.randbits(53) if tournament.seed is None else tournament.seed
        self.record = Run(
            key="".join(secrets.choice(_KEY_LETTERS) for _ in range(6)),
            name=tournament.name,
            started=datetime.now(UTC),
            version=version("vbattle"),
            rules_version=RULES_VERSION,
            seed=seed,
            series=tournament.series,
            battles=tournament.battles,
            factions=list(tournament.factions),
            learners=list(dict.fromkeys(role.faction for role in self.rehearsal.stateful)),
            tournament=_storable(tournament.model_dump(mode="json")) | {"seed": seed},
        )

    @property
    def results(self) -> Results:
        return Results.of(self.record, self.totals)

    @cached_property
    def transport(self) -> "Transport":
        """The link to the broker, made on first use. Without a URL, a broker is started."""
        from vbattle_broker.transport import connect

        if self._broker is None:
            from vbattle_arena.commands import throw_away_broker

            is_public = any(role.spec.remote for role in self.rehearsal.remote)
            self._broker = self.enter_context(throw_away_broker(is_public))
        return self.enter_context(connect(self._broker))

    def store_in(self, database: str | Path) -> None:
        """A file, a URL, or "recorder" for whichever recorder serves the broker."""
        if database == "recorder":
            self._store_through_broker()
            return
        from vbattle_recorder.background import BackgroundSink
        from vbattle_recorder.store import Store

        self.memory = store = self.enter_context(Store(database).open())
        self.sinks.append(BackgroundSink(store))

    def play(self, jobs: int = 1) -> None:
        if jobs > 1 and any(isinstance(mind, Mind) for mind in self._given.values()):
            raise InputError(
                "a mind given as an object cannot be shared among jobs: give its class"
            )
        if jobs > 1 and (self.rehearsal.remote or self._stand_ins_used()):
            logger.warning("using one job: a remote mind or a person cannot be shared among jobs")
            jobs = 1
        if not COMPILED:
            logger.warning(UNCOMPILED_WARNING)
        if self.rehearsal.remote:
            self._seat_remotes()
        plan = self.plan()
        for sink in self.sinks:
            sink.start(self.record)
        started = perf_counter()
        self.record.status = "stopped"
        try:
            workers.play(plan, jobs, self._take, self.watch)
            self.record.status, self.record.digest = "finished", self.totals.digest
        finally:
            self.record.decisions = self.totals.decisions
            self.record.seconds = round(perf_counter() - started, 4)
            with ExitStack() as finishing:
                for sink in self.sinks:
                    finishing.callback(sink.finish, self.record)
        self._save_learned()

    def plan(self) -> Plan:
        owners = {memory_owner(role) for role in self.rehearsal.roles}
        memories = {owner: self.memory.recall(owner) if self.memory else {} for owner in owners}
        return Plan(
            run=self.record.key,
            loaded=self.loaded,
            seed=self.record.seed,
            rehearsal=self.rehearsal,
            given=self._given,
            memories=memories,
            strict=self._strict,
            stand_ins=self._stand_ins_used(),
            remotes=self._remotes,
        )

    def _stand_ins_used(self) -> StandIns:
        used = {role.spec.use for role in self.rehearsal.roles}
        return {name: make for name, make in self.stand_ins.items() if name in used}

    def _store_through_broker(self) -> None:
        if self._broker is None:
            raise InputError("the recorder is reached through a broker: give --broker URL too")
        from vbattle_arena.recording import RemoteRecorder

        self.memory = recorder = RemoteRecorder(self.transport)
        self.sinks.append(recorder)

    def _seat_remotes(self) -> None:
        """They keep their seats until this context exits."""
        from vbattle_arena.remotes import Remotes
        from vbattle_broker.minds.switchboard import Switchboard

        key = self.record.key
        switchboard = Switchboard(self.transport, key, self.loaded.tournament)
        remotes = Remotes(self.loaded, self.rehearsal.remote, key, switchboard)
        self._remotes = self.enter_context(remotes)
        self.callback(lambda: switchboard.close(self.results.standings))
        assert self._broker is not None
        remotes.gather(self._broker)
        stateless = remotes.stateless()
        learners = (role.faction for role in self.rehearsal.stateful if role not in stateless)
        self.record.learners = list(dict.fromkeys(learners))

    def _take(self, batch: Batch) -> None:
        self.totals.add(batch)
        for sink in self.sinks:
            sink.write(batch)
        if self.on_batch:
            self.on_batch(batch)

    def _save_learned(self) -> None:
        learned = {(each.faction, each.path): each.parameters for each in self.totals.learned}
        for role in self.rehearsal.roles:
            if not role.spec.save:
                continue
            path = self.loaded.folder / role.spec.save
            if (role.faction, role.path) not in learned:
                logger.warning("%s was not written: %s's mind learned nothing", path, role.faction)
                continue
            write_learned(path, learned[role.faction, role.path])
