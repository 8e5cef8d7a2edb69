"""A contest of real battles, in which everything private is marked with its owner's login."""

import io
import json
import sqlite3
from contextlib import closing, contextmanager

import vbattle
from tests.gui_client.helpers import MARKUP
from tests.support.viewer_battles import NOTE_MIND, SWORDSMAN
from vbattle_contest.folder import Contest, ContestSettings, Entrant, RoundSettings
from vbattle_contest.site import hand_ins
from vbattle_contest.site.actions import FolderContestActions
from vbattle_contest.site.info import FolderContestInfo
from vbattle_gui.contest.visitors import ContestAccess
from vbattle_gui.server import Viewer
from vbattle_recorder.store import Store
from vbattle_schemas.files.contests import Round, Submission, commitment_to
from vbattle_schemas.private_files import write_private

ALIASES = {"ada": "Ada", "bob": f"=Bob {MARKUP}", "cy": "Cy", "dee": "Dee", "eve": "Eve Unlisted"}
RANKED = ("ada", "bob", "cy")
SEED = 7_654_321_987
SEALED_SECRET, REVEALED_SECRET = "sealed-secret", "revealed-secret"


def private_marker(login):
    return f"private-to-{login}"


class SampleContest:
    """A contest with a ladder, a published, a private and an unfinished round, and a trial."""

    def __init__(self, folder):
        entrants = [
            Entrant(
                login=login,
                alias=alias,
                **{
                    key: f"{private_marker(login)} {key}" for key in ("name", "student_id", "email")
                },
            )
            for login, alias in ALIASES.items()
        ]
        settings = ContestSettings(name="Autumn term", entrants=entrants, organiser_token="o" * 32)
        self.contest = Contest.create(folder, settings)
        self.tokens = {entrant.login: entrant.token for entrant in entrants}
        self.tokens["organiser"] = settings.organiser_token
        for login in RANKED:
            path = f"{private_marker(login)}.py"
            files = {"tournament.yaml": f"factions: {{mine: {{mind: {path}}}}}", path: "pass"}
            uploads = [(name, io.BytesIO(text.encode())) for name, text in files.items()]
            hand_ins.accept(self.contest, login, uploads)
        self.ladder = self._run("ladder", "running", Round(kind="ladder", departures={"cy": 2}))
        self.graded = self._run("Week 4", "finished", _graded(REVEALED_SECRET))
        self.sealed = self._run("Week 8", "running", _graded(SEALED_SECRET))
        self.private = self._run("Week 9", "finished", _graded(SEALED_SECRET))
        change = {self.graded: RoundSettings(published=True)}
        self.contest = Contest.create(folder, settings.model_copy(update={"rounds": change}))
        self.trial = self._run("trial", "finished", None)
        self.runs = [self.ladder, self.graded, self.sealed, self.private, self.trial]
        for run in self.runs:
            for login in ALIASES:
                text = f"{private_marker(login)} {MARKUP} stomp://{login}:hunter2@127.0.0.1\n"
                write_private(folder / "logs" / run / f"{login}.log", text)

    def _run(self, name, status, contest_round):
        factions = {
            login: {
                "warriors": [SWORDSMAN],
                "mind": {"use": NOTE_MIND, "says": private_marker(login), "fails": True},
            }
            for login in RANKED
        }
        factions["cy"]["mind"] = "random"
        rules = {"seed": SEED, "battles": 30, "pairing": "round_robin", "swap_sides": True}
        file = self.contest.folder / "tournament.json"
        file.write_text(json.dumps({"name": name, "factions": factions, **rules}))
        vbattle.run(file, db=self.contest.database_url)
        with Store(self.contest.database_url) as store:
            run = store.run().model_copy(update={"status": status, "contest": contest_round})
        with closing(sqlite3.connect(self.contest.database_url)) as database, database:
            database.execute(
                "UPDATE runs SET document = ? WHERE key = ?", (run.model_dump_json(), run.key)
            )
        return run.key

    def change_entrant(self, login, **fields):
        settings = self.contest.settings
        entrants = [
            e.model_copy(update=fields) if e.login == login else e for e in settings.entrants
        ]
        Contest.create(
            self.contest.folder, settings.model_copy(update={"entrants": tuple(entrants)})
        )


def _graded(secret):
    submissions = [
        Submission(name=login, sha256=commitment_to(login), skipped=login == "dee")
        for login in (*RANKED, "dee")
    ]
    return Round(
        kind="graded",
        starts_private=True,
        submissions=submissions,
        commitment=commitment_to(secret),
        secret=secret,
    )


@contextmanager
def contest_viewer(folder):
    contest = Contest(folder)
    with Store(contest.database_url) as store, FolderContestActions(folder, store) as actions:
        access = ContestAccess(FolderContestInfo(contest, store), actions)
        with Viewer(store, access, 0) as viewer:
            yield viewer
