"""The commands of `vbattle contest` that create and serve a contest, and manage its entrants."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vbattle.commands import _options as shared
from vbattle.commands._options import argument, flag, option
from vbattle.commands._output import print_json
from vbattle.commands._signals import STOP_SIGNALS, interruptible
from vbattle_schemas.errors import InputError, VBattleError, require

if TYPE_CHECKING:
    from vbattle_contest.folder import Contest, Entrant

Who = Annotated[str, argument("NAME", "An entrant's name, login or alias.")]
Rest = Annotated[float, option("SECONDS", "The time before a pair meets again.", min=0)]
Fresh = Annotated[bool, flag("--fresh", "Start a new leaderboard.")]


def init(
    roster: Annotated[Path, argument(None, "A CSV file of names, such as a gradebook.")],
    folder: Annotated[Path, argument("DIR", "A new folder for the contest.")],
    host: Annotated[
        str, option("NAME", "The name or IPv4 address at which entrants reach you.")
    ] = "127.0.0.1",
    profile: Annotated[str, option("rabbitmq|activemq", "The broker.")] = "rabbitmq",
    column: Annotated[
        list[str] | None,
        option("HEADING", "The roster's column of names, or of each part of them."),
    ] = None,
    id_column: Annotated[
        str | None, option("HEADING", "The roster's column of student ids.")
    ] = None,
    name: Annotated[
        str | None, option("TEXT", "The contest's name. By default, the folder's.")
    ] = None,
    broker_port: Annotated[
        int, option("N", "The broker's public port, for STOMP over TLS.")
    ] = 61614,
    engine_port: Annotated[
        int, option("N", "The broker's port for the ladder, on 127.0.0.1.")
    ] = 61615,
    port: Annotated[int, option("N", "The viewer's port.")] = 8000,
    certificate: Annotated[
        Path | None, option("FILE", "The viewer's TLS certificate. By default, a self-signed one.")
    ] = None,
    key: Annotated[Path | None, option("FILE", "The key of that certificate.")] = None,
    proxy: Annotated[
        str | None, option("URL", "The https:// address of a proxy in front of the viewer.")
    ] = None,
    real_names: Annotated[
        bool, flag("--real-names", "Use real names in public and in logins, not aliases.")
    ] = False,
    encoding: shared.Encoding = None,
    as_json: shared.AsJson = False,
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
    people = read_roster(roster, column or (), id_column)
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
    typer.echo("\n" + "\n".join(advice), err=True)


def add(
    folder: shared.ContestFolder,
    name: Annotated[str, argument(None, "The entrant's real name.")],
    student_id: Annotated[str | None, option("TEXT", "A student id, for the grades.")] = None,
    email: Annotated[str | None, option("TEXT", "An email address, for a mail merge.")] = None,
    as_json: shared.AsJson = False,
) -> None:
    """Add an entrant. The other entrants' files stay valid."""
    contest = _open(folder)
    from vbattle_contest.admin import entrants
    from vbattle_contest.admin.roster import Contact, clean_text

    contact = Contact(student_id and clean_text(student_id), email and clean_text(email))
    _show(contest, [entrants.add(contest, name, contact)], folder, as_json)


def revoke(folder: shared.ContestFolder, who: Who, as_json: shared.AsJson = False) -> None:
    """Disable an entrant's login and link. The other entrants' files stay valid."""
    contest = _open(folder)
    from vbattle_contest.admin import entrants

    _show(contest, [entrants.revoke(contest, who)], folder, as_json)


def renew(folder: shared.ContestFolder, who: Who, as_json: shared.AsJson = False) -> None:
    """Give an entrant a new password and link, after a leak or a revocation. Results are kept."""
    contest = _open(folder)
    from vbattle_contest.admin import entrants

    _show(contest, [entrants.renew(contest, who)], folder, as_json)


def entrants(folder: shared.ContestFolder, as_json: shared.AsJson = False) -> None:
    """List the entrants, and their connection files."""
    contest = _open(folder)
    _show(contest, contest.settings.entrants, folder, as_json)


def update(
    folder: shared.ContestFolder,
    new_links: Annotated[
        bool, flag("--new-links", "Replace every entrant's link, but no password.")
    ] = False,
) -> None:
    """Write the entrants' and the broker's files again, after you have edited contest.json."""
    contest = _open(folder)
    from vbattle_contest.admin import entrants

    entrants.update(contest, new_links=new_links)
    typer.echo("The files are up to date. Restart the contest if it is running.", err=True)


def serve(folder: shared.ContestFolder, rest: Rest = 900, fresh: Fresh = False) -> None:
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
            typer.echo("stopping", err=True)


def gateway(
    folder: shared.ContestFolder,
    host: Annotated[
        str | None, option("ADDRESS", "Where to listen. By default, as the contest's host needs.")
    ] = None,
) -> None:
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
        typer.echo(printable(f"{label:{width}}  {name}"))
