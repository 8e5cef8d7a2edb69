"""A contest as an organiser makes it, with its site, and its ladder on a broker in memory."""

import http.client
import io
import json
import zipfile
from contextlib import ExitStack, closing
from unittest import mock

from tests.gui_client.helpers import get
from tests.gui_client.sample_contest import contest_viewer
from tests.support.fake_entrants import FakeEntrant, SharedBroker, playing
from vbattle_contest import baselines
from vbattle_contest.admin.entrants import create_contest
from vbattle_contest.folder import ContestSettings
from vbattle_contest.ladder import ladder, matchmaker, presence
from vbattle_contest.ladder.files import LadderFiles
from vbattle_contest.scenario import ContestScenario
from vbattle_contest.shared_subscriptions import SharedSubscriptions
from vbattle_contest.site.settings import organiser_link
from vbattle_recorder.store import Store
from vbattle_runner.tournament.loader import load_tournament

NAMES = ["Zoë Müller", "Annika Lee", "Boris Quist"]
MIND = """import time, vbattle
class Mine(vbattle.Mind):
    def decide(self, view):
        {}
        return "rest"
"""
PROJECT = {"mind.py": MIND.format("pass")}
SHORT_WAITS = [
    (ladder, "_ROSTER_SECONDS", 0.05),
    (ladder, "_STATUS_SECONDS", 0.05),
    (presence, "_CALL_SECONDS", 0.3),
    (matchmaker, "_NEW_VERSION_SECONDS", 0.1),
]


class RunningContest(ExitStack):
    """Visitors are named by their first names, by "organiser", or by None for the public."""

    def __init__(self, folder, names=NAMES):
        super().__init__()
        self.contest = create_contest(folder / "cup", ContestSettings(name="Autumn cup"), names)
        scenario = self.contest.scenario
        scenario.write_text(scenario.read_text().replace("100", "8") + "stop: {ticks: 60}\n")
        people = {each.name.split()[0]: each for each in self.contest.entrants}
        self.logins = {who: each.login for who, each in people.items()}
        self.tokens = {who: each.token for who, each in people.items()}
        self.tokens |= {None: None, "organiser": organiser_link(self.contest).split("=")[1]}
        self.viewer = self.enter_context(contest_viewer(self.contest.folder))
        self._broker, self._minds, self._folder = SharedBroker(), {}, folder

    def start_ladder(self, **changes):
        """Returns the key of its run."""
        contest = self.contest
        for wait in SHORT_WAITS:
            self.enter_context(mock.patch.object(*wait))

        def roster():
            contest.refresh()
            built_in = map(baselines.faction_of, contest.settings.baselines)
            return [*(each.login for each in contest.entrants), *built_in]

        started = ladder.Ladder(
            "cup",
            ContestScenario(load_tournament(contest.scenario, changes)),
            roster,
            self.enter_context(SharedSubscriptions(self._broker.connect())),
            self.enter_context(Store(contest.database_url).open()),
            LadderFiles(contest.folder),
        )
        return self.enter_context(playing(started)).writer.run.key

    def connect(self, who, line=None, mind="fencer"):
        """Start or restart an entrant's mind: a built-in one, or one that runs a line of code."""
        self.disconnect(who)
        if line:
            (self._folder / (mind := f"{self.logins[who]}.py")).write_text(MIND.format(line))
        self._minds[who] = FakeEntrant(self._broker, self.logins[who], mind, self._folder).open()
        return self._minds[who]

    def disconnect(self, who):
        if mind := self._minds.pop(who, None):
            mind.transport.close()

    def link(self, who):
        return f"{self.viewer.link()}?token={self.tokens[who]}"

    def get(self, path, who=None):
        return get(self.viewer.port, f"/api{path}", self.tokens[who])

    def read(self, path, who=None):
        response = self.get(path, who)
        assert response.status == 200, response.text
        return json.loads(response.text)

    def post(self, path, who, **fields):
        return post(self.viewer.port, f"/api{path}", self.tokens[who], json.dumps(fields).encode())

    def hand_in(self, who, files):
        return post(self.viewer.port, "/api/own/hand-in", self.tokens[who], *multipart(files))


def post(port, path, token, body, headers=()):
    """Send a change as the page does. A header whose value is None is left out."""
    headers = {
        "X-Requested-With": "test",
        "Authorization": f"Bearer {token or ''}",
        **dict(headers),
    }
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("POST", path, body, {k: v for k, v in headers.items() if v is not None})
        response = connection.getresponse()
        response.text = response.read().decode()
    return response


def multipart(files):
    """The body and the headers of an upload of these files, by path."""
    head = '--edge\r\nContent-Disposition: form-data; name="file"; filename="{}"\r\n\r\n'
    parts = [
        head.format(path).encode() + (text if isinstance(text, bytes) else text.encode()) + b"\r\n"
        for path, text in files.items()
    ]
    body = b"".join([*parts, b"--edge--\r\n"])
    return body, {"Content-Type": "multipart/form-data; boundary=edge"}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return content.getvalue()
