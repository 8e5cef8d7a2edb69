"""A turn that a channel has opened, and the message that carries it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf

from vbattle_broker.protocol.codec import Data, Frame
from vbattle_broker.protocol.engine_side.turn_builder import TurnBuilder
from vbattle_broker.protocol.engine_side.turn_content import TurnContent
from vbattle_world.views.base_view import BaseView


@dataclass
class OpenTurn:
    number: int
    content: TurnContent
    asked: list[BaseView]
    began: float
    budget: float
    """What it may take without drawing on the bank."""
    deadline: float
    """Minus infinity if nobody waits for it."""
    finish: bool = False
    is_greeting: bool = False
    """It stays open after its deadline, and a reply to it brings an absent mind back."""
    errors: list[Data] = field(default_factory=list)
    lasting: set[int | str] = field(default_factory=set)
    """What it carries that is sent only once: "series", "map" and the ids of setups."""
    frames: list[Frame] = field(default_factory=list)
    sent_at: float = -inf
    resend: bool = False
    was_repeated: bool = False
    missed_at: float | None = None
    """Its first deadline, if that has passed and the grace has begun."""
    is_excused: bool = False
    """The mind has restarted, so that its time was not spent on thinking."""

    @property
    def is_awaited(self) -> bool:
        return self.deadline > -inf

    def extend(self, seconds: float) -> None:
        """Allow more time, which is not drawn from the bank."""
        self.budget += seconds
        self.deadline += seconds

    def contents(
        self,
        now: Callable[[], float],
        builder: TurnBuilder,
        lasting: dict[str, Data],
        known: set[int | str],
    ) -> Data:
        """Its message from `turn` on, without `bouts` or what is `known` to have been sent."""
        left = self.deadline - (self.began if self.sent_at == -inf else now())
        message: Data = {
            "turn": self.number,
            "seconds": round(left, 3) if -inf < left < inf else None,
        }
        if self.errors:
            message["errors"] = self.errors
        for key in ("series", "map"):
            if key in lasting and key not in known:
                message[key] = lasting[key]
                self.lasting.add(key)
        setups = builder.setups_for(self.content)
        if unknown := [id for id in setups if id not in known]:
            message["setups"] = [setups[id] for id in unknown]
            self.lasting.update(unknown)
        if self.finish:
            message["finish"] = True
        return message
