"""Replay files (.vbr): one battle as gzipped JSON."""

import gzip
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from vbattle_recorder.compression import inflate
from vbattle_schemas import codes
from vbattle_schemas.battle import Setup
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.events import KINDS, describe_all
from vbattle_schemas.records import Replay, ReplayDocument

SUFFIX = ".vbr"
MAX_BYTES = 128 << 20
"""Of JSON, which is about two million events."""

_GZIP_MAGIC = b"\x1f\x8b"


def replay_to_json(replay: Replay) -> dict[str, Any]:
    """The replay as a ReplayDocument, in plain lists and dicts."""
    return _document(replay).model_dump(mode="json")


def write_replay(replay: Replay, path: Path | str) -> None:
    text = _document(replay).model_dump_json().encode()
    if len(text) > MAX_BYTES:
        raise VBattleError(f"{path}: a replay file holds at most {MAX_BYTES >> 20} MiB of JSON")
    try:
        Path(path).write_bytes(gzip.compress(text, compresslevel=6, mtime=0))
    except OSError as error:
        raise VBattleError(f"cannot write {path}: {error.strerror}") from error


def read_replay(path: Path | str) -> Replay:
    """Read a replay file, even one that a browser or a person has unzipped."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    try:
        return _parse(data)
    except ValueError as error:
        raise InputError(f"cannot read {path} as a replay: {error}") from error


def _document(replay: Replay) -> ReplayDocument:
    return ReplayDocument.model_construct(
        format="vbattle-replay",
        version=1,
        run=replay.run,
        series=replay.series,
        number=replay.number,
        dice=replay.dice,
        seed=None if replay.seed is None else str(replay.seed),
        rules_version=replay.rules_version,
        setup=replay.setup,
        minds=replay.minds,
        notes=replay.notes,
        events=replay.events.ravel().tolist(),
    )


def _parse(data: bytes) -> Replay:
    if len(data) > MAX_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_BYTES >> 20} MiB")
    if data.startswith(_GZIP_MAGIC):
        data = inflate(data, MAX_BYTES)
    try:
        document = ReplayDocument.model_validate_json(_as_utf8(data))
    except ValidationError as error:
        raise ValueError(_explain(error)) from error
    if len(document.events) % codes.EVENT_WIDTH:
        raise ValueError("its last event is cut short")
    events = np.array(document.events, np.int32).reshape(-1, codes.EVENT_WIDTH)
    _check_events(document.setup, events)
    return Replay(
        run=document.run,
        series=document.series,
        number=document.number,
        dice=document.dice,
        rules_version=document.rules_version,
        setup=document.setup,
        events=events,
        notes=document.notes,
        minds=document.minds,
        seed=None if document.seed is None else int(document.seed),
    )


def _as_utf8(data: bytes) -> bytes:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16").encode()
    return data.removeprefix(b"\xef\xbb\xbf")


def _explain(error: ValidationError) -> str:
    problems = {problem["loc"]: problem for problem in error.errors()}
    if () in problems:
        return "it is empty, damaged or some other kind of file"
    if ("format",) in problems:
        return "it is some other kind of JSON file"
    if (version := problems.get(("version",))) and version["type"] != "missing":
        return (
            f"it has format version {version['input']!r:.20}, and this vBattle reads version 1. "
            "Upgrade vBattle"
        )
    place, problem = next(iter(problems.items()))
    return f"{'.'.join(map(str, place))!r}: {problem['msg']}"


def _check_events(setup: Setup, events: NDArray[np.int32]) -> None:
    """Refuse events that point outside the setup, so that no reader needs to."""
    kinds, parties = events[:, 1], events[:, 2:4]
    actors = len(setup.seats) + len(setup.units)
    bad = ~np.isin(kinds, list(KINDS)) | ((parties < codes.NOBODY) | (parties >= actors)).any(1)
    if bad.any():
        raise ValueError(f"event {bad.argmax()} is of an unknown kind or names an unknown actor")
    described = 0
    try:
        for _ in describe_all(setup, (row.tolist() for row in events)):
            described += 1
    except IndexError as error:
        raise ValueError(f"event {described} names something that its battle lacks") from error
