"""The storage of a ladder or a graded round, as one run in the database."""

from collections.abc import Iterable
from functools import partial
from typing import Literal

from pydantic import JsonValue

from vbattle_contest.pairing import Pairing
from vbattle_contest.scenario import ContestScenario
from vbattle_recorder.heartbeats import Heartbeat
from vbattle_recorder.retries import with_retries
from vbattle_recorder.store import Store
from vbattle_runner.run_record import new_run
from vbattle_schemas.files.contests import Round
from vbattle_schemas.records.results import Outcome, Run


class RunWriter:
    """The writer of a contest's run, which has a faction per entrant and a series per pairing.

    Every method but `close` waits for a database that is down.
    """

    def __init__(self, store: Store, scenario: ContestScenario, run: Run) -> None:
        assert run.contest
        self.run, self.round = run, run.contest
        self._store, self._scenario = store, scenario
        self._heartbeat: Heartbeat | None = None

    @classmethod
    def begin(cls, store: Store, scenario: ContestScenario, name: str, round: Round) -> "RunWriter":
        """Return the writer of a new run, which is first stored by `enrol`."""
        round.starts_private = round.kind == "graded"
        run = new_run(
            name=name[:100],
            seed=0,
            series=0,
            battles=scenario.battles,
            factions=[],
            learners=[],
            tournament={},
            contest=round,
        )
        return cls(store, scenario, run)

    def enrol(self, names: Iterable[str]) -> None:
        """Add these logins or baselines to the run's factions, and store the run."""
        run = self.run
        factions = list(dict.fromkeys([*run.factions, *names]))
        run.tournament = self._scenario.seat_entrants(factions).tournament.model_dump(mode="json")
        run.factions = factions
        run.battles = self._scenario.battles
        self._save_run()

    def write_pairing(self, pairing: Pairing) -> None:
        """Store the battles and faults of a finished pairing, and the run as it now is."""
        run = self.run
        if pairing.has_begun:
            run.series = max(run.series, pairing.number + 1)
            run.learners = sorted(pairing.learners.union(run.learners))
            run.decisions += sum(batch.decisions for batch in pairing.batches)
        self._save_run()  # First, so that no restart can use this pairing's number again.
        for batch in pairing.batches:
            with_retries(partial(self._store.write, batch))
        if pairing.faults and not pairing.batches:
            with_retries(partial(self._store.write_faults, run.key, pairing.faults))

    def close(self, status: Literal["finished", "stopped"], seconds: float) -> None:
        """Store the final status, adding `seconds`. It tries once, so as not to delay an exit."""
        if self._heartbeat:
            self._heartbeat.close()
        self.run.status = status
        self.run.seconds = round(self.run.seconds + seconds, 4)
        self._store.finish(self.run)

    def outcomes(self) -> list[Outcome]:
        return with_retries(partial(self._store.outcomes, self.run.key))

    def recall(self, name: str) -> dict[str, JsonValue]:
        """Return an entrant's stored memory."""
        return with_retries(partial(self._store.recall, name))

    def _save_run(self) -> None:
        with_retries(partial(self._store.finish, self.run))
        beat = partial(self._store.keep_alive, self.run.key, self.run.sitting)
        self._heartbeat = self._heartbeat or Heartbeat(beat)
