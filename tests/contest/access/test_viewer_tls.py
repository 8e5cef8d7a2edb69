"""That a link's token never crosses the network in the clear."""

import hashlib
import http.client
import os
import ssl
import subprocess
from contextlib import closing, contextmanager

import pytest

from tests.support.compose import VBATTLE, compose_config
from tests.support.contest_setup import connection_file_of, connection_of, make_contest, run_vbattle
from vbattle_contest.admin import entrants
from vbattle_contest.admin.certificate import write_certificate
from vbattle_contest.admin.viewer_tls import viewer_address, viewer_tls
from vbattle_contest.folder import Contest
from vbattle_schemas.errors import InputError

HOST = "192.0.2.1"  # Only ever written in files. The tests connect to loopback.


def change(contest, **settings):
    with contest.changing() as changes:
        changes.update(settings)
    entrants.update(contest)


@contextmanager
def viewing(contest):
    """Yields the link of a viewer on loopback, which is told that Compose has published it."""
    env = os.environ | {"VBATTLE_CONTEST_VIEW_LISTEN": viewer_address(contest)}
    command = [*VBATTLE, "view", "--contest", contest.folder]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as viewer:
        try:
            yield viewer.stdout.readline().strip()
        finally:
            viewer.terminate()


def open_link(contest, certificate=None):
    """Returns the cookie that the first entrant's link sets, trusting only this certificate."""
    address = "127.0.0.1", contest.settings.viewer_port
    connection = http.client.HTTPConnection(*address, timeout=30)
    if certificate:
        context = ssl.create_default_context(cafile=certificate)
        context.check_hostname = False
        connection = http.client.HTTPSConnection(*address, timeout=30, context=context)
    with closing(connection):
        connection.request("GET", f"/?token={contest.entrants[0].token}")
        return connection.getresponse().getheader("set-cookie")


def test_off_loopback_the_viewer_speaks_only_tls_with_the_certificate_in_each_file(tmp_path):
    contest = make_contest(tmp_path / "cup", ["Ann"], host=HOST)
    certificate = contest.folder / "viewer/certificate.pem"
    fingerprint = hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate.read_text())).digest()
    text = connection_file_of(contest, "ann").read_text()
    assert "http://" not in text and fingerprint.hex(":").upper() in text
    with viewing(contest) as link:
        assert link.startswith("https://")
        assert "; Secure" in open_link(contest, certificate)
        with pytest.raises(ConnectionError):
            open_link(contest)


def test_a_given_certificate_is_used_instead(tmp_path):
    write_certificate(tmp_path, HOST, 1)
    (tmp_path / "class.csv").write_text("name\nAnn\n")
    port = make_contest(tmp_path / "other", ["Ann"]).settings.viewer_port
    init = ["contest", "init", "class.csv", "cup", "--host", HOST, "--port", port]
    init += ["--certificate", "certificate.pem"]
    assert "PEM certificate and its key" in run_vbattle(*init, cwd=tmp_path).stderr
    run_vbattle(*init, "--key", "key.pem", cwd=tmp_path, check=True)
    contest = Contest(tmp_path / "cup")
    with viewing(contest):
        assert "; Secure" in open_link(contest, tmp_path / "certificate.pem")
    assert not (contest.folder / "viewer").exists()


def test_behind_a_proxy_the_viewer_is_open_only_on_loopback(tmp_path):
    contest = make_contest(tmp_path / "cup", ["Ann"], host=HOST)
    change(contest, viewer_url=f"https://{HOST}/cup")
    viewer = compose_config(env_file=contest.folder / "compose.env")["contest-viewer"]
    assert [port["host_ip"] for port in viewer["ports"]] == ["127.0.0.1"]
    with viewing(contest) as link:
        assert link == f"https://{HOST}/cup/"
        assert "; Secure" in open_link(contest)
    change(contest, viewer_url=f"http://{HOST}/cup")
    with pytest.raises(InputError, match="in the clear"):
        viewer_tls(contest, "127.0.0.1")


def test_even_a_local_contest_speaks_tls_if_its_viewer_is_opened_to_the_network(tmp_path):
    contest = make_contest(tmp_path / "cup", ["Ann"])
    assert viewer_tls(contest, viewer_address(contest)) is None
    assert all(path.is_file() for path in viewer_tls(contest, "0.0.0.0"))


def test_new_links_replace_the_tokens_and_keep_the_minds_connected(tmp_path):
    contest = make_contest(tmp_path / "cup", ["Ann"])
    token, connection = contest.entrants[0].token, connection_of(contest, "ann")
    run_vbattle("contest", "update", contest.folder, "--new-links", check=True)
    contest.refresh()
    assert contest.entrants[0].token != token
    assert contest.entrants[0].token in connection_file_of(contest, "ann").read_text()
    assert connection_of(contest, "ann") == connection
