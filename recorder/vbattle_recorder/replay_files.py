"""Replay files (.vbr): one battle as gzipped JSON."""

import gzip
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from vbattle_recorder.compression import inflate
from vbattle_recorder.event_checks import check_events
from vbattle_schemas import codes
from vbattle_schemas.atomic_write import writing_output
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.reading import printable
from vbattle_schemas.reading.size_limits import TooManyValuesError, check_json_values, errors_of
from vbattle_schemas.reading.text_file import decode, read_limited
from vbattle_schemas.records.results import Replay, ReplayDocument

SUFFIX = ".vbr"
MAX_BYTES = 128 << 20
"""The limit on a file's JSON, which is about two million events."""
MAX_VALUES = 5_000_000
"""The limit on values besides the events: those of the armies, the map and the notes."""

_EVENTS = re.compile(rb'"events"\s*+:\s*+\[([-\d,\s]*+)\]')
_GZIP_MAGIC = b"\x1f\x8b"


def replay_to_json(replay: Replay) -> dict[str, Any]:
    """The replay as a ReplayDocument, in plain lists and dicts."""
    return _document(replay).model_dump(mode="json")


def write_replay(replay: Replay, path: Path | str) -> None:
    """Write a .vbr file. Raises VBattleError if it would be too large to read back."""
    text = _document(replay).model_dump_json().encode()
    if len(text) > MAX_BYTES:
        raise VBattleError(f"{path}: a replay file holds at most {MAX_BYTES >> 20} MiB of JSON")
    try:
        _split(text)
    except TooManyValuesError as error:
        raise VBattleError(f"cannot write {path}: {error}") from error
    with writing_output(Path(path)) as temporary:
        temporary.write_bytes(gzip.compress(text, compresslevel=6, mtime=0))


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
    seed = None if replay.seed is None else str(replay.seed)
    fields: dict[str, Any] = vars(replay) | {"seed": seed, "events": replay.events.ravel().tolist()}
    return ReplayDocument.model_construct(format="vbattle-replay", version=1, **fields)


def _parse(data: bytes, name: str) -> Replay:
    if len(data) > MAX_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_BYTES >> 20} MiB")
    if data.startswith(_GZIP_MAGIC):
        data = inflate(data, MAX_BYTES)
    data, written = _split(decode(data, name).encode())
    try:
        document = ReplayDocument.model_validate_json(data)
    except ValidationError as error:
        raise ValueError(_explain(error)) from error
    numbers = _integers(written) if written else np.array(document.events, np.int32)
    if len(numbers) % codes.EVENT_WIDTH:
        raise ValueError("its last event is cut short")
    events = numbers.reshape(-1, codes.EVENT_WIDTH)
    check_events(document.setup, events)
    seed = None if document.seed is None else int(document.seed)
    fields: dict[str, Any] = dict(document) | {"seed": seed, "events": events}
    del fields["format"], fields["version"]
    return Replay(**fields)


def _split(text: bytes) -> tuple[bytes, bytes]:
    """The document with its list of events emptied, and what that list held.

    The events are most of a file, and would take ten times the memory as Python's integers.
    """
    found = _EVENTS.search(text)
    rest = text[: found.start(1)] + text[found.end(1) :] if found else text
    check_json_values(rest, MAX_VALUES)
    return rest, found[1].strip() if found else b""


def _integers(text: bytes) -> NDArray[np.int32]:
    problem = ValueError("its events are not a list of 32-bit whole numbers")
    try:
        with warnings.catch_warnings(action="error"):  # Older NumPy only warns of bad text.
            numbers = np.fromstring(text, np.int64, sep=",")
    except (ValueError, DeprecationWarning):
        raise problem from None
    if len(numbers) != text.count(b",") + 1:
        raise problem
    if (large := (numbers < -(2**31)) | (numbers >= 2**31)).any():
        raise ValueError(f"'events.{large.argmax()}' is not a 32-bit number")
    return numbers.astype(np.int32)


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
