"""The files that are generated from a contest's settings, for entrants, broker and Compose."""

import logging
import os
from pathlib import Path, PurePath, PurePosixPath

from vbattle_broker.config import activemq, rabbitmq, seat_settings
from vbattle_broker.config.settings import SERVICES_USER, Login, TlsListener
from vbattle_broker.connection_file import format_variables
from vbattle_contest.admin.certificate import write_certificate
from vbattle_contest.folder import Contest, Entrant
from vbattle_schemas.private_files import write_private

log = logging.getLogger(__name__)

_IN_CONTAINER = {"rabbitmq": "/etc/rabbitmq", "activemq": "/etc/activemq"}


def connection_file(contest: Contest, entrant: Entrant) -> Path:
    return contest.folder / "entrants" / f"{entrant.login}.env"


def tls_listener(contest: Contest, folder: PurePath, host: str) -> TlsListener:
    """Return the TLS settings of a broker that sees the contest's broker/ at `folder`."""
    return TlsListener(
        certificate=str(folder / "certificate.pem"),
        key=str(folder / "key.pem"),
        keystore=str(folder / "keystore.p12"),
        stomp_port=contest.settings.tls_port,
        host=host,
    )


def write_generated_files(contest: Contest) -> None:
    """Write broker/, compose.env and each connection file, and delete those of the revoked."""
    settings = contest.settings
    folder = contest.folder / "broker"
    certificate, is_new = write_certificate(folder, settings.host, settings.engine_password)
    if is_new and (contest.folder / "entrants").exists():
        log.warning("the broker has a new certificate: send every entrant their new file")
    for name, text in _broker_files(contest).items():
        write_private(folder / name, text)
    write_private(contest.folder / "compose.env", _compose_variables(contest))
    for entrant in settings.entrants:
        path = connection_file(contest, entrant)
        if entrant.revoked:
            path.unlink(missing_ok=True)
        else:
            write_private(path, _connection_text(contest, entrant, certificate))


def _connection_text(contest: Contest, entrant: Entrant, certificate: str) -> str:
    settings = contest.settings
    address = f"{settings.host}:{settings.tls_port}"
    file = connection_file(contest, entrant).name
    comments = [
        f"For {entrant.name}, in {settings.name}. Keep it to yourself: it holds your password.",
        "",
        f"  vbattle mind mind.py --connection {file}",
        f"  node main.js --connection {file}    (or: java Run.java ..., go run . ...)",
        f"  vbattle contest enter {file} perl mind.pl    (or any other program)",
        "",
        f"Your own view of the results: {contest.link_for(entrant)}",
    ]
    login = entrant.login, entrant.password
    return format_variables(seat_settings(settings.broker, address, *login, certificate), comments)


def _broker_files(contest: Contest) -> dict[str, str]:
    """Return the configuration for the broker's container. `serve` writes a copy of its own."""
    settings = contest.settings
    folder = _IN_CONTAINER[settings.broker]
    engine = [Login(SERVICES_USER, settings.engine_password)]
    seats = {entrant.login: entrant.password for entrant in contest.entrants}
    tls = tls_listener(contest, PurePosixPath(folder), "0.0.0.0")
    port = settings.engine_port
    if settings.broker == "rabbitmq":
        return rabbitmq.files(engine, folder=folder, stomp_port=port, tls=tls, seats=seats)
    return activemq.files(engine, data="/tmp/data", stomp_port=port, tls=tls, seats=seats)


def _compose_variables(contest: Contest) -> str:
    settings, owner = contest.settings, contest.folder.stat()
    folder = contest.folder.as_posix()
    # In the container `contest`, the host's path is unknown. Compose starts from the checkout.
    if checkout := os.environ.get("VBATTLE_CHECKOUT"):
        folder = f"./{os.path.relpath(folder, checkout)}"
    variables = {
        "COMPOSE_PROJECT_NAME": "vbattle-contest",
        "COMPOSE_PROFILES": f"contest-{settings.broker}",
        "VBATTLE_CONTEST": folder.replace("'", "\\'"),
        # Only the owner may read the secrets.
        "VBATTLE_CONTEST_USER": f"{owner.st_uid}:{owner.st_gid}",
        "VBATTLE_CONTEST_LISTEN": contest.listening_address,
        "VBATTLE_CONTEST_TLS_PORT": settings.tls_port,
        "VBATTLE_CONTEST_VIEW_PORT": settings.viewer_port,
    }
    return "".join(f"{key}='{value}'\n" for key, value in variables.items())
