"""Replay files (.vbr): one battle as gzipped JSON."""

import gzip
import re
import warnings
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from pydantic import ValidationError

from vbattle_recorder.compression import inflate
from vbattle_recorder.event_checks import check_events
from vbattle_schemas import codes
from vbattle_schemas.atomic_write import writing_output
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.reading import printable
from vbattle_schemas.reading.size_limits import check_json_values, errors_of
from vbattle_schemas.reading.text_file import decode, read_limited
from vbattle_schemas.records.results import Replay, ReplayDocument

SUFFIX = ".vbr"
MAX_BYTES = 256 << 20
"""The limit on a file's JSON."""
MAX_EVENTS = 5_000_000
MAX_VALUES = 5_000_000
"""The limit on values besides the events: those of the armies, the map and the notes."""

_EVENTS = re.compile(rb'"events"\s*+:\s*+\[\s*+([-\d,\s]*+)\]')
_GZIP_MAGIC = b"\x1f\x8b"
_EVENTS_AT_ONCE = 1 << 14
_BYTES_AT_ONCE = 1 << 20


def replay_to_json(replay: Replay) -> dict[str, Any]:
    """The replay as a ReplayDocument, in plain lists and dicts."""
    return _document(replay).model_dump(mode="json") | {"events": replay.events.ravel().tolist()}


def write_replay(replay: Replay, path: Path | str) -> None:
    """Write a .vbr file. Raises VBattleError if it would be too large to read back."""
    head = _document(replay).model_dump_json().encode()
    try:
        check_json_values(head, MAX_VALUES)
        _check_rest(len(head))
        _check_count(len(replay.events))
        with (
            writing_output(Path(path)) as temporary,
            temporary.open("wb") as file,
            gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0) as zipped,
        ):
            for text in chain([head.removesuffix(b"]}")], events_as_text(replay.events), [b"]}"]):
                zipped.write(text)
                _check_size(zipped.tell())
    except ValueError as error:
        raise VBattleError(f"cannot write {path}: {error}. Export it as .parquet") from error


def read_replay(path: Path | str) -> Replay:
    """Read a .vbr file, even one that has been unzipped. Raises InputError if it is not one."""
    try:
        data = read_limited(Path(path), MAX_BYTES)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    try:
        return _parse(data, printable(str(path)))
    except ValueError as error:
        raise InputError(f"cannot read {path} as a replay: {printable(str(error))}") from error


def _document(replay: Replay) -> ReplayDocument:
    """The replay with no events, which are its last key."""
    seed = None if replay.seed is None else str(replay.seed)
    fields: dict[str, Any] = vars(replay) | {"seed": seed, "events": []}
    return ReplayDocument.model_construct(format="vbattle-replay", version=1, **fields)


def events_as_text(events: NDArray[np.int32]) -> Iterator[bytes]:
    """What goes between the brackets of a document's `events`, in parts."""
    for first in range(0, len(events), _EVENTS_AT_ONCE):
        numbers = events[first : first + _EVENTS_AT_ONCE].ravel()
        yield b"," * (first > 0) + orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_BYTES >> 20} MiB")


def _check_rest(size: int) -> None:
    if size > MAX_BYTES // 2:
        raise ValueError(f"besides its events, it is over the limit of {MAX_BYTES >> 21} MiB")


def _check_count(events: int) -> None:
    if events > MAX_EVENTS:
        raise ValueError(f"it has more than the limit of {MAX_EVENTS:,} events")


def _parse(data: bytes, name: str) -> Replay:
    _check_size(len(data))
    if data.startswith(_GZIP_MAGIC):
        data = inflate(data, MAX_BYTES)
    # The events are most of a file, and would take ten times the memory as Python's integers.
    # Only in UTF-16 or UTF-32 are they not found at once.
    found = _EVENTS.search(data) or _EVENTS.search(data := _as_utf8(data, name))
    start, stop = found.span(1) if found else (0, 0)
    rest = _as_utf8(data[:start] + data[stop:], name)
    check_json_values(rest, MAX_VALUES)
    try:
        document = ReplayDocument.model_validate_json(rest)
    except ValidationError as error:
        raise ValueError(_explain(error)) from error
    numbers = _integers(data, start, stop) if stop > start else np.array(document.events, np.int32)
    if len(numbers) % codes.EVENT_WIDTH:
        raise ValueError("its last event is cut short")
    events = numbers.reshape(-1, codes.EVENT_WIDTH)
    check_events(document.setup, events)
    seed = None if document.seed is None else int(document.seed)
    fields: dict[str, Any] = dict(document) | {"seed": seed, "events": events}
    del fields["format"], fields["version"]
    return Replay(**fields)


def _as_utf8(text: bytes, name: str) -> bytes:
    _check_rest(len(text))
    return decode(text, name).encode()


def _integers(text: bytes, start: int, stop: int) -> NDArray[np.int32]:
    """The numbers in a stretch of the text, which is parsed a part at a time."""
    count = text.count(b",", start, stop) + 1
    _check_count(count // codes.EVENT_WIDTH)
    numbers, done = np.empty(count, np.int32), 0
    while done < count:
        end = text.find(b",", start + _BYTES_AT_ONCE, stop)
        part = _some_integers(text[start : stop if end < 0 else end].strip())
        if (large := (part < -(2**31)) | (part >= 2**31)).any():
            raise ValueError(f"'events.{done + large.argmax()}' is not a 32-bit number")
        numbers[done : done + len(part)] = part
        start, done = end + 1, done + len(part)
    return numbers


def _some_integers(text: bytes) -> NDArray[np.int64]:
    problem = ValueError("its events are not a list of 32-bit whole numbers")
    try:
        with warnings.catch_warnings(action="error"):  # Older NumPy only warns of bad text.
            numbers = np.fromstring(text, np.int64, sep=",")
    except (ValueError, DeprecationWarning):
        raise problem from None
    if len(numbers) != text.count(b",") + 1:
        raise problem
    return numbers


def _explain(error: ValidationError) -> str:
    problems = {problem["loc"]: problem for problem in errors_of(error)}
    if () in problems:
        return f"it is empty, damaged or some other kind of file ({problems[()]['msg']})"
    if ("format",) in problems:
        return "it is some other kind of JSON file"
    if (version := problems.get(("version",))) and isinstance(version["input"], int):
        return (
            f"it has format version {version['input']!r:.20}, and this vBattle reads version 1. "
            "Upgrade vBattle"
        )
    place, problem = next(iter(problems.items()))
    return f"{'.'.join(map(str, place))!r}: {problem['msg']}"
