"""The headers that engines and the recorder exchange, and bodies cut into parts."""

import zlib
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BaseModel, Field

PART_BYTES = 1 << 20
MAX_PARTS = 300

PULSE_SECONDS = 1.0
READY = b"ready"
NO_DATABASE = b"waiting for the database"

Count = Annotated[int, Field(ge=0, lt=2**63)]
RecordKind = Literal["start", "batch", "finish"]
QuestionKind = Literal["recall", "open", "unfinished", "progress"]


class Envelope(BaseModel):
    """One message's headers.

    | kind                 | from     | number                | body              |
    |----------------------|----------|-----------------------|-------------------|
    | start, batch, finish | engine   | the record's          | the record        |
    | probe                | engine   | records sent so far   |                   |
    | recall               | engine   | the question's        | the owner         |
    | open                 | engine   | the question's        | [name, home]      |
    | unfinished           | engine   | the question's        | the runs' name    |
    | progress             | engine   | the question's        | the run's key     |
    | stored               | recorder |                       |                   |
    | probed               | recorder | the probe's           |                   |
    | answer               | recorder | the question's        | JSON              |
    | refused              | recorder |                       | the reason        |
    """

    kind: RecordKind | QuestionKind | Literal["probe", "stored", "probed", "answer", "refused"]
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
        starts = range(0, len(body) or 1, PART_BYTES)
        headers |= {"parts": str(len(starts)), "checksum": str(zlib.crc32(body))}
        for part, start in enumerate(starts):
            yield body[start : start + PART_BYTES], {**headers, "part": str(part)}


class Joiner:
    """Puts one body together at a time, from parts in any order."""

    def __init__(self) -> None:
        self._whole: tuple[int, ...] = ()
        self._parts: dict[int, bytes] = {}

    def add(self, envelope: Envelope, body: bytes) -> bytes | None:
        """The whole body, if this part completes it."""
        whole = (envelope.number, envelope.parts, envelope.checksum)
        if whole != self._whole:
            self._whole, self._parts = whole, {}
        if envelope.part < envelope.parts:
            self._parts[envelope.part] = body
        if len(self._parts) < envelope.parts:
            return None
        parts, self._parts = self._parts, {}
        return b"".join(parts[part] for part in range(envelope.parts))
