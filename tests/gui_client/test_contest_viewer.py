"""What each visitor of a contest is shown, by the server, the page and `vbattle export`."""

import csv
import gzip
import json
import re
import signal
import subprocess
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.gui_client.helpers import MARKUP, get, looks
from tests.gui_client.sample_contest import (
    NAMES,
    REVEALED_SECRET,
    SEALED_SECRET,
    SEED,
    SampleContest,
    contest_viewer,
    private_marker,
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
def sample(tmp_path_factory):
    return SampleContest(tmp_path_factory.mktemp("contest"))


@pytest.fixture(scope="module")
def viewer(built_page, sample):
    with contest_viewer(sample.contest.folder) as viewer:
        yield viewer


@pytest.fixture
def store(sample):
    with Store(sample.contest.database_url) as store:
        yield store


def api(viewer, path, token=None):
    return json.loads(get(viewer.port, f"/api{path}", token).text)


def marker_owners(text):
    return set(re.findall(private_marker("([a-z]+)"), text))


@pytest.mark.parametrize("login", [None, "ada", "bob", "dee"])
def test_no_route_reveals_a_secret_or_another_entrants_data(sample, viewer, login):
    """The test walks the route table, so a new route is covered without being listed here."""
    files, routes = viewer.app.routes[:2], viewer.app.routes[2:]
    assert [each.path for each in files] == ["/", "/static"]
    assert {type(route) for route in routes} == {VisitorRoute}
    settings = sample.contest.settings
    secrets = [
        str(SEED),
        SEALED_SECRET,
        "hunter2",
        ":NoteMind",
        "Unlisted",
        str(sample.contest.folder),
    ]
    secrets += [settings.engine_password, *sample.tokens.values()]
    secrets += [entrant.password for entrant in settings.entrants]
    seen = set()
    for route in routes:
        statuses = set()
        for run in sample.runs:
            for number in (0, 2):
                path = route.path_format.format(run=run, series=0, number=number)
                response = get(viewer.port, path, sample.tokens.get(login))
                assert [secret for secret in secrets if secret in response.text] == [], path
                assert response.status == 404 or run != sample.trial or "{run}" not in route.path
                statuses.add(response.status)
                seen |= marker_owners(response.text)
        assert 200 in statuses, route.path
    assert seen == {login} - {None}


def test_any_other_route_or_websocket_is_closed(sample):
    async def greet(websocket):
        await websocket.accept()

    def leak(request):
        return PlainTextResponse("everything")

    with contest_viewer(sample.contest.folder) as viewer:
        viewer.app.routes.extend([Route("/new", leak), WebSocketRoute("/ws", greet)])
        for token in (None, sample.tokens["ada"]):
            for path in ("/new", "/api/runs", "/api/live", "/api/replay"):
                assert get(viewer.port, path, token).status == 403
            assert get(viewer.port, "/api/contest", token, "POST").status == 403
            for path in ("/ws", f"/api/live/{sample.ladder}"):
                with pytest.raises(InvalidStatus, match="403"):
                    connect(f"ws://127.0.0.1:{viewer.port}{path}?token={token}", proxy=None).close()


@pytest.mark.parametrize("suffix", ["", ".vbr", ".html"])
def test_an_entrant_gets_their_own_notes_from_either_side(sample, viewer, suffix):
    for number in (0, 1):
        path = f"/api/runs/{sample.ladder}/battles/0/{number}{suffix}"
        assert marker_owners(get(viewer.port, path, sample.tokens["ada"]).text) == {"ada"}


def test_faults_are_private_in_replays_and_lists_too(sample, viewer, store, tmp_path):
    def refused(login):
        path = f"/api/runs/{sample.ladder}/battles/0/0.vbr"
        (tmp_path / "one.vbr").write_bytes(get(viewer.port, path, sample.tokens.get(login)).body)
        replay = read_replay(tmp_path / "one.vbr")
        actors = replay.events[replay.events[:, 1] == codes.REFUSE, 2]
        return {replay.setup.sides[replay.setup.seats[each].side].faction for each in actors}

    assert [refused(login) for login in (None, "ada", "bob")] == [set(), {"ada"}, {"bob"}]
    battles = f"/runs/{sample.ladder}/battles"
    assert store.battles(sample.ladder)[0].faults
    assert {row["faults"] for row in api(viewer, battles)["battles"]} == {None}
    assert get(viewer.port, f"/api{battles}?has_faults=true").status == 400


def test_a_replay_is_withheld_until_its_round_or_pairing_is_over(
    sample, viewer, store, monkeypatch
):
    token = sample.tokens["ada"]
    assert "when it is over" in api(viewer, f"/runs/{sample.sealed}/battles/0/0", token)["error"]
    assert api(viewer, f"/runs/{sample.graded}")["secret"] == REVEALED_SECRET
    unfinished = replace(store.replay(sample.ladder, 0, 0), seed=None)
    monkeypatch.setattr(store, "replay", lambda *_: unfinished)
    with pytest.raises(NotFoundError, match="when it is over"):
        VisitorResults(FolderContestInfo(sample.contest, store), "ada").replay(sample.ladder, 0, 0)


def test_only_its_owner_gets_what_a_mind_learned(sample, store, monkeypatch):
    learned = [Learned(faction=login, path="mind", parameters=1) for login in ("ada", "bob")]
    monkeypatch.setattr(store, "learned", lambda *_: learned)
    contest_info = FolderContestInfo(sample.contest, store)
    assert VisitorResults(contest_info, "bob").learned(sample.ladder) == learned[1:]
    assert VisitorResults(contest_info, None).learned(sample.ladder) == []


def test_the_leaderboard_has_the_reports_ratings(sample, viewer, store):
    rated = report(store, store.run(sample.ladder)).ratings
    places = api(viewer, f"/runs/{sample.ladder}")["places"]
    assert [(p["rank"], p["entrant"], p["rating"]["low"]) for p in places] == [
        (rank, login, rating.low) for rank, (login, rating) in enumerate(rated.items(), 1)
    ]
    text = get(viewer.port, f"/api/runs/{sample.graded}/standings.csv").text
    rows = {row["login"]: row for row in csv.DictReader(text.splitlines())}
    assert (rows["bob"]["name"], rows["dee"]["elo"]) == (f"'{NAMES['bob']}", "")


def test_the_organisers_own_viewer_shows_no_false_seed(sample, store):
    pages = [
        RunPage.of(store, store.run(key), shows_seed=True) for key in (sample.ladder, sample.graded)
    ]
    assert [page.seed for page in pages] == [None, REVEALED_SECRET]


def test_a_revoked_or_renewed_link_stops_at_once(sample, viewer):
    cookie = get(viewer.port, f"/?token={sample.tokens['cy']}").headers["Set-Cookie"].split(";")[0]

    def log():
        return json.loads(get(viewer.port, f"/api/runs/{sample.ladder}/log", Cookie=cookie).text)

    for change in ({"revoked": True}, {"token": "f" * 32}):
        assert private_marker("cy") in log()["text"]
        sample.change_entrant("cy", **change)
        assert log() == {"text": None}
        sample.change_entrant("cy")


def test_only_the_end_of_a_long_log_is_sent(sample, viewer):
    (sample.contest.folder / "logs" / sample.sealed / "cy.log").write_bytes(
        b"\xff" * 10**6 + b"end"
    )
    text = api(viewer, f"/runs/{sample.sealed}/log", sample.tokens["cy"])["text"]
    assert text.endswith("end") and len(text) == LOG_BYTES + 1


@pytest.mark.usefixtures("built_page")
@pytest.mark.parametrize("name", ["contest.json", "results.db"])
def test_a_damaged_file_is_not_described_to_visitors(tmp_path, name, caplog):
    with contest_viewer(Contest.create(tmp_path, ContestSettings(name="x")).folder) as viewer:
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
def test_an_export_has_the_same_limits(sample, tmp_path, options, shown):
    file = tmp_path / "battle.vbr"
    command = vbattle("export", "Week 4", "--contest", sample.contest.folder, "-o", file, *options)
    subprocess.run(command, check=True)
    text = gzip.decompress(file.read_bytes()).decode()
    assert marker_owners(text) == shown and str(SEED) not in text


def test_the_public_reads_the_leaderboard_and_a_replay(sample, viewer, page):
    page.goto(viewer.link())
    board = page.get_by_role("region", name="Leaderboard")
    expect(board.get_by_role("row")).to_have_count(4)
    expect(board).to_contain_text(MARKUP)
    expect(board).to_contain_text(re.compile(r"\d to [+−]\d"))
    assert page.locator("img").count() == 0
    assert not re.search("fault|private", page.inner_text("body"), re.IGNORECASE)
    on_the_board = looks(board)
    page.get_by_role("link", name="Watch").first.click()
    assert looks(page.locator(".field")).items() < on_the_board.items()
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save the replay").click()
    assert read_replay(saving.value.path()).notes == []


def test_an_entrants_link_adds_what_is_theirs_until_they_sign_out(sample, viewer, page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{viewer.link()}?token={sample.tokens['bob']}")
    page.get_by_role("link", name="Round 1").click()
    expect(page.get_by_role("region", name="Seed and hashes")).to_contain_text(REVEALED_SECRET)
    expect(page.get_by_role("region", name="Faults")).to_contain_text(private_marker("bob"))
    expect(page.get_by_role("region", name="Your log")).to_contain_text(MARKUP)
    assert "token" not in page.url and page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_role("link", name="Sign out").click()
    expect(page.get_by_role("link", name="Sign out")).to_have_count(0)
    expect(page.get_by_role("region", name="Leaderboard")).to_be_visible()
    assert marker_owners(page.inner_text("body")) == set()


def test_a_wrong_link_replaces_a_right_one_and_says_so(sample, viewer, page):
    page.goto(f"{viewer.link()}?token={sample.tokens['ada']}")
    expect(page.get_by_role("region", name="Your place")).to_be_visible()
    page.goto(f"{viewer.link()}?token=wrong")
    expect(page.get_by_role("alert")).to_contain_text("Your link is not valid")
    assert marker_owners(page.inner_text("body")) == set()
