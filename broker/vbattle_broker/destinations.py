"""The name of every queue and topic."""

import hashlib
import re
from dataclasses import dataclass

from vbattle_schemas.errors import InputError

_MAX_NAME_LENGTH = 80  # A whole destination must fit in AMQP's 255 bytes.


def escape_name(name: str) -> str:
    """Any text as one word of a destination. Different texts give different words.

    Letters, digits and `-` stay, and every other byte of UTF-8 becomes `_` and two hex digits,
    since brokers give meanings to `.`, `,`, `/`, `*`, `#` and `>`.
    """
    data = name.encode(errors="surrogatepass")
    escaped = re.sub(rb"[^A-Za-z0-9-]", lambda byte: b"_%02x" % byte[0][0], data).decode()
    if len(escaped) > _MAX_NAME_LENGTH:
        return f"{escaped[:40]}__{hashlib.sha256(data).hexdigest()[:32]}"
    return escaped or "_"


@dataclass(frozen=True)
class Destinations:
    """The queues and topics under one prefix. Stacks with different prefixes can share a broker."""

    prefix: str = "vbattle"
    contest: bool = False
    """Whether the minds are entrants, each with a login of its own and a contest's limits."""
    seats: bool = False
    """Whether each mind has a login of its own, with no such limits."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", self.prefix) or self.prefix == "amq":
            raise InputError(
                f"the broker's prefix cannot be {self.prefix!r}: "
                "use 1 to 40 letters, digits, '-' or '_', other than 'amq'"
            )

    def requests(self, mind: str) -> str:
        """The queue from the engine to a mind."""
        return f"/queue/{self.prefix}.requests.{escape_name(mind)}"

    def replies(self, mind: str) -> str:
        """The queue from a mind to the engine.

        For a mind with a login of its own it is a topic: RabbitMQ cannot let a login write to one
        queue alone, and what such a mind sends while no engine listens should not be kept.
        """
        kind = "topic" if self.contest or self.seats else "queue"
        return f"/{kind}/{self.prefix}.replies.{escape_name(mind)}"

    def is_from_entrant(self, destination: str) -> bool:
        return self.contest and destination.startswith(f"/topic/{self.prefix}.replies.")

    @property
    def name_claims(self) -> str:
        """The topic on which engines say which remote names they use."""
        return self.live("names", "all")

    @property
    def recorder(self) -> str:
        """The queue from every engine to the recorder."""
        return f"/queue/{self.prefix}.recorder"

    @property
    def recorder_status(self) -> str:
        """The topic on which the recorder publishes its status."""
        return f"/topic/{self.prefix}.recorder.pulse"

    def recorder_replies(self, sender: str) -> str:
        """The topic from the recorder to one engine. A queue would outlast the engine."""
        return f"/topic/{self.prefix}.recorder.replies.{escape_name(sender)}"

    def live(self, subject: str, run: str | None) -> str:
        """The topic for one subject of a run. With None, the pattern that matches every run."""
        key = "*" if run is None else escape_name(run)
        return f"/topic/{self.prefix}.live.{escape_name(subject)}.{key}"
