"""The headers of the messages that engines and the recorder exchange."""

import zlib
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from vbattle_broker.parts import Joiner, split

PART_BYTES = 1 << 20
MAX_PARTS = 300

STATUS_SECONDS = 1.0
"""How often the recorder publishes its status, which is one of these two:"""
READY = b"ready"
NO_DATABASE = b"waiting for the database"

Count = Annotated[int, Field(ge=0, lt=2**63)]
RecordKind = Literal["start", "batch", "finish"]
QueryKind = Literal["recall", "open", "unfinished", "progress"]


class Envelope(BaseModel):
    """One message's headers.

    | kind                 | from     | number                | body              |
    |----------------------|----------|-----------------------|-------------------|
    | start, batch, finish | engine   | the record's          | the record        |
    | probe                | engine   | records sent so far   |                   |
    | alive                | engine   | the run's sitting     | the run's key     |
    | recall               | engine   | the query's           | the owner         |
    | open                 | engine   | the query's           | [name, home]      |
    | unfinished           | engine   | the query's           | the runs' name    |
    | progress             | engine   | the query's           | the run's key     |
    | stored               | recorder |                       |                   |
    | probed               | recorder | the probe's           |                   |
    | answer               | recorder | the query's           | JSON              |
    | refused              | recorder |                       | the reason        |
    """

    kind: (
        RecordKind | QueryKind | Literal["probe", "alive", "stored", "probed", "answer", "refused"]
    )
    sender: str = Field(max_length=100)
    """Names the engine, in both directions."""
    number: Count = 0
    stored: Count = 0
    """How many of the engine's records this side knows to be stored."""
    attempt: Count = 0
    """How often the engine had gone back to resend when it probed."""
    part: Count = 0
    parts: int = Field(1, ge=1, le=MAX_PARTS)
    checksum: Count = 0
    """Of the whole body."""

    def split(self, body: bytes) -> Iterator[tuple[bytes, dict[str, str]]]:
        """The body and headers of each message that it takes to carry `body`."""
        headers = {key: str(value) for key, value in self}
        parts = split(body, PART_BYTES)
        headers |= {"parts": str(len(parts)), "checksum": str(zlib.crc32(body))}
        for index, part in enumerate(parts):
            yield part, {**headers, "part": str(index)}

    def join(self, joiner: Joiner[bytes], part: bytes) -> bytes | None:
        """Add the part that came in this envelope. Returns the whole body, if it is complete."""
        return joiner.add(part, self.part, self.parts, (self.number, self.parts, self.checksum))
