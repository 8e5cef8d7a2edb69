"""`{image: ...}` minds, against a fake Docker that really runs them."""

import json
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from pydantic import ValidationError

import vbattle
import vbattle_minds
from tests.support.fake_docker import FakeDocker, image_id
from tests.support.runs import tournament, write
from tests.support.services import missing, route_url
from tests.support.waiting import eventually
from vbattle_broker.endpoint.server import StompEndpoint
from vbattle_broker.transport.frame_filter import FrameFilter
from vbattle_broker.transport.stomp_frames import FrameError
from vbattle_contest.grading.submissions import SubmissionRun
from vbattle_launch.containers import mind as containers
from vbattle_launch.mind_process import program_for, settings_for
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.files.army import Limits, MindSpec
from vbattle_schemas.files.contests import Submission

STARTER = ["node", str(Path(vbattle_minds.__file__).parent / "starters/javascript/main.js")]
IMAGES = {
    "alice/mind:1": STARTER,
    "sleeper:1": ["python", "-c", "import time; time.sleep(600)"],
    "crasher:1": ["python", "-c", "raise SystemExit('no brain')"],
    "talker:1": ["python", "-c", "print('words ' * 100_000)"],
    "empty:1": ["no-such-program"],
}


@pytest.fixture
def docker(tmp_path, monkeypatch):
    with FakeDocker(tmp_path, IMAGES) as docker:
        for name, value in docker.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.chdir(tmp_path)
        yield docker


@pytest.fixture
def listener():
    """A socket in place of a broker, for tests that fight no battle."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        yield server


@pytest.fixture
def settings(listener):
    return settings_for(f"stomp://engine:hunter2@127.0.0.1:{listener.getsockname()[1]}", "alice")


@pytest.fixture
def container(docker, settings, tmp_path):
    def make(image, **keys):
        return program_for(MindSpec(image=image, **keys), tmp_path, settings, tmp_path / "mind.log")

    return make


def environment_of(container):
    return dict(each.split("=", 1) for each in container.config["Env"])


@pytest.mark.parametrize("route", ["activemq", "rabbitmq-stomp"])
def test_an_image_fights_the_same_battles_as_its_command(docker, broker, route, certificate):
    shutil.which("node") or missing("Node.js is not installed.")
    server = broker(route)
    url = route_url(server, route)
    if route != "activemq":
        secure = url.replace(f":{server.port}", f":{server.tls.stomp_port}")
        url = f"{secure.replace('stomp:', 'stomp+ssl:')}&ca={certificate}"

    def run(mind):
        path = write(docker.folder, tournament(mind, "random", lanes=25))
        return vbattle.run(path, broker=url, db=None)

    contained, plain = run({"image": "alice/mind:1"}), run({"command": STARTER})
    assert (contained.digest, contained.battles, contained.faults) == (plain.digest, 50, [])
    assert len(docker.history) == 2 and not docker.containers
    assert server.password not in json.dumps([each.config for each in docker.history])


def test_the_container_is_confined(docker, container):
    with container("sleeper:1", limits={"cpus": 0.5, "megabytes": 100, "processes": 7}) as mind:
        assert (mind.status, mind.fingerprint) == (None, image_id("sleeper:1"))
    sidecar, created = docker.history
    assert created.host == {
        "NanoCpus": 500_000_000,
        "Memory": 100 << 20,
        "MemorySwap": 100 << 20,
        "PidsLimit": 7,
        "NetworkMode": f"container:{sidecar.id}",
        "PidMode": f"container:{sidecar.id}",
        "ReadonlyRootfs": True,
        "Tmpfs": dict.fromkeys(["/tmp", "/data"], "exec,mode=1777,size=100m"),
        "CapDrop": ["ALL"],
        "SecurityOpt": ["no-new-privileges"],
        "LogConfig": {"Type": "none", "Config": {}},
    }
    assert (sidecar.host["NetworkMode"], sidecar.host["AutoRemove"]) == ("none", True)
    assert docker.pulled == [containers.SIDECAR_IMAGE]
    assert not docker.containers


def test_only_the_minds_own_frames_reach_the_broker(docker, container, listener, settings):
    with container("sleeper:1"):
        port = urlsplit(environment_of(docker.history[1])["VBATTLE_BROKER"]).port
        with socket.create_connection(("127.0.0.1", port), 30) as mind:
            mind.sendall(b"CONNECT\nlogin:mind\npasscode:mind\n\n\0")
            with listener.accept()[0] as broker, broker.makefile("rb") as received:
                assert b"login:engine\npasscode:hunter2\n" in broker.recv(1000)
                mind.sendall(b"SUBSCRIBE\nid:0\ndestination:/queue/vbattle.requests.bob\n\n\0")
                assert received.read().strip() == b""
            with mind.makefile("rb") as answer:
                assert f"only to {settings['VBATTLE_REQUESTS']}" in answer.read().decode()


@pytest.mark.parametrize(
    "frame",
    [
        "SEND\ndestination:/queue/vbattle.replies.bob\n\n",
        "SEND\ndestination:/queue/vbattle.requests.alice\n\n",
        "SEND\ndestination:/queue/vbattle.replies.alice,/queue/vbattle.recorder\n\n",
        "SEND\ndestination:/queue/vbattle.recorder\ndestination:/queue/vbattle.replies.alice\n\n",
        "SEND\n\n",
        "SUBSCRIBE\nid:0\ndestination:/topic/vbattle.live.>\n\n",
        "BEGIN\ntransaction:1\n\n",
    ],
)
def test_a_frame_for_anywhere_else_is_refused(settings, frame):
    with pytest.raises(FrameError):
        FrameFilter(settings).rewrite(f"{frame}\0".encode())


def test_a_reply_keeps_its_body_and_loses_other_headers(settings):
    own = b"destination:/queue/vbattle.replies.alice\n"
    frame = b"SEND\n" + own + b"destination:x\nreply-to:y\npart:1\0\ncontent-length:4\n\n\0\n\nb\0"
    assert (
        FrameFilter(settings).rewrite(frame) == b"SEND\n" + own + b"content-length:4\n\n\0\n\nb\0"
    )


def test_a_crash_is_reported_and_a_restart_is_a_new_container(docker, container):
    with container("crasher:1") as mind:
        assert eventually(mind.exit_report) == f"exited with status 1. {mind.log} ends:\n  no brain"
        mind.start()
        eventually(mind.exit_report)
    assert mind.log.read_text() == "no brain\n" * 2
    assert len(docker.history) == 4 and not docker.containers


def test_running_out_of_memory_is_named(docker, container):
    with container("sleeper:1") as mind:
        docker.history[1].is_out_of_memory = True
        docker.history[1].kill()
        assert eventually(mind.exit_report).startswith("went over its 512 MB of memory")


def test_grading_names_the_lack_of_memory_too(docker, tmp_path):
    (tmp_path / "al").mkdir()
    (tmp_path / "al/tournament.yaml").write_text("factions: {mine: {mind: {image: 'sleeper:1'}}}")
    run = SubmissionRun(
        Submission(name="al"), tmp_path / "al", tmp_path / "round", tmp_path / "log"
    )
    with StompEndpoint(is_contest=True) as endpoint:
        run.start(endpoint, Limits(megabytes=100), None)
        try:
            docker.history[1].is_out_of_memory = True
            docker.history[1].kill()
            eventually(lambda: run.is_dead)
            assert run.absence_cause() == "went over its 100 MB of memory"
        finally:
            run.stop()


def test_the_log_is_bounded(container, monkeypatch):
    monkeypatch.setattr(containers, "MAX_LOG_BYTES", 1000)
    with container("talker:1") as mind:
        assert "The log is full" in eventually(mind.exit_report)
    assert mind.log.stat().st_size < 1100


@pytest.mark.parametrize(
    ("image", "message"),
    [("nobody/mind:1", "cannot get the image .* denied"), ("empty:1", "cannot start .* not found")],
)
def test_a_bad_image_is_the_minds_fault_and_leaves_nothing(docker, container, image, message):
    with pytest.raises(InputError, match=message), container(image):
        pass
    assert not docker.containers


def test_a_missing_docker_is_not_the_minds_fault(container, monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", "unix://absent.sock".replace("//", f"//{tmp_path}/"))
    with pytest.raises(VBattleError, match="cannot reach Docker") as caught, container("sleeper:1"):
        pass
    assert not isinstance(caught.value, InputError)


OTHER_RUN = """
import json, sys, time
from pathlib import Path
from vbattle_launch.mind_process import program_for
from vbattle_schemas.files.army import Limits, MindSpec
with program_for(MindSpec(image="sleeper:1"), Path(), json.loads(sys.argv[1]), Path("held.log")):
    print(flush=True)
    time.sleep(600)
"""


@pytest.fixture
def other_run(docker, settings):
    """Another process, which has a mind running."""
    command = [sys.executable, "-c", OTHER_RUN, json.dumps(settings)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout.readline()
        yield process
        process.kill()


def test_ctrl_c_removes_the_containers(docker, other_run):
    other_run.send_signal(signal.SIGINT)
    other_run.wait(60)
    assert len(docker.history) == 2 and not docker.containers


def test_a_container_dies_with_a_killed_run_and_the_next_run_removes_it(
    docker, container, other_run
):
    sidecar, mind = docker.history
    with container("sleeper:1"):
        assert (sidecar.state, mind.state) == ("running", "running")
    other_run.kill()
    eventually(sidecar.exited.is_set)
    assert list(docker.containers.values()) == [mind] and mind.state == "exited"
    with container("sleeper:1"):
        assert mind.id not in docker.containers


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"image": "alice/../../containers"}, "like alice/mind:1"),
        ({"image": "alice mind"}, "like alice/mind:1"),
        ({"image": "a", "command": "b"}, "exactly one"),
        ({"command": "b", "limits": {"cpus": 1}}, "only on an image"),
        ({"image": "a", "limits": {"processes": 0}}, "greater than or equal to 1"),
    ],
)
def test_a_bad_description_is_refused(keys, message):
    with pytest.raises(ValidationError, match=message):
        MindSpec(**keys)
