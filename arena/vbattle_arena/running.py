"""One run of a tournament, from its file to its stored results."""

import json
import logging
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from time import perf_counter
from typing import Any

import vbattle_engine.battle
from vbattle_arena import workers
from vbattle_arena.casting import refuse
from vbattle_arena.loading import Loaded, load_tournament
from vbattle_arena.minds import memory_owner
from vbattle_arena.plan import Plan
from vbattle_arena.rehearsal import Given, StandIns, rehearse
from vbattle_arena.results import Results, Totals
from vbattle_arena.series import Series
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.events import RULES_VERSION
from vbattle_schemas.interfaces import Memory, Sink
from vbattle_schemas.records import Batch, Run
from vbattle_world.mind import Mind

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
    jobs: int = 1,
    strict: bool = False,
) -> Results:
    """Run a tournament: a file, a bundled name, or what such a file holds.

    `set` overrides any field by its dotted key. `minds` replaces the mind of some factions, with a
    class or with an object of yours, which is then not reset between series. Nothing is stored
    unless `db` names a database.
    """
    loaded = load_tournament(tournament, overrides(set, battles=battles, series=series, seed=seed))
    with Running(loaded, given=dict(minds or {}), strict=strict) as running:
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


class Running(ExitStack):
    """Checks a tournament when it is made. Attach sinks and memory, then `play`."""

    def __init__(
        self,
        loaded: Loaded,
        *,
        given: Given | None = None,
        strict: bool = False,
        stand_ins: StandIns | None = None,
        watch: Callable[[Series], None] | None = None,
    ) -> None:
        super().__init__()
        tournament = loaded.tournament
        self.loaded = loaded
        self.stand_ins = stand_ins or {}
        self.watch = watch  # Shown each series before it plays.
        self.rehearsal = rehearse(loaded, given, self.stand_ins)
        self.sinks: list[Sink] = []
        self.memory: Memory | None = None
        self.on_batch: Callable[[Batch], None] | None = None
        self.totals = Totals()
        self._given = given or {}
        self._strict = strict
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
            tournament=tournament.model_dump(mode="json") | {"seed": seed},
        )

    @property
    def results(self) -> Results:
        return Results.of(self.record, self.totals)

    def store_in(self, database: str | Path) -> None:
        from vbattle_recorder.background import BackgroundSink
        from vbattle_recorder.store import Store

        self.memory = store = self.enter_context(Store(database).open())
        self.sinks.append(BackgroundSink(store))

    def play(self, jobs: int = 1) -> None:
        if jobs > 1 and any(isinstance(mind, Mind) for mind in self._given.values()):
            raise InputError(
                "a mind given as an object cannot be shared among jobs: give its class"
            )
        if jobs > 1 and self._is_tied_here():
            logger.warning("using one job, since a viewer or a mind is attached to this process")
            jobs = 1
        if not COMPILED:
            logger.warning(UNCOMPILED_WARNING)
        plan = self._plan()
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

    def _is_tied_here(self) -> bool:
        standing_in = any(role.spec.use in self.stand_ins for role in self.rehearsal.roles)
        return standing_in or self.watch is not None

    def _plan(self) -> Plan:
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
            stand_ins={
                role.spec.use: self.stand_ins[role.spec.use]
                for role in self.rehearsal.roles
                if role.spec.use in self.stand_ins
            },
        )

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
            draft = path.with_name(f"{path.name}.{self.record.key}")
            try:
                draft.write_text(json.dumps(learned[role.faction, role.path]), encoding="utf-8")
                draft.replace(path)
            except OSError as error:
                raise VBattleError(f"cannot write {path}: {error.strerror}") from error
