"""A run's way to its remote minds: a broker, or else the embedded endpoint."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from vbattle_schemas.closing import Closing
from vbattle_schemas.errors import InputError

if TYPE_CHECKING:
    from vbattle_broker.endpoint.server import StompEndpoint
    from vbattle_broker.transport import BrokerAddress, Transport

log = logging.getLogger(__name__)


class BrokerAccess(Closing):
    """The transport to a run's minds, made when it is first needed, and their settings."""

    def __init__(self, given: "str | Transport | None", names: Iterable[str | None] = ()) -> None:
        """`given` is a broker's URL, or a transport that stays the caller's to close.

        With neither, the engine listens itself. Each of `names` is then a mind that the user
        starts, which gets a connection file.
        """
        super().__init__()
        self.is_given = given is not None
        self._given, self._names = given, list(dict.fromkeys(filter(None, names)))

    @cached_property
    def transport(self) -> "Transport":
        from vbattle_broker.transport import connect

        if isinstance(self._given, str):
            return self.resources.enter_context(connect(self._given))
        return self._given or self._endpoint

    def settings_for(self, name: str) -> dict[str, str]:
        """The environment that tells a mind where to play under this name."""
        from vbattle_launch.mind_process import settings_for

        if isinstance(self._given, str):
            return settings_for(self._given, name)
        assert self._given is None
        return self._endpoint.settings_for(name)

    def hint_for(self, name: str) -> str:
        """Where a mind that the user starts is awaited, in words with no password."""
        from vbattle_launch.mind_process import connection_file_for

        if not self.is_given:
            return f"its connection file is {connection_file_for(name)}"
        names = self.transport.destinations
        if names.seats:
            return "start it with its seat's connection file"
        return f"VBATTLE_REQUESTS={names.requests(name)} VBATTLE_REPLIES={names.replies(name)}"

    @cached_property
    def _endpoint(self) -> "StompEndpoint":
        """It keeps the last run's port and passwords, so a mind that is still running finds it."""
        from vbattle_broker.endpoint.server import StompEndpoint
        from vbattle_launch.mind_process import write_connection_file

        earlier = {name: address for name in self._names if (address := _earlier_address(name))}
        port = next((address.port for address in earlier.values()), 0)
        endpoint = self.resources.enter_context(StompEndpoint(port))
        for name in self._names:
            is_kept = name in earlier and earlier[name].port == endpoint.port
            settings = endpoint.settings_for(name, earlier[name].password if is_kept else None)
            path = write_connection_file(name, settings)
            log.info(
                "%s can join now. Start it with `--connection %s`, or with that file's variables",
                *(name, path),
            )
        return endpoint


def _earlier_address(name: str) -> "BrokerAddress | None":
    from vbattle_broker.connection_file import read_connection
    from vbattle_broker.transport import BrokerAddress
    from vbattle_launch.mind_process import connection_file_for

    with suppress(InputError):
        return BrokerAddress.parse(read_connection(connection_file_for(name))["VBATTLE_BROKER"])
    return None
