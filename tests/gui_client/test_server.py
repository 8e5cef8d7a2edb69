"""The viewer's server and the `view` command, over loopback."""

import json
import subprocess
from urllib.parse import urlsplit

import pytest
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.gui_client.helpers import get
from tests.support.sample_records import make_replay, make_run
from tests.support.viewer_battles import vbattle
from vbattle_gui import page
from vbattle_gui.access import Access
from vbattle_gui.server import Viewer
from vbattle_recorder.replay_files import write_replay
from vbattle_recorder.store import Store
from vbattle_schemas.errors import VBattleError

pytestmark = pytest.mark.usefixtures("built_page")


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "vbattle.db") as store:
        store.start(make_run())
        yield store


def test_it_answers_only_its_own_names_and_pages(store):
    with Viewer(store, port=0) as viewer:
        port = viewer.port
        assert viewer.link() == f"http://127.0.0.1:{port}/"
        assert "default-src 'none'" in get(port, "/").headers["Content-Security-Policy"]
        own = f"localhost:{port}"
        assert get(port, "/api/runs", Host=own, Origin=f"http://{own}").status == 200
        for host in ("other.test", "localhost.other.test", "[", ""):
            assert get(port, "/api/runs", Host=host).status == 403
        for origin in ("http://other.test", "null", "http://127.0.0.1"):
            assert get(port, "/api/runs", Origin=origin).status == 403


def test_a_websocket_from_another_site_is_refused(store):
    async def greet(websocket):
        await websocket.accept()
        await websocket.send_text("hello")

    with Viewer(store, port=0) as viewer:
        viewer.app.routes.append(WebSocketRoute("/greet", greet))
        address = f"127.0.0.1:{viewer.port}"
        with connect(f"ws://{address}/greet", origin=f"http://{address}", proxy=None) as websocket:
            assert websocket.recv() == "hello"
        with pytest.raises(InvalidStatus, match="403"):
            connect(f"ws://{address}/greet", origin="http://other.test", proxy=None).close()


def test_only_a_viewer_that_others_can_reach_has_a_token():
    assert [Access(host).token for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
    assert Access("0.0.0.0").token not in (None, Access("0.0.0.0").token)


def test_a_route_can_require_the_token_of_the_printed_link(store):
    access = Access(names=["club.test"])

    def control(request):
        return PlainTextResponse("done", 200 if access.trusts(request) else 403)

    with Viewer(store, access, 0) as viewer:
        viewer.app.routes.append(Route("/control", control))
        port = viewer.port
        assert get(port, "/api/runs", Host="club.test").status == 200
        assert get(port, "/control").status == 403
        assert get(port, "/control?token=%C3%A9").status == 403
        assert get(port, "/?token=wrong").headers["Set-Cookie"] is None
        cookie = get(port, f"/?{urlsplit(viewer.link()).query}").headers["Set-Cookie"]
        assert "HttpOnly" in cookie
        assert get(port, "/control", Cookie=cookie.split(";")[0]).text == "done"
        assert get(port, "/control", Authorization=f"Bearer {access.token}").text == "done"


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("nope", 404, "has no run 'nope'"),
        (f"k3x9w2/battles/0/{10**30}", 404, "has no battle"),
        ("k3x9w2/battles?start=soon", 400, "start"),
        ("k3x9w2/battles?reason=boredom", 400, "boredom"),
    ],
)
def test_a_bad_request_is_explained(store, path, status, message):
    with Viewer(store, port=0) as viewer:
        response = get(viewer.port, f"/api/runs/{path}")
    assert response.status == status
    assert message in json.loads(response.text)["error"]


def test_a_taken_port_and_a_missing_page_are_explained(store, monkeypatch, tmp_path):
    with Viewer(store, port=0) as viewer, pytest.raises(VBattleError, match="port is taken"):
        Viewer(store, port=viewer.port)
    monkeypatch.setattr(page, "SCRIPT", tmp_path / "viewer.js")
    with pytest.raises(VBattleError, match=r"Install Node\.js"):
        Viewer(store, port=0)


@pytest.mark.parametrize(
    ("what", "fragment", "path"),
    [("duel", "/runs/k3x9w2", "/api/runs/k3x9w2"), ("one.vbr", "", "/api/replay")],
)
def test_the_command_prints_a_link_that_works(store, tmp_path, what, fragment, path):
    write_replay(make_replay(), tmp_path / "one.vbr")
    command = vbattle("view", what, "--port", 0)
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            link = urlsplit(process.stdout.readline().strip())
            assert link.fragment == fragment
            assert "k3x9w2" in get(link.port, path).text
        finally:
            process.terminate()


@pytest.mark.parametrize(("what", "message"), [("lost.vbr", "cannot read"), ("lost", "has no run")])
def test_the_command_refuses_what_is_not_there(store, tmp_path, what, message):
    result = subprocess.run(vbattle("view", what), cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 2
    assert message in result.stderr
