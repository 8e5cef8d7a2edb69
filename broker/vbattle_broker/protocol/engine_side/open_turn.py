"""A turn that a channel has opened, and the message that carries it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf

from vbattle_broker.protocol.codec import Data, Frame
from vbattle_broker.protocol.engine_side.deadlines import NOT_AWAITED, Deadline
from vbattle_broker.protocol.engine_side.turn_builder import TurnBuilder
from vbattle_broker.protocol.engine_side.turn_content import TurnContent
from vbattle_world.views.base_view import BaseView


@dataclass(slots=True)
class OpenTurn:
    """A turn that has been neither answered nor missed."""

    number: int
    content: TurnContent
    requests: list[BaseView]
    """In the order of the reply's `orders`."""
    deadline: Deadline
    errors: list[Data]
    is_finish: bool = False
    is_greeting: bool = False
    """A greeting has no bouts. It stays open after its deadline, for an absent mind to answer."""
    context: set[int | str] = field(default_factory=set)
    """What it carries that is sent only once: "series", "map" and the ids of setups."""
    frames: list[Frame] = field(default_factory=list)
    sent_at: float = -inf
    needs_resend: bool = False
    was_resent: bool = False
    mind_restarted: bool = False
    """If so, the turn's time was not spent on thinking."""

    @property
    def is_late(self) -> bool:
        """Whether a reply would come too late to count, although the grace has not run out."""
        is_in_grace = self.deadline.missed_at is not None
        return is_in_grace and bool(self.requests) and not self.mind_restarted

    def fields(
        self,
        now: Callable[[], float],
        builder: TurnBuilder,
        context: dict[str, Data],
        delivered: set[int | str],
    ) -> Data:
        """Its message from `turn` on, without `bouts` or the context that is `delivered`."""
        left = self.deadline.at - (self.deadline.began if self.sent_at == -inf else now())
        message: Data = {
            "turn": self.number,
            "seconds": round(left, 3) if NOT_AWAITED < left < inf else None,
        }
        if self.errors:
            message["errors"] = self.errors
        for key in ("series", "map"):
            if key in context and key not in delivered:
                message[key] = context[key]
                self.context.add(key)
        setups = builder.setups_for(self.content)
        if new := [id for id in setups if id not in delivered]:
            message["setups"] = [setups[id] for id in new]
            self.context.update(new)
        if self.is_finish:
            message["finish"] = True
        return message
