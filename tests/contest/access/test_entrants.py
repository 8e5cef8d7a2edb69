"""A contest's folder, and the commands that change it."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.compose import compose_config
from tests.support.contest_setup import connection_file_of, connection_of, make_contest, run_vbattle
from tests.support.paths import ROOT
from vbattle_broker.connection_file import read_connection
from vbattle_broker.transport import BrokerAddress
from vbattle_contest.admin import entrants
from vbattle_contest.folder import Contest
from vbattle_schemas.errors import InputError
from vbattle_schemas.private_files import write_private


def secrets_of(entrant):
    return entrant.password, entrant.token


def test_init_gives_each_entrant_a_private_file_with_only_their_own_secrets(tmp_path):
    roster = tmp_path / "class.csv"
    roster.write_bytes("Name;Group\r\nZoë Müller;1\r\nZoe Muller;2\r\n".encode("cp1252"))
    arguments = "contest", "init", roster, tmp_path / "cup", "--json"
    made = run_vbattle(*arguments, preexec_fn=lambda: os.umask(0))
    contest = Contest(tmp_path / "cup")
    listed = json.loads(made.stdout)["entrants"]
    assert [each["name"] for each in listed] == ["Zoë Müller", "Zoe Muller"]
    for each in listed:
        assert each["login"] == each["alias"].lower().replace(" ", "-")
        assert "zoe" not in each["login"]
    assert not any(
        path.stat().st_mode & 0o77 for path in [contest.folder, *contest.folder.rglob("*")]
    )
    everyones = {secret for each in contest.entrants for secret in secrets_of(each)}
    everyones.add(contest.settings.engine_password)
    assert len(everyones) == 5
    assert not any(
        secret in made.stdout + made.stderr + repr(contest.settings) for secret in everyones
    )
    for entrant, row in zip(contest.entrants, listed, strict=True):
        text = Path(row["file"]).read_text()
        assert {secret for secret in everyones if secret in text} == set(secrets_of(entrant))

    again = run_vbattle(*arguments)
    assert again.returncode == 2 and "already holds a contest" in again.stderr
    assert Contest(contest.folder).settings == contest.settings


def test_ids_and_addresses_are_kept_for_a_mail_merge_even_after_a_renewal(tmp_path):
    roster = "Student ID;Last Name;First Name;E-mail\n007;Müller;Zoë;z@example.edu\n8;Lee;Ann\n"
    (tmp_path / "class.csv").write_bytes(roster.encode("cp1252"))
    for arguments in (
        ["init", "class.csv", "cup", "--encoding", "cp1252"],
        ["renew", "cup", "ZOË MÜLLER"],
        ["renew", "cup", "ann-lee"],
        ["add", "cup", "Bo", "--email", "b@example.edu"],
        ["entrants", "cup", "--json"],
    ):
        done = run_vbattle("contest", *arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    assert [(row["student_id"], row["email"]) for row in json.loads(done.stdout)["entrants"]] == [
        ("007", "z@example.edu"),
        ("8", None),
        (None, "b@example.edu"),
    ]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [(["--host", "a:1"], "--host"), (["--port", "61614"], "a port of their own"), ([], "--column")],
)
def test_bad_input_leaves_no_folder(tmp_path, options, complaint):
    (tmp_path / "class.csv").write_text("Ann\n")
    result = run_vbattle("contest", "init", "class.csv", "cup", *options, cwd=tmp_path)
    assert result.returncode == 2 and complaint in result.stderr
    assert not (tmp_path / "cup").exists()


def test_any_name_gets_a_plain_login_of_its_own(tmp_path):
    logins = {
        "Łukasz O'Søren-Weiß": "lukasz-osoren-weiss",
        "王芳": "entrant",
        "李明": "entrant-2",
        "vBattle": "vbattle-2",
        "guest": "guest-2",
        "Con": "con-2",
        "../a.*,>#$(b)<&": "a-b",
        "x" * 100: "x" * 32,
    }
    contest = make_contest(tmp_path / "cup", list(logins))
    assert {each.name: each.login for each in contest.entrants} == logins
    script = 'cd "$1"; . ./a-b.env; echo "$VBATTLE_BROKER"'
    shell = subprocess.run(
        ["sh", "-c", script, "-", contest.folder / "entrants"], capture_output=True, text=True
    )
    assert (shell.stdout.strip(), shell.stderr) == (connection_of(contest, "a-b")[0], "")


def test_a_revoked_entrant_keeps_their_name_and_login_but_no_secret(tmp_path):
    contest = make_contest(tmp_path / "cup", ["Ann", "Bob"])
    anns = connection_file_of(contest, "ann").read_text()

    def has_file(entrant):
        files = (path.read_bytes() for path in contest.folder.glob("entrants/*"))
        return any(entrant.password.encode() in content for content in files)

    bob = contest.entrants[1]
    assert has_file(bob)
    entrants.revoke(contest, "Bob")
    assert not has_file(bob) and not connection_file_of(contest, "bob").exists()
    with pytest.raises(InputError, match="renew"):
        entrants.add(contest, " BOB ")
    with pytest.raises(InputError, match="Did you mean 'Ann'"):
        entrants.revoke(contest, "Anne")
    assert entrants.add(contest, "Bob!").login == "bob-2"
    renewed = entrants.renew(contest, "bob")
    assert has_file(renewed) and not set(secrets_of(renewed)) & set(secrets_of(bob))
    assert connection_file_of(contest, "ann").read_text() == anns


def test_changes_made_at_once_are_all_kept(tmp_path):
    contest = make_contest(tmp_path / "cup", ["Ann"])
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: entrants.add(Contest(contest.folder), name), "bcde"))
    contest.refresh()
    assert sorted(each.login for each in contest.entrants) == ["ann", *"bcde"]


def test_a_new_host_gets_a_new_certificate_and_keeps_the_passwords(tmp_path, caplog):
    contest = make_contest(tmp_path / "cup", ["Ann"])
    before = BrokerAddress.parse(connection_of(contest, "ann")[0])
    settings = contest.folder / "contest.json"
    settings.write_text(settings.read_text().replace("127.0.0.1", "localhost"))
    entrants.update(contest)
    after = BrokerAddress.parse(connection_of(contest, "ann")[0])
    assert (after.host, after.password) == ("localhost", before.password)
    assert after.certificate != before.certificate and "new certificate" in caplog.text


def test_a_damaged_connection_file_is_refused_without_being_quoted(tmp_path):
    contest = make_contest(tmp_path / "cup", ["Ann"])
    url, file = connection_of(contest, "ann")[0], connection_file_of(contest, "ann")
    assert BrokerAddress.parse(url).tls_context()
    with pytest.raises(InputError, match="damaged or cut short"):
        BrokerAddress.parse(url[:-20]).tls_context()
    file.write_text(f"VBATTLE_BROKER={url}")
    with pytest.raises(
        InputError, match=r"ann.env: not a connection file: it has no VBATTLE_REQUESTS.$"
    ):
        read_connection(file)


@pytest.mark.parametrize("broker", ["rabbitmq", "activemq"])
def test_compose_opens_only_tls_and_the_viewer_and_holds_no_password(tmp_path, broker):
    contest = make_contest(tmp_path / "Ann's $cup #1", ["Ann"], broker, host="192.0.2.1")
    settings = contest.settings
    services = compose_config(env_file=contest.folder / "compose.env")
    assert services.pop("image")["build"]
    assert services.keys() == {
        "contest-gateway",
        "contest-ladder",
        "contest-viewer",
        f"contest-{broker}",
    }
    opened = {
        (name, port["host_ip"], int(port["published"]), port["target"])
        for name, service in services.items()
        for port in service.get("ports", ())
    }
    assert opened == {
        ("contest-gateway", "0.0.0.0", settings.tls_port, settings.tls_port),
        ("contest-viewer", "0.0.0.0", settings.viewer_port, settings.viewer_port),
    }
    sources = {name: service["volumes"][0]["source"] for name, service in services.items()}
    assert sources[f"contest-{broker}"] == str(contest.folder / "broker")
    assert sources["contest-ladder"] == sources["contest-viewer"] == str(contest.folder)
    assert {service["user"] for service in services.values()} == {f"{os.getuid()}:{os.getgid()}"}
    assert {
        name: each["environment"] for name, each in services.items() if "environment" in each
    } == {
        "contest-gateway": {"VBATTLE_CONTEST_BROKER_HOST": "broker"},
        "contest-ladder": {"VBATTLE_CONTEST_BROKER_HOST": "broker"},
        "contest-viewer": {"VBATTLE_CONTEST_VIEW_LISTEN": "0.0.0.0"},
    }
    assert services[f"contest-{broker}"]["networks"]["contest"]["aliases"] == ["broker"]


def test_an_organiser_with_only_docker_makes_a_contest_that_compose_finds(tmp_path):
    service = compose_config("--profile", "contest")["contest"]
    (mount,) = service["volumes"]
    assert mount["source"] == str(ROOT)
    assert service["working_dir"] == mount["target"] == service["environment"]["VBATTLE_CHECKOUT"]
    (tmp_path / "class.csv").write_text("name\nAnn\nBob\n")
    inside = {"cwd": tmp_path, "env": os.environ | {"VBATTLE_CHECKOUT": str(tmp_path)}}
    run_vbattle(*service["entrypoint"][1:], "init", "class.csv", "cup", check=True, **inside)
    services = compose_config(env_file=tmp_path / "cup/compose.env")
    assert services["contest-ladder"]["volumes"][0]["source"] == str(ROOT / "cup")


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can give files away")
def test_what_root_writes_belongs_to_the_owner_of_the_folder(tmp_path):
    contest = make_contest(tmp_path / "cup", ["Ann", "Bob"])
    for path in [contest.folder, *contest.folder.rglob("*")]:
        os.chown(path, 1234, 5678)
    entrants.revoke(contest, "ann")
    entrants.add(contest, "Eve")
    contest.make_database_file()
    write_private(contest.folder / "logs/run/bob.log", "")
    owners = {(path.stat().st_uid, path.stat().st_gid) for path in contest.folder.rglob("*")}
    assert owners == {(1234, 5678)}
