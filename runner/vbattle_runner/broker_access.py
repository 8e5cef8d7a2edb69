"""A run's access to its broker, which may be a temporary one."""

from functools import cached_property
from typing import TYPE_CHECKING

from vbattle_schemas.closing import Closing

if TYPE_CHECKING:
    from vbattle_broker.transport import Transport


class BrokerAccess(Closing):
    """A broker's URL and a connection to it, each made when it is first needed."""

    def __init__(self, given: "str | Transport | None", is_public: bool = False) -> None:
        """`given` is a URL, or a transport that stays the caller's to close.

        With neither, a temporary broker is started. If `is_public`, its URL is shown to the user.
        """
        super().__init__()
        self.is_given = given is not None
        self._given, self._is_public = given, is_public

    @cached_property
    def url(self) -> str | None:
        """The broker's URL, or None if a transport was given."""
        if self._given is not None:
            return self._given if isinstance(self._given, str) else None
        from vbattle_launch.mind_process import temporary_broker

        return self.resources.enter_context(temporary_broker(self._is_public))

    @cached_property
    def transport(self) -> "Transport":
        from vbattle_broker.transport import Transport, connect

        if isinstance(self._given, Transport):
            return self._given
        assert self.url is not None
        return self.resources.enter_context(connect(self.url))
