"""What each visitor of a contest is shown, by the server, the page and `vbattle export`."""

import csv
import gzip
import json
import re
import signal
import subprocess
from dataclasses import replace
from importlib import import_module
from io import BytesIO
from itertools import combinations, product
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.gui_client.helpers import MARKUP, get, looks
from tests.gui_client.running_contest import multipart, post
from tests.gui_client.sample_contest import (
    ALIASES,
    REVEALED_SECRET,
    SEALED_SECRET,
    SEED,
    SampleContest,
    contest_viewer,
    private_marker,
)
from tests.support.fake_entrants import duels
from tests.support.viewer_battles import vbattle
from vbattle.commands import export
from vbattle_analysis.report import report
from vbattle_contest.folder import Contest, ContestSettings, Entrant
from vbattle_contest.run_writer import RunWriter
from vbattle_contest.site.info import FolderContestInfo
from vbattle_gui.api_models import RunPage
from vbattle_gui.contest.visitor_results import LOG_BYTES, VisitorResults
from vbattle_gui.contest.visitors import VisitorRoute
from vbattle_recorder.replay_files import read_replay
from vbattle_recorder.store import Store
from vbattle_schemas import codes
from vbattle_schemas.files.contests import Round
from vbattle_schemas.records.results import Learned, NotFoundError, Outcome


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


def api_routes(viewer):
    """The tests walk the route table, so a new route is covered without being listed here."""
    files, routes = viewer.app.routes[:2], viewer.app.routes[2:]
    assert [each.path for each in files] == ["/", "/static"]
    assert {type(route) for route in routes} == {VisitorRoute}
    return routes


@pytest.mark.parametrize("login", [None, "ada", "bob", "dee"])
def test_no_route_reveals_a_secret_or_another_entrants_data(sample, viewer, login):
    settings, token = sample.contest.settings, sample.tokens.get(login)
    secrets = [str(SEED), SEALED_SECRET, "hunter2", ":NoteMind", "Unlisted", sample.private]
    secrets += [str(sample.contest.folder), settings.engine_password, *sample.tokens.values()]
    secrets += [entrant.password for entrant in settings.entrants]
    seen = set()
    for route in api_routes(viewer):
        statuses = set()
        for run, number in product(sample.runs if "{run}" in route.path else [""], (0, 2)):
            rival = "ada" if login == "bob" else "bob"
            path = route.path_format.format(run=run, series=0, number=number, login=rival)
            path += f"?as={rival}&entrant={rival}&has_faults={bool(number)}"
            if "POST" in route.methods:  # An upload that reaches for the rival's, and an alias.
                upload = multipart({"tournament.yaml": f"!include ../../hand-ins/{rival}/x"})
                alias = [json.dumps({"alias": ALIASES[rival]})]
                response = post(viewer.port, path, token, *(upload if number else alias))
            else:
                response = get(viewer.port, path, token)
            assert [secret for secret in secrets if secret in response.text] == [], path
            if run in (sample.sealed, sample.private, sample.trial):
                assert response.status in (403, 404), path
            statuses.add(response.status)
            seen |= marker_owners(response.text)
        if route.audience == "organiser" or (route.audience == "entrant" and not login):
            assert statuses == {403}, route.path
        else:
            assert (400 if "POST" in route.methods else 200) in statuses, route.path
    assert seen == {login} - {None}


def test_the_organiser_sees_what_no_entrant_may(sample, viewer):
    def owners(path):
        return marker_owners(get(viewer.port, f"/api{path}", sample.tokens["organiser"]).text)

    assert owners("/organiser") == set(ALIASES)
    assert owners(f"/runs/{sample.private}/standings.csv") == set(ALIASES)
    assert owners(f"/runs/{sample.private}/log?as=bob") == {"bob"}
    path = "/api/organiser/hand-ins/ada.zip"
    with ZipFile(BytesIO(get(viewer.port, path, sample.tokens["organiser"]).body)) as archive:
        assert "ada/private-to-ada.py" in archive.namelist()


def test_no_other_site_can_make_a_change(sample, viewer):
    before = (sample.contest.folder / "contest.json").read_bytes()
    body = json.dumps({"alias": "Forged", "published": True})
    changes = [route for route in api_routes(viewer) if "POST" in route.methods]
    assert len(changes) == 7
    for route, forgery in product(
        changes, [{"X-Requested-With": None}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}]
    ):
        token = sample.tokens["ada" if route.audience == "entrant" else "organiser"]
        path = route.path_format.format(run=sample.private, login="ada")
        assert post(viewer.port, path, token, body, forgery).status == 403, path
    assert (sample.contest.folder / "contest.json").read_bytes() == before


def test_an_unfinished_round_cannot_be_published(sample, viewer):
    path, token = f"/api/organiser/runs/{sample.sealed}", sample.tokens["organiser"]
    refused = post(viewer.port, path, token, '{"published": true}')
    assert refused.status == 400 and "no grades" in refused.text
    assert [each["name"] for each in api(viewer, "/contest")["rounds"]] == ["Round 1", "Ladder"]


def test_sixty_entrants_all_have_their_meetings(built_page, tmp_path, monkeypatch):
    logins = [f"e{number}" for number in range(60)]
    entrants = [Entrant(name=login, login=login) for login in logins]
    contest = Contest.create(tmp_path, ContestSettings(name="big", entrants=entrants))
    outcomes = [Outcome(n, pair, 1, 2, 2) for n, pair in enumerate(combinations(logins, 2))]
    monkeypatch.setattr(Store, "outcomes", lambda *_: outcomes)
    with Store(contest.database_url).open() as store:
        writer = RunWriter.begin(store, duels(), "big", Round(kind="ladder"))
        writer.enrol(logins)
    with contest_viewer(tmp_path) as viewer:
        meetings = api(viewer, f"/runs/{writer.run.key}")["meetings"]
        assert [sum(map(bool, row)) for row in meetings] == [59] * 60
        assert len(api(viewer, f"/runs/{writer.run.key}/meetings?entrant=e59")["meetings"]) == 59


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
    token = sample.tokens["organiser"]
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
    assert (rows["bob"]["name"], rows["dee"]["elo"]) == (f"'{ALIASES['bob']}", "")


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
    (sample.contest.folder / "logs" / sample.graded / "cy.log").write_bytes(
        b"\xff" * 10**6 + b"end"
    )
    text = api(viewer, f"/runs/{sample.graded}/log", sample.tokens["cy"])["text"]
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


def export_from(sample, run, output, *words):
    words = [run, f"--contest={sample.contest.folder}", f"--output={output}", *words]
    export.command(words, standalone_mode=False)


@pytest.mark.parametrize("suffix", [".csv", ".json", ".jsonl", ".parquet", ".html"])
def test_no_kind_of_export_reveals_a_rival_or_a_private_round(sample, tmp_path, suffix):
    def text_of(file):
        if suffix == ".parquet":
            return str(import_module("pyarrow.parquet").read_table(file).to_pydict())
        return file.read_text("utf-8")

    def export_as_ada(run):
        output = tmp_path / f"out{suffix}"
        export_from(sample, run, output, "--as", "ada")

    with pytest.raises(NotFoundError):
        export_as_ada(sample.private)
    export_as_ada(sample.graded)
    text = "".join(text_of(file) for file in tmp_path.rglob("*") if file.is_file())
    assert "bob" in text and marker_owners(text) <= {"ada"}


def test_tables_leave_out_the_events_of_an_unfinished_pairing(sample, tmp_path, monkeypatch):
    def numbers_in(table, column):
        file = tmp_path / "out.parquet" / f"{table}.parquet"
        return set(import_module("pyarrow.parquet").read_table(file)[column].to_pylist())

    def unfinished_from_20(store, run, series, number):
        replay = stored(store, run, series, number)
        return replay if number < 20 else replace(replay, seed=None)

    stored = Store.replay
    monkeypatch.setattr(Store, "replay", unfinished_from_20)
    export_from(sample, sample.ladder, tmp_path / "out.parquet")
    assert numbers_in("battles", "number") == set(range(30))
    for table in ("events", "states", "warriors"):
        assert numbers_in(table, "battle") == set(range(20))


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
    assert looks(page.locator(".scoreboard")).items() < on_the_board.items()
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save the replay").click()
    assert read_replay(saving.value.path()).notes == []


def test_an_entrants_link_adds_what_is_theirs_until_they_sign_out(sample, viewer, page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{viewer.link()}?token={sample.tokens['bob']}")
    page.get_by_role("link", name="Round 1").click()
    expect(page.get_by_role("region", name="Faults")).to_contain_text(private_marker("bob"))
    expect(page.get_by_role("region", name="Your log")).to_contain_text(MARKUP)
    assert "token" not in page.url and page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_role("link", name="Leaderboard").click()
    page.get_by_role("link", name="Round 1").click()
    expect(page.get_by_role("region", name="Seed and hashes")).to_contain_text(REVEALED_SECRET)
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
