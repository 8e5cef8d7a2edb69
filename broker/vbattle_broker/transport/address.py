"""The URLs of brokers."""

import base64
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from vbattle_broker.destinations import Destinations
from vbattle_schemas.errors import InputError

_PORTS = {"stomp": 61613, "stomp+ssl": 61614, "amqp": 5672, "amqps": 5671}
_PARAMETERS = ("prefix", "ca", "certificate", "heartbeat", "stomp", "seats", "contest")
_HEARTBEAT_SECONDS = 10
_FORM = "write it like stomp://user:password@host:61613, with %-escapes in the password"


@dataclass(frozen=True)
class BrokerAddress:
    """A broker's URL, parsed.

    SCHEME://[USER:PASSWORD@]HOST[:PORT][/VHOST][?prefix=WORD&ca=FILE&heartbeat=SECONDS]

    `certificate=` holds what `ca=` would name, as DER in URL-safe base 64. `seats=true` is for
    a broker that gives each seat a login, and `contest=true` for a contest's. An AMQP URL may add
    `stomp=PORT`, the port that minds use. As text, it leaves out the login.
    """

    scheme: str
    host: str
    port: int
    user: str | None
    password: str | None = field(repr=False)
    vhost: str
    destinations: Destinations
    ca_file: str | None
    certificate: str | None = field(repr=False)
    heartbeat_seconds: int
    stomp_port: int

    @classmethod
    def parse(cls, url: str) -> Self:
        """Raises InputError, which never quotes the URL, as a password could be anywhere in it."""
        try:
            parts = urlsplit(url.strip())
            port = parts.port
            (parts.hostname or "").encode("idna")
        except ValueError:
            raise InputError(f"the broker's URL has a bad host or port: {_FORM}") from None
        if parts.scheme not in _PORTS:
            schemes = ", ".join(f"{scheme}://" for scheme in _PORTS)
            raise InputError(f"the broker's URL must begin with one of {schemes}")
        if not parts.hostname or parts.fragment or "@" in parts.path:
            raise InputError(f"the broker's URL has a bad host or port: {_FORM}")
        parameters = dict(parse_qsl(parts.query.replace("+", "%2B"), keep_blank_values=True))
        if parameters.keys() - _PARAMETERS:
            raise InputError(f"the broker's URL takes only the parameters {', '.join(_PARAMETERS)}")
        heartbeat = parameters.get("heartbeat", str(_HEARTBEAT_SECONDS))
        if not (heartbeat.isdecimal() and len(heartbeat) < 5 and int(heartbeat) > 0):
            raise InputError("the heartbeat in the broker's URL must be from 1 to 9999 seconds")
        stomp_port = parameters.get("stomp", "61614" if parts.scheme == "amqps" else "61613")
        if not (stomp_port.isdecimal() and len(stomp_port) < 6 and 0 < int(stomp_port) < 65536):
            raise InputError("the stomp port in the broker's URL must be from 1 to 65535")
        for flag in ("seats", "contest"):
            if parameters.setdefault(flag, "false") not in ("true", "false"):
                raise InputError(f"{flag} in the broker's URL must be true or false")
        prefix = parameters.get("prefix", Destinations.prefix)
        address = cls(
            scheme=parts.scheme,
            host=parts.hostname,
            port=port or _PORTS[parts.scheme],
            user=parts.username and unquote(parts.username),
            password=parts.password and unquote(parts.password),
            vhost=unquote(parts.path[1:]) or "/",
            destinations=Destinations(
                prefix, contest=parameters["contest"] == "true", seats=parameters["seats"] == "true"
            ),
            ca_file=parameters.get("ca"),
            certificate=parameters.get("certificate"),
            heartbeat_seconds=int(heartbeat),
            stomp_port=int(stomp_port),
        )
        if not f"{address.user}{address.password}{address.vhost}".isprintable():
            raise InputError("the login or vhost in the broker's URL holds a control character")
        if (address.ca_file or address.certificate) and not address.is_secure:
            raise InputError("the broker's URL has a ca, so it must begin stomp+ssl:// or amqps://")
        return address

    @property
    def is_amqp(self) -> bool:
        return self.scheme.startswith("amqp")

    @property
    def is_secure(self) -> bool:
        return self.scheme in ("stomp+ssl", "amqps")

    @property
    def stomp_url(self) -> str:
        """The URL by which a mind reaches this broker from any folder, with the login."""
        login = ":".join(quote(part, safe="") for part in (self.user, self.password) if part)
        scheme = "stomp+ssl" if self.is_secure else "stomp"
        port = self.stomp_port if self.is_amqp else self.port
        url = f"{scheme}://{login and f'{login}@'}{self._bracketed_host}:{port}"
        url += "" if self.vhost == "/" else f"/{quote(self.vhost, safe='')}"
        query = {"ca": str(Path(self.ca_file).absolute())} if self.ca_file else {}
        if self.certificate:
            query["certificate"] = self.certificate
        if self.heartbeat_seconds != _HEARTBEAT_SECONDS:
            query["heartbeat"] = str(self.heartbeat_seconds)
        return f"{url}?{urlencode(query, quote_via=quote)}" if query else url

    def tls_context(self) -> ssl.SSLContext | None:
        """A context that trusts only the URL's certificate, or else what the system trusts.

        It is None without TLS. Raises InputError if the certificate cannot be read.
        """
        if not self.is_secure:
            return None
        if self.certificate:
            try:
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
                der = base64.urlsafe_b64decode(self.certificate + "==")
                context.load_verify_locations(cadata=der)
            except (ValueError, ssl.SSLError):
                raise InputError(
                    "the certificate in the broker's URL is damaged or cut short"
                ) from None
            return context
        try:
            return ssl.create_default_context(cafile=self.ca_file)
        except OSError as error:
            raise InputError(
                f"{self.ca_file}: cannot read it as a PEM certificate: {error.strerror}"
            ) from error

    @property
    def _bracketed_host(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host

    def __str__(self) -> str:
        return f"{self.scheme}://{self._bracketed_host}:{self.port}"
