"""Where a contest's viewer listens, and the certificate with which it keeps tokens secret there."""

import ssl
from pathlib import Path

from vbattle_contest.folder import Contest, is_loopback
from vbattle_schemas.errors import InputError, require
from vbattle_schemas.reading import printable

_LIFETIME_DAYS = 800  # Apple's systems refuse a server's certificate that lasts over 825.


def viewer_address(contest: Contest) -> str:
    """Return the address to listen on. Behind a proxy, with no certificate, that is loopback."""
    settings = contest.settings
    is_proxied = settings.viewer_url and not settings.viewer_certificate
    return "127.0.0.1" if is_proxied else contest.listening_address


def viewer_tls(contest: Contest, address: str) -> tuple[Path, Path] | None:
    """Return the certificate and key for a viewer that is open on an address, unless on loopback.

    They are the organiser's, or else the contest's own. Raises InputError if they cannot be used,
    or if the entrants' links would send their tokens over the network in the clear.
    """
    settings, url = contest.settings, contest.viewer_url
    host = url.partition("//")[2].partition("/")[0].partition(":")[0]
    if not url.lower().startswith("https://") and not is_loopback(host):
        raise InputError(
            f"viewer_url in contest.json is {printable(url)}, so tokens would cross the network "
            "in the clear. Give the proxy's https:// address, or null, and run "
            "`vbattle contest update`."
        )
    if is_loopback(address):
        return None
    if not settings.viewer_certificate:
        own_certificate(contest)
        return contest.folder / "viewer/certificate.pem", contest.folder / "viewer/key.pem"
    files = (settings.viewer_certificate, settings.viewer_key or settings.viewer_certificate)
    certificate, key = (contest.folder / name for name in files)
    check_certificate(certificate, key)
    return certificate, key


def own_certificate(contest: Contest) -> bytes:
    """Return the DER of the viewer's self-signed certificate, which is made if need be."""
    require("cryptography", "contest")
    from vbattle_contest.admin.certificate import write_certificate

    return write_certificate(contest.folder / "viewer", contest.settings.host, _LIFETIME_DAYS)[0]


def check_certificate(certificate: Path, key: Path) -> None:
    """Raise InputError unless these are a PEM certificate and its key, with no passphrase."""
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except OSError as error:
        cause = error.strerror
        if isinstance(error, ssl.SSLError):
            cause = "they must be a PEM certificate and its key, with no passphrase"
        raise InputError(printable(f"cannot use {certificate} and {key}: {cause}.")) from None
