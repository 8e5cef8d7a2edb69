"""The commands of `vbattle contest` that create and serve a contest, and manage its entrants."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vbattle.commands import _options as shared
from vbattle.commands._options import PATH, argument, flag, option
from vbattle.commands._output import print_json
from vbattle.commands._signals import STOP_SIGNALS, interruptible
from vbattle_schemas.errors import InputError, VBattleError, require

if TYPE_CHECKING:
    from vbattle_contest.folder import Contest, Entrant

which_entrant = argument("who", "NAME", "An entrant's name, login or alias.")
rest_option = option(
    "--rest SECONDS", "The time before a pair meets again.", type=shared.NumberRange(0), default=900
)
fresh_flag = flag("--fresh", "Start a new leaderboard.")


@click.command()
@argument("roster", "ROSTER", "A CSV file of names, such as a gradebook.", type=PATH)
@argument("folder", "DIR", "A new folder for the contest.", type=PATH)
@option("--host NAME", "The name or IPv4 address at which entrants reach you.", default="127.0.0.1")
@option("--profile rabbitmq|activemq", "The broker.", default="rabbitmq")
@option("--column HEADING", "The roster's column of names, or of each part of them.", multiple=True)
@option("--id-column HEADING", "The roster's column of student ids.")
@option("--name TEXT", "The contest's name. By default, the folder's.")
@option("--broker-port N", "The broker's public port, for STOMP over TLS.", type=int, default=61614)
@option(
    "--engine-port N", "The broker's port for the ladder, on 127.0.0.1.", type=int, default=61615
)
@option("--port N", "The viewer's port.", type=int, default=8000)
@option(
    "--certificate FILE", "The viewer's TLS certificate. By default, a self-signed one.", type=PATH
)
@option("--key FILE", "The key of that certificate.", type=PATH)
@option("--proxy URL", "The https:// address of a proxy in front of the viewer.")
@flag("--real-names", "Use real names in public and in logins, not aliases.")
@shared.encoding
@shared.as_json
def init(
    roster: Path,
    folder: Path,
    host: str,
    profile: str,
    column: Sequence[str],
    id_column: str | None,
    name: str | None,
    broker_port: int,
    engine_port: int,
    port: int,
    certificate: Path | None,
    key: Path | None,
    proxy: str | None,
    real_names: bool,
    as_json: bool,
) -> None:
    """Create a contest from a roster, with a connection file for each entrant."""
    require("cryptography", "contest")
    from vbattle_contest.admin import entrants
    from vbattle_contest.admin.roster import clean_text, read_roster
    from vbattle_contest.admin.viewer_tls import check_certificate
    from vbattle_contest.folder import ContestSettings
    from vbattle_schemas.reading import Document, printable

    if certificate:
        check_certificate(certificate, key or certificate)
    elif key:
        raise InputError("--key needs --certificate.")
    if proxy and not proxy.startswith("https://"):
        raise InputError("--proxy must begin with https://, since links carry tokens.")
    options = {
        "name": ("--name", clean_text(name or folder.resolve().name) or "contest"),
        "broker": ("--profile", profile.lower()),
        "host": ("--host", host.lower()),
        "tls_port": ("--broker-port", broker_port),
        "engine_port": ("--engine-port", engine_port),
        "viewer_port": ("--port", port),
        "viewer_url": ("--proxy", proxy),
        "viewer_certificate": ("--certificate", certificate and str(certificate.absolute())),
        "viewer_key": ("--key", key and str(key.absolute())),
        "real_names": ("--real-names", real_names),
    }
    values = {field: value for field, (_, value) in options.items()}
    flags: dict[tuple[str, ...], str] = {(field,): given for field, (given, _) in options.items()}
    settings = Document(values, "the options", flags).validate(ContestSettings)
    people = read_roster(roster, column, id_column)
    contest = entrants.create_contest(folder, settings, names=people.keys(), contacts=people)
    _show(contest, contest.entrants, folder, as_json)
    advice = [
        "Send each entrant their own file, and no other.",
        f"Edit {contest.scenario.name} if you like, then start the contest with one of:",
        f"  vbattle contest serve {printable(str(folder))}",
        f"  docker compose --env-file {printable(str(folder / 'compose.env'))} up",
        f"For the link to your private page, run: vbattle contest link {printable(str(folder))}",
    ]
    if contest.listening_address != "0.0.0.0":
        advice.append("Only this machine can connect. For others, init needs --host NAME.")
    click.echo("\n" + "\n".join(advice), err=True)


@click.command()
@shared.contest_folder
@argument("name", "NAME", "The entrant's real name.")
@option("--student-id TEXT", "A student id, for the grades.")
@option("--email TEXT", "An email address, for a mail merge.")
@shared.as_json
def add(folder: Path, name: str, student_id: str | None, email: str | None, as_json: bool) -> None:
    """Add an entrant. The other entrants' files stay valid."""
    contest = _open(folder)
    from vbattle_contest.admin import entrants
    from vbattle_contest.admin.roster import Contact, clean_text

    contact = Contact(student_id and clean_text(student_id), email and clean_text(email))
    _show(contest, [entrants.add(contest, name, contact)], folder, as_json)


@click.command()
@shared.contest_folder
@which_entrant
@shared.as_json
def revoke(folder: Path, who: str, as_json: bool) -> None:
    """Disable an entrant's login and link. The other entrants' files stay valid."""
    contest = _open(folder)
    from vbattle_contest.admin import entrants

    _show(contest, [entrants.revoke(contest, who)], folder, as_json)


@click.command()
@shared.contest_folder
@which_entrant
@shared.as_json
def renew(folder: Path, who: str, as_json: bool) -> None:
    """Give an entrant a new password and link, after a leak or a revocation. Results are kept."""
    contest = _open(folder)
    from vbattle_contest.admin import entrants

    _show(contest, [entrants.renew(contest, who)], folder, as_json)


@click.command()
@shared.contest_folder
@shared.as_json
def entrants(folder: Path, as_json: bool) -> None:
    """List the entrants, and their connection files."""
    contest = _open(folder)
    _show(contest, contest.settings.entrants, folder, as_json)


@click.command()
@shared.contest_folder
@flag("--new-links", "Replace every entrant's link, but no password.")
def update(folder: Path, new_links: bool) -> None:
    """Write the entrants' and the broker's files again, after you have edited contest.json."""
    contest = _open(folder)
    from vbattle_contest.admin import entrants

    entrants.update(contest, new_links=new_links)
    click.echo("The files are up to date. Restart the contest if it is running.", err=True)


@click.command()
@shared.contest_folder
@rest_option
@fresh_flag
def serve(folder: Path, rest: float, fresh: bool) -> None:
    """Run the broker, its gateway, the ladder and the viewer without Docker, until stopped."""
    if os.name != "posix":
        raise VBattleError("`vbattle contest serve` needs Linux or macOS. Use WSL, or Compose.")
    contest = _open(folder)
    from vbattle_contest.admin.local_stack import ContestStack

    os.umask(0o077)
    with ContestStack(contest) as stack:
        try:
            with interruptible():
                stack.run(["--rest", str(rest), *(["--fresh"] if fresh else [])])
        except KeyboardInterrupt:
            click.echo("stopping", err=True)


@click.command()
@shared.contest_folder
@option("--host ADDRESS", "Where to listen. By default, as the contest's host needs.")
def gateway(folder: Path, host: str | None) -> None:
    """Admit entrants to the contest's broker, until stopped. `serve` and Compose run this."""
    import asyncio

    from vbattle_contest.admin.gateway import Gateway, allow_many_connections

    contest = _open(folder)
    allow_many_connections()
    asyncio.run(Gateway(contest, host or contest.listening_address).serve_until(STOP_SIGNALS))


def _open(folder: Path) -> "Contest":
    require("cryptography", "contest")
    from vbattle_contest.folder import Contest

    return Contest(folder)


def _show(contest: "Contest", shown: "Sequence[Entrant]", folder: Path, as_json: bool) -> None:
    from vbattle_contest.admin.generated_files import connection_file
    from vbattle_schemas.reading import printable

    rows = [
        each.model_dump(include={"name", "login", "alias", "student_id", "email", "revoked"})
        for each in shown
    ]
    for each, row in zip(shown, rows, strict=True):
        file = folder / connection_file(contest, each).relative_to(contest.folder)
        row["file"] = None if each.revoked else str(file)
    if as_json:
        print_json({"entrants": rows})
        return
    names = {row["file"] or f"({row['login']} is revoked)": row["name"] for row in rows}
    width = max(map(len, names), default=0)
    for label, name in names.items():
        click.echo(printable(f"{label:{width}}  {name}"))
