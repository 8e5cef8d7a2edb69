"""The files that are generated from a contest's settings, for entrants, broker and Compose."""

import base64
import hashlib
import logging
import os
from pathlib import Path

from vbattle_broker.config import activemq, rabbitmq, seat_settings
from vbattle_broker.config.settings import SERVICES_USER, Login
from vbattle_broker.connection_file import format_variables
from vbattle_contest.admin.certificate import write_certificate
from vbattle_contest.admin.viewer_tls import own_certificate, viewer_address
from vbattle_contest.folder import Contest, Entrant, is_loopback
from vbattle_schemas.private_files import update_private, write_private

log = logging.getLogger(__name__)

_CERTIFICATE_DAYS = 5 * 365
_IN_CONTAINER = {"rabbitmq": "/etc/rabbitmq", "activemq": "/etc/activemq"}


def connection_file(contest: Contest, entrant: Entrant) -> Path:
    return contest.folder / "entrants" / f"{entrant.login}.env"


def write_generated_files(contest: Contest) -> None:
    """Write broker/, compose.env and each connection file, and delete those of the revoked."""
    settings = contest.settings
    folder = contest.folder / "broker"
    der, is_new = write_certificate(folder, settings.host, _CERTIFICATE_DAYS)
    certificate, advice = (
        base64.urlsafe_b64encode(der).decode().rstrip("="),
        _browser_advice(contest),
    )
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
            update_private(path, _connection_text(contest, entrant, certificate, advice))


def _connection_text(
    contest: Contest, entrant: Entrant, certificate: str, advice: list[str]
) -> str:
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
        f"The rules, and how to start: {contest.viewer_url}/#/rules",
        f"Your own page, with your results and hand-in: {contest.link_for(entrant)}",
        *advice,
    ]
    login = entrant.login, entrant.password
    return format_variables(seat_settings(settings.broker, address, *login, certificate), comments)


def _browser_advice(contest: Contest) -> list[str]:
    """Return the lines by which an entrant can check the viewer's self-signed certificate."""
    if is_loopback(viewer_address(contest)) or contest.settings.viewer_certificate:
        return []
    return [
        "Your browser will warn of the site's certificate. Go on only if its SHA-256 is",
        f"  {hashlib.sha256(own_certificate(contest)).digest().hex(':').upper()}",
    ]


def _broker_files(contest: Contest) -> dict[str, str]:
    """Return the configuration for the broker's container. `serve` writes a copy of its own."""
    settings = contest.settings
    folder = _IN_CONTAINER[settings.broker]
    engine = [Login(SERVICES_USER, settings.engine_password)]
    port = settings.engine_port
    if settings.broker == "rabbitmq":
        return rabbitmq.files(engine, folder=folder, stomp_port=port, seats={})
    return activemq.files(engine, data="/tmp/data", stomp_port=port, seats={})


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
        "VBATTLE_CONTEST_VIEW_LISTEN": viewer_address(contest),
        "VBATTLE_CONTEST_VIEW_PORT": settings.viewer_port,
    }
    return "".join(f"{key}='{value}'\n" for key, value in variables.items())
