"""The name of every queue and topic."""

import hashlib
import re
from dataclasses import dataclass

from vbattle_schemas.errors import InputError

_LONGEST_WORD = 80  # A whole name must fit in AMQP's 255 bytes.


def word(name: str) -> str:
    """Any text as one word of a destination. Different texts give different words.

    Letters, digits and `-` stay, and every other byte of UTF-8 becomes `_` and two hex digits,
    since brokers give meanings to `.`, `,`, `/`, `*`, `#` and `>`.
    """
    data = name.encode(errors="surrogatepass")
    escaped = re.sub(rb"[^A-Za-z0-9-]", lambda byte: b"_%02x" % byte[0][0], data).decode()
    if len(escaped) > _LONGEST_WORD:
        return f"{escaped[:40]}__{hashlib.sha256(data).hexdigest()[:32]}"
    return escaped or "_"


@dataclass(frozen=True)
class Destinations:
    """Stacks with different prefixes share a broker without hearing each other."""

    prefix: str = "vbattle"
    contest: bool = False
    """The minds are entrants who cannot be trusted, each with a login of its own."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", self.prefix) or self.prefix == "amq":
            raise InputError(
                f"the broker's prefix cannot be {self.prefix!r}: "
                "use 1 to 40 letters, digits, '-' or '_', other than 'amq'"
            )

    def requests(self, mind: str) -> str:
        """The queue from the engine to a mind."""
        return f"/queue/{self.prefix}.requests.{word(mind)}"

    def replies(self, mind: str) -> str:
        """From a mind to the engine.

        In a contest it is a topic: RabbitMQ cannot let a login write to one queue alone, and
        what an entrant sends while no engine listens should not be kept.
        """
        return f"/{'topic' if self.contest else 'queue'}/{self.prefix}.replies.{word(mind)}"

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
    def recorder_pulse(self) -> str:
        """The topic on which the recorder says how it is."""
        return f"/topic/{self.prefix}.recorder.pulse"

    def recorder_replies(self, sender: str) -> str:
        """From the recorder to one engine: a topic, which unlike a queue goes when it does."""
        return f"/topic/{self.prefix}.recorder.replies.{word(sender)}"

    def live(self, subject: str, run: str | None) -> str:
        """The topic for one subject of a running tournament. To subscribe to all runs, None."""
        return f"/topic/{self.prefix}.live.{word(subject)}.{'*' if run is None else word(run)}"
