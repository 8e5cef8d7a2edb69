"""What each visitor of a contest is shown, by the server, the page and `vbattle export`."""

import csv
import gzip
import http.client
import json
import re
import signal
import subprocess
from contextlib import closing
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.gui_client.contests import (
    EARLY_SECRET,
    MARKUP,
    NAMES,
    OLD_SECRET,
    SEED,
    Term,
    private,
    serving,
)
from tests.support.viewer_battles import vbattle
from vbattle_analysis.report import report
from vbattle_contest.folder import Contest, ContestSettings
from vbattle_contest.viewer_adapter import FolderContestInfo
from vbattle_gui.api_models import RunPage
from vbattle_gui.contest.routes import VisitorRoute
from vbattle_gui.contest.visitor_results import LOG_BYTES, VisitorResults
from vbattle_recorder.replay_files import read_replay
from vbattle_recorder.store import Store
from vbattle_schemas import codes
from vbattle_schemas.records.results import Learned, NotFoundError


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    return Term(tmp_path_factory.mktemp("term"))


@pytest.fixture(scope="module")
def viewer(built_page, term):
    with serving(term.contest.folder) as viewer:
        yield viewer


@pytest.fixture
def store(term):
    with Store(term.contest.database_url) as store:
        yield store


def get(port, path, token=None, method="GET", **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.body = response.read()
    is_zipped = response.body.startswith(b"\x1f\x8b")
    response.text = (gzip.decompress(response.body) if is_zipped else response.body).decode()
    return response


def api(viewer, path, token=None):
    return json.loads(get(viewer.port, f"/api{path}", token).text)


def owners(text):
    return set(re.findall(private("([a-z]+)"), text))


@pytest.mark.parametrize("login", [None, "ada", "bob", "dee"])
def test_no_route_gives_away_what_is_anothers(term, viewer, login):
    """It walks the route table, so a new route is tried without being listed here."""
    files, routes = viewer.app.routes[:2], viewer.app.routes[2:]
    assert [each.path for each in files] == ["/", "/static"]
    assert {type(route) for route in routes} == {VisitorRoute}
    settings = term.contest.settings
    secrets = [str(SEED), EARLY_SECRET, "hunter2", ":Diarist", "Unlisted", str(term.contest.folder)]
    secrets += [settings.engine_password, *term.tokens.values()]
    secrets += [entrant.password for entrant in settings.entrants]
    seen = set()
    for route in routes:
        statuses = set()
        for run in term.runs:
            for number in (0, 2):
                path = route.path_format.format(run=run, series=0, number=number)
                response = get(viewer.port, path, term.tokens.get(login))
                assert [secret for secret in secrets if secret in response.text] == [], path
                assert response.status == 404 or run != term.trial or "{run}" not in route.path
                statuses.add(response.status)
                seen |= owners(response.text)
        assert 200 in statuses, route.path
    assert seen == {login} - {None}


def test_any_other_route_or_websocket_is_closed(term):
    async def greet(websocket):
        await websocket.accept()

    def leak(request):
        return PlainTextResponse("everything")

    with serving(
        term.contest.folder, [Route("/new", leak), WebSocketRoute("/ws", greet)]
    ) as viewer:
        viewer.app.add_route("/newer", leak)
        for token in (None, term.tokens["ada"]):
            for path in ("/new", "/newer", "/api/runs", "/api/live", "/api/replay"):
                assert get(viewer.port, path, token).status == 403
            assert get(viewer.port, "/api/contest", token, "POST").status == 403
            for path in ("/ws", f"/api/live/{term.ladder}"):
                with pytest.raises(InvalidStatus, match="403"):
                    connect(f"ws://127.0.0.1:{viewer.port}{path}?token={token}", proxy=None).close()


@pytest.mark.parametrize("suffix", ["", ".vbr", ".html"])
def test_an_entrant_gets_their_own_notes_from_either_side(term, viewer, suffix):
    for number in (0, 1):
        path = f"/api/runs/{term.ladder}/battles/0/{number}{suffix}"
        assert owners(get(viewer.port, path, term.tokens["ada"]).text) == {"ada"}


def test_faults_are_private_in_replays_and_lists_too(term, viewer, store, tmp_path):
    def refused(login):
        path = f"/api/runs/{term.ladder}/battles/0/0.vbr"
        (tmp_path / "one.vbr").write_bytes(get(viewer.port, path, term.tokens.get(login)).body)
        replay = read_replay(tmp_path / "one.vbr")
        actors = replay.events[replay.events[:, 1] == codes.REFUSE, 2]
        return {replay.setup.sides[replay.setup.seats[each].side].faction for each in actors}

    assert [refused(login) for login in (None, "ada", "bob")] == [set(), {"ada"}, {"bob"}]
    battles = f"/runs/{term.ladder}/battles"
    assert store.battles(term.ladder)[0].faults
    assert {row["faults"] for row in api(viewer, battles)["battles"]} == {None}
    assert get(viewer.port, f"/api{battles}?has_faults=true").status == 400


def test_replays_wait_until_their_dice_are_spent(term, viewer, store, monkeypatch):
    token = term.tokens["ada"]
    assert "when it is over" in api(viewer, f"/runs/{term.sealed}/battles/0/0", token)["error"]
    assert api(viewer, f"/runs/{term.graded}")["secret"] == OLD_SECRET
    unfinished = replace(store.replay(term.ladder, 0, 0), seed=None)
    monkeypatch.setattr(store, "replay", lambda *_: unfinished)
    with pytest.raises(NotFoundError, match="when it is over"):
        VisitorResults(FolderContestInfo(term.contest, store), "ada").replay(term.ladder, 0, 0)


def test_only_its_owner_gets_what_a_mind_learned(term, store, monkeypatch):
    learned = [Learned(faction=login, path="mind", parameters=1) for login in ("ada", "bob")]
    monkeypatch.setattr(store, "learned", lambda *_: learned)
    contest_info = FolderContestInfo(term.contest, store)
    assert VisitorResults(contest_info, "bob").learned(term.ladder) == learned[1:]
    assert VisitorResults(contest_info, None).learned(term.ladder) == []


def test_the_leaderboard_has_the_reports_ratings(term, viewer, store):
    rated = report(store, store.run(term.ladder)).ratings
    places = api(viewer, f"/runs/{term.ladder}")["places"]
    assert [(p["rank"], p["entrant"], p["rating"]["low"]) for p in places] == [
        (rank, login, rating.low) for rank, (login, rating) in enumerate(rated.items(), 1)
    ]
    text = get(viewer.port, f"/api/runs/{term.graded}/standings.csv").text
    rows = {row["login"]: row for row in csv.DictReader(text.splitlines())}
    assert (rows["bob"]["name"], rows["dee"]["elo"]) == (f"'{NAMES['bob']}", "")


def test_the_organisers_own_viewer_shows_no_false_seed(term, store):
    pages = [
        RunPage.of(store, store.run(key), tells_seed=True) for key in (term.ladder, term.graded)
    ]
    assert [page.seed for page in pages] == [None, OLD_SECRET]


def test_a_revoked_or_renewed_link_stops_at_once(term, viewer):
    cookie = get(viewer.port, f"/?token={term.tokens['cy']}").headers["Set-Cookie"].split(";")[0]

    def log():
        return json.loads(get(viewer.port, f"/api/runs/{term.ladder}/log", Cookie=cookie).text)

    for change in ({"revoked": True}, {"token": "f" * 32}):
        assert private("cy") in log()["text"]
        term.change("cy", **change)
        assert log() == {"text": None}
        term.change("cy")


def test_only_the_end_of_a_long_log_is_sent(term, viewer):
    (term.contest.folder / "logs" / term.sealed / "cy.log").write_bytes(b"\xff" * 10**6 + b"end")
    text = api(viewer, f"/runs/{term.sealed}/log", term.tokens["cy"])["text"]
    assert text.endswith("end") and len(text) == LOG_BYTES + 1


@pytest.mark.usefixtures("built_page")
@pytest.mark.parametrize("name", ["contest.json", "results.db"])
def test_a_damaged_file_is_not_described_to_visitors(tmp_path, name, caplog):
    with serving(Contest.create(tmp_path, ContestSettings(name="x")).folder) as viewer:
        (tmp_path / name).write_text("[damaged" * 100)
        response = get(viewer.port, "/api/contest", "any-token")
    assert response.status == 503
    assert name in caplog.text and name not in response.text


@pytest.mark.usefixtures("built_page")
def test_the_command_serves_a_contest_that_has_not_begun(tmp_path):
    Contest.create(tmp_path, ContestSettings(name="Spring", host="club.test"))
    command = vbattle("view", "--contest", tmp_path, "--port", 0)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            link = urlsplit(process.stdout.readline().strip())
            page = json.loads(get(link.port, "/api/contest", Host="club.test").text)
            assert (link.query, page["name"], page["rounds"]) == ("", "Spring", [])
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


@pytest.mark.parametrize(("options", "shown"), [((), set()), (("--as", "Ada"), {"ada"})])
def test_an_export_has_the_same_limits(term, tmp_path, options, shown):
    file = tmp_path / "battle.vbr"
    command = vbattle("export", "Week 4", "--contest", term.contest.folder, "-o", file, *options)
    subprocess.run(command, check=True)
    text = gzip.decompress(file.read_bytes()).decode()
    assert owners(text) == shown and str(SEED) not in text


def test_the_public_reads_the_leaderboard_and_a_replay(term, viewer, page):
    page.goto(viewer.link())
    board = page.get_by_role("region", name="Leaderboard")
    expect(board.get_by_role("row")).to_have_count(4)
    expect(board).to_contain_text(MARKUP)
    expect(board).to_contain_text(re.compile(r"\d to [+−]\d"))
    assert page.locator("img").count() == 0
    assert not re.search("fault|private", page.inner_text("body"), re.IGNORECASE)
    page.get_by_role("link", name="Watch").first.click()
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save the replay").click()
    assert read_replay(saving.value.path()).notes == []


def test_an_entrants_link_adds_what_is_theirs_until_they_sign_out(term, viewer, page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{viewer.link()}?token={term.tokens['bob']}")
    page.get_by_role("link", name="Round 1").click()
    expect(page.get_by_role("region", name="Receipts")).to_contain_text(OLD_SECRET)
    expect(page.get_by_role("region", name="Faults")).to_contain_text(private("bob"))
    expect(page.get_by_role("region", name="Your log")).to_contain_text(MARKUP)
    assert "token" not in page.url and page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_role("link", name="Sign out").click()
    expect(page.get_by_role("link", name="Sign out")).to_have_count(0)
    expect(page.get_by_role("region", name="Leaderboard")).to_be_visible()
    assert owners(page.inner_text("body")) == set()


def test_a_wrong_link_replaces_a_right_one_and_says_so(term, viewer, page):
    page.goto(f"{viewer.link()}?token={term.tokens['ada']}")
    expect(page.get_by_role("region", name="Your place")).to_be_visible()
    page.goto(f"{viewer.link()}?token=wrong")
    expect(page.get_by_role("alert")).to_contain_text("Your link is not valid")
    assert owners(page.inner_text("body")) == set()
