"""The start of a graded round: its submissions are frozen, or an unfinished round is taken up."""

import logging
import secrets
import shutil
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from vbattle_contest.folder import Contest
from vbattle_contest.grading.manifest import mind_of
from vbattle_contest.grading.matching import match_submissions
from vbattle_contest.grading.round_files import Remarks, RoundFiles, RoundOptions, RoundState
from vbattle_contest.grading.unpacking import unpack_files
from vbattle_contest.run_writer import RunWriter
from vbattle_contest.scenario import ContestScenario
from vbattle_recorder.store import Store
from vbattle_runner.tournament.loader import load_tournament
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.contests import Round, Submission, commitment_to
from vbattle_schemas.reading import printable

log = logging.getLogger(__name__)


class FrozenRound(NamedTuple):
    """A round whose submissions have been copied. A new one is not yet in the database."""

    scenario: ContestScenario
    writer: RunWriter
    files: RoundFiles
    state: RoundState
    is_new: bool


def freeze_round(
    contest: Contest, store: Store, source: Path, options: RoundOptions, secret: str | None
) -> FrozenRound:
    """Copy the submissions for a new round, and run none of them.

    If the last round is unfinished, and would be the same round, that one is returned instead.
    Raises InputError unless the scenario suits a contest, and two entrants have submitted.
    """
    scenario = ContestScenario(load_tournament(contest.scenario, options.overrides))
    state = RoundState(secret=secret or secrets.token_hex(16), options=options)
    round = Round(kind="graded", commitment=commitment_to(state.secret))
    writer = RunWriter.begin(store, scenario, f"{contest.settings.name[:80]} graded round", round)
    files = RoundFiles(contest.folder, writer.run.key)
    new = FrozenRound(scenario, writer, files, state, is_new=True)
    with ExitStack() as undo:
        undo.callback(shutil.rmtree, files.folder, ignore_errors=True)
        files.write_state(state)
        _copy_submissions(contest, source, new)
        try:
            last = unfinished_round(contest, store)
        except InputError:
            last = None
        if last and _inputs(last) == _inputs(new) and secret in (None, last.state.secret):
            return last
        if last:
            log.info("this is a new round, and round %s stays unfinished", last.writer.run.key)
        files.write_state(state)
        undo.pop_all()
    return new


def unfinished_round(contest: Contest, store: Store) -> FrozenRound:
    """Return the last graded round. Raises InputError unless it is unfinished, and can go on."""
    graded = (run for run in store.runs() if run.contest and run.contest.kind == "graded")
    run = next(graded, None)
    if not run or run.status == "finished":
        raise InputError("there is no unfinished round to resume.")
    files = RoundFiles(contest.folder, run.key)
    if not (state := files.read_state()):
        raise InputError(f"round {run.key} cannot be resumed, since {files.folder} is missing.")
    scenario = ContestScenario(load_tournament(contest.scenario, state.options.overrides))
    if changed := scenario.changes_since(run.tournament):
        keys = printable(", ".join(changed))
        raise InputError(f"round {run.key} cannot be resumed: the scenario has changed in {keys}.")
    return FrozenRound(scenario, RunWriter(store, scenario, run), files, state, is_new=False)


def _copy_submissions(contest: Contest, source: Path, round: FrozenRound) -> None:
    options = round.state.options
    with ExitStack() as reading:
        matches = match_submissions(source, contest.settings.entrants, reading)
        if len(matches.found) < 2:
            raise InputError(
                f"{printable(str(source))} must hold the submissions of at least two entrants."
            )
        round.state.unmatched = matches.unmatched
        for login, found in sorted(matches.found.items()):
            record, copy = Submission(name=login), round.files.submission(login)
            round.writer.round.submissions.append(record)
            remarks = Remarks(source=found.source, is_late=found.is_late)
            round.state.remarks[login] = remarks
            try:
                record.sha256 = unpack_files(found.files(), copy).sha256
                if not mind_of(copy, options.limits).image and options.images_only:
                    raise InputError("this round takes only minds that are images.")
            except InputError as error:
                record.skipped, remarks.reason = True, str(error)


def _inputs(round: FrozenRound) -> object:
    hashes = {each.name: each.sha256 for each in round.writer.round.submissions}
    return round.state.options, hashes
