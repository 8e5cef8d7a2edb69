"""The parts of a reply that never affect a battle: notes, memory and learned parameters."""

import json
from math import inf
from typing import Any

from pydantic import ValidationError

from vbattle_broker.protocol.codec import Data, UnreadableError
from vbattle_schemas.messages.protocol import Remark, Reply
from vbattle_schemas.reading.size_limits import errors_of
from vbattle_schemas.records.results import Note
from vbattle_world.views.base_view import BaseView

_NOTES_PER_REQUEST = 20


def first_problem(failure: ValidationError) -> str:
    error = errors_of(failure)[0]
    return f"{'.'.join(map(str, error['loc'])):.200}: {error['msg']}"


def checked(reply: Data, field: str) -> Any:
    """One field of a reply, as its model has it."""
    try:
        json.dumps(reply[field], allow_nan=False)  # MessagePack holds more than JSON does.
        alone = Reply.model_validate({"type": "reply", "turn": 0, field: reply[field]})
    except ValidationError as failure:
        raise UnreadableError(first_problem(failure)) from None
    except (TypeError, ValueError, RecursionError) as error:
        raise UnreadableError(f"{field}: {error}") from None
    return getattr(alone, field)


def remarks_in(reply: Data, asked: list[BaseView], allowance: float) -> list[Remark]:
    """`allowance` is the most bytes of them that one kept battle takes from a role."""
    if isinstance(reply["notes"], list) and len(reply["notes"]) > _NOTES_PER_REQUEST * len(asked):
        raise UnreadableError(f"notes: there are over {_NOTES_PER_REQUEST} for each request")
    remarks: list[Remark] = checked(reply, "notes")
    for remark in remarks:
        if remark.request >= len(asked):
            raise UnreadableError(f"notes: the turn has no request {remark.request}")
        bout = asked[remark.request].bout
        if allowance < inf and bout.notes is not None:
            noted = bout.scratch.get("noted", 0) + len(remark.model_dump_json())
            bout.scratch["noted"] = noted
            if noted > allowance:
                raise UnreadableError(f"notes: a battle's are limited to {allowance:,} bytes")
    return remarks


def keep_notes(
    asked: list[BaseView], ticks: list[int], remarks: list[Remark], seconds: float
) -> None:
    """Give each decision in a kept battle its remarks, and its share of the turn's time."""
    by_request: dict[int, list[Remark]] = {}
    for remark in remarks:
        by_request.setdefault(remark.request, []).append(remark)
    # On a real-time clock the battle has moved on, so the ticks are those that were sent.
    for index, (view, tick) in enumerate(zip(asked, ticks, strict=True)):
        notes = view.bout.notes
        if notes is None:
            continue
        actor = view.id
        notes += [
            Note(tick=tick, actor=actor, **{key: value for key, value in said if key != "request"})
            for said in by_request.get(index, ())
        ] or [Note(tick=tick, actor=actor, values={}, marks=[])]
        notes[-1].seconds = round(seconds / len(asked), 7)


class RemoteState:
    """A mind's memory, which may have a limit on its size as JSON."""

    def __init__(self, memory: dict[str, Any], limit: float = inf) -> None:
        self._memory, self._limit = memory, limit
        self._size = sum(_size(*item) for item in memory.items()) if limit < inf else 0

    def store(self, changes: dict[str, Any]) -> None:
        """All of the changes or none. Null deletes a key."""
        memory = self._memory
        if self._limit < inf:
            growth = sum(_size(k, v) - _size(k, memory.get(k)) for k, v in changes.items())
            if growth > 0 and self._size + growth > self._limit:
                raise UnreadableError(f"store: memory is limited to {self._limit:,} bytes")
            self._size += growth
        for key, value in changes.items():
            if value is None:
                memory.pop(key, None)
            else:
                memory[key] = value


def _size(key: str, value: Any) -> int:
    return 0 if value is None else len(json.dumps({key: value}, separators=(",", ":")))
