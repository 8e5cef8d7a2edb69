"""Claims to remote names, which keep two runs on one broker from mixing their turns."""

import secrets
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, ValidationError

from vbattle_broker.transport import BrokerError, Message, Transport
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.reading import printable

OBJECTION_SECONDS = 0.5
"""How long a run waits to hear that a name is taken."""


class _Claim(BaseModel):
    """A message that announces a run's names, or objects to another run's."""

    type: Literal["claim"] = "claim"
    id: str
    run: str
    sitting: int
    names: list[str]
    objects_to: str | None = None
    """The id of the claim that this one refuses."""


class NameClaims:
    """One run's claim to its remote names.

    The run announces the names on a topic, and any run that already has one of them objects.
    """

    def __init__(self, transport: Transport, names: Iterable[str], run: str, sitting: int) -> None:
        self._transport, self._topic = transport, transport.destinations.name_claims
        self._own = _Claim(id=secrets.token_hex(8), run=run, sitting=sitting, names=list(names))
        self._is_held = False
        self._refusal: str | None = None
        self._subscription = transport.subscribe(self._topic, self._on_message)

    def take(self, wait: Callable[[float], None]) -> None:
        """Announce the names, `wait` some seconds for an objection, and then `check`."""
        self._publish(None)
        wait(OBJECTION_SECONDS)
        self.check()
        self._is_held = True

    def check(self) -> None:
        """Raise VBattleError if the names have turned out to be another run's."""
        if self._refusal:
            raise VBattleError(self._refusal)

    def close(self) -> None:
        with suppress(BrokerError):
            self._transport.unsubscribe(self._subscription)

    def _publish(self, objects_to: str | None) -> None:
        claim = self._own.model_copy(update={"objects_to": objects_to})
        self._transport.send(self._topic, claim.model_dump_json().encode())

    def _on_message(self, message: Message) -> None:
        with suppress(ValidationError, BrokerError):
            self._on_claim(_Claim.model_validate_json(message.body))

    def _on_claim(self, other: _Claim) -> None:
        own = self._own
        shared = [name for name in own.names if name in other.names]
        is_for_us = other.id != own.id and other.objects_to in (None, own.id)
        if self._refusal or not (shared and is_for_us):
            return
        if other.objects_to:
            self._refusal = (
                f"the remote name '{printable(shared[0])}' is in use by run {printable(other.run)} "
                "on this broker. Wait for that run, or use another name, or another ?prefix= in "
                "the broker's URL"
            )
        elif other.run == own.run and other.sitting > own.sitting:
            self._refusal = f"run {own.run} has been resumed by another process"
        else:  # Of two that start together, the later may have missed the other's claim.
            self._publish(other.id if self._is_held or own.id < other.id else None)
