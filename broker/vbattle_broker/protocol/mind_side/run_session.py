"""The session that gives one run's turns to Python minds, as the calls that the engine makes."""

import logging
import traceback
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from vbattle_broker.protocol.codec import Data
from vbattle_broker.protocol.mind_side.view_decoder import ViewDecoder
from vbattle_broker.protocol.orders import write_answer
from vbattle_schemas import codes
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.files.hexmap import HexMap
from vbattle_schemas.messages.protocol import Role
from vbattle_schemas.records.memory import MemoryWatch, as_json
from vbattle_schemas.tracebacks import describe_error
from vbattle_world.mind import BatchedMind, Event, Mind, NoAnswer
from vbattle_world.mind_calls import ask, ask_together
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.setup.compiler import SetupCompiler
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.bout import Bout

log = logging.getLogger(__name__)

MakeMind = Callable[[Role, dict[str, Any]], Mind]
"""Makes a fresh mind for a role, with this memory and the role's parameters."""


class RunSession:
    """All that a mind's process keeps during one run."""

    def __init__(self, make_mind: MakeMind) -> None:
        self._make_mind = make_mind
        self._map: HexMap | None = None
        self._compiler = SetupCompiler()
        self._setups: dict[int, CompiledSetup] = {}
        self._idle: dict[int, list[ViewDecoder]] = defaultdict(list)  # By setup.
        self._open: dict[int, tuple[int, ViewDecoder]] = {}  # By bout, with its setup.
        self._series: int | None = None
        self._minds: dict[tuple[str, str], Mind] = {}
        self._memory = MemoryWatch({})
        self._last_turn = 0
        self._last_store: Data = {}
        self._faults: list[Data] = []  # For this turn's reply.
        self._logged_errors: set[object] = set()
        # For each batched mind, its requests in this turn: the index of each order, and the view.
        self._waiting: dict[int, list[tuple[int, BaseView]]] = defaultdict(list)

    def answer(self, turn: Data, with_memory: bool) -> Data:
        """Play a turn, and return the reply.

        Looking for changes to memory is slow, so it is done only `with_memory` and in a last turn.
        """
        if "series" in turn and turn["series"]["number"] != self._series:
            self._open_series(turn["series"])
        if "map" in turn and self._map is None:
            self._map = _read(HexMap, turn["map"])
        for setup in turn.get("setups", ()):
            if setup["id"] not in self._setups:
                self._setups[setup["id"]] = self._compiler.compile(
                    _read(Setup, setup | {"map": self._map})
                )
        orders: list[Any] = []
        notes: list[Data] = []
        self._waiting.clear()
        self._faults = []
        for entry in turn["bouts"]:
            self._play_bout(entry, orders, notes)
        for waiting in self._waiting.values():
            self._collect(waiting, orders, notes)
        header = {"instance": turn["instance"], "run": turn["run"], "turn": turn["turn"]}
        reply = {"type": "reply", **header, "orders": orders}
        if notes:
            reply["notes"] = notes
        if self._faults:
            reply["faults"] = self._faults
        if turn.get("finish"):
            reply["learned"] = [self._learned_by(mind) for mind in self._minds.values()]
        if store := self._memory_changes(turn, with_memory or bool(turn.get("finish"))):
            reply["store"] = store
        return reply

    def _memory_changes(self, turn: Data, with_memory: bool) -> Data:
        """Changes to memory, with those of the last reply if that may not have counted."""
        was_missed = turn["turn"] != self._last_turn + 1 or any(
            error["kind"] == "late" for error in turn.get("errors", ())
        )
        store = self._last_store if was_missed else {}
        if with_memory:
            for mind in self._minds.values():
                store |= self._memory.changes(mind.memory)
        self._last_turn, self._last_store = turn["turn"], store
        return store

    def _open_series(self, series: Data) -> None:
        self._series = series["number"]
        self._open.clear()
        memory = series["memory"]
        self._memory, self._last_store = MemoryWatch(memory), {}
        roles = [Role.model_validate(role) for role in series["roles"]]
        self._minds = {(role.faction, role.path): self._make_mind(role, memory) for role in roles}

    def _play_bout(self, entry: Data, orders: list[Any], notes: list[Data]) -> None:
        is_new = entry["id"] not in self._open
        if is_new:
            self._open[entry["id"]] = entry["start"]["setup"], self._decoder(entry["start"])
        setup, decoder = self._open[entry["id"]]
        decoder.update(entry)
        if is_new:
            for bout in decoder.bouts:
                self._call_hook(bout, "begin", bout)
        for event in entry.get("events", ()):
            view = decoder.views[event.pop("hearer")]
            if "cell" in event:
                event["cell"] = tuple(event["cell"])
            self._call_hook(view.bout, "feedback", view, Event(**event))
        for request in entry["requests"]:
            view = decoder.views[request["actor"]]
            mind = self._mind(view.bout)
            if isinstance(mind, BatchedMind):
                self._waiting[id(mind)].append((len(orders), view))
                orders.append(None)
            else:
                orders.append(self._decide(view))
                notes += _take_notes(view, len(orders) - 1, whole=True)
        if "end" in entry:
            for bout in decoder.bouts:
                self._call_hook(bout, "end", bout)
            del self._open[entry["id"]]
            self._idle[setup].append(decoder)

    def _decoder(self, start: Data) -> ViewDecoder:
        compiled, idle = self._setups[start["setup"]], self._idle[start["setup"]]
        decoder = idle.pop() if idle else ViewDecoder(compiled, start["side"], list(start["seeds"]))
        decoder.open(start)
        return decoder

    def _mind(self, bout: Bout) -> Mind:
        return self._minds[bout.faction, bout.path]

    def _decide(self, view: BaseView) -> Any:
        try:
            answer = ask(self._mind(view.bout), view)
        except BaseException as error:
            return {"error": self._report(error)}
        return write_answer(view, answer)

    def _collect(
        self, waiting: list[tuple[int, BaseView]], orders: list[Any], notes: list[Data]
    ) -> None:
        mind = self._mind(waiting[0][1].bout)
        try:
            views = [view for _, view in waiting]
            answers = list(zip(waiting, ask_together(mind, views), strict=True))
        except BaseException as error:
            failure = NoAnswer(codes.MIND_RAISED, self._report(error))
            answers = [(request, failure) for request in waiting]
        for (index, view), answer in answers:
            failed = isinstance(answer, NoAnswer)
            orders[index] = {"error": answer.message} if failed else write_answer(view, answer)
            notes += _take_notes(view, index, whole=False)

    def _learned_by(self, mind: Mind) -> Any:
        try:
            return as_json(mind.save())
        except BaseException as error:
            raise VBattleError(f"the mind cannot be saved: {self._report(error)}") from error

    def _call_hook(self, bout: Bout, hook: str, *arguments: Any) -> None:
        try:
            getattr(self._mind(bout), hook)(*arguments)
        except BaseException as error:
            role = list(self._minds).index((bout.faction, bout.path))
            place = {"role": role, "battle": bout.number, "tick": bout.knowledge.tick}
            self._faults.append(place | {"error": self._report(error)})

    def _report(self, error: BaseException) -> str:
        """Describe a mind's error, and log the first from each line of its code."""
        if isinstance(error, KeyboardInterrupt):
            raise error
        text = describe_error(error)
        where = tuple((at.filename, at.lineno) for at in traceback.extract_tb(error.__traceback__))
        if where not in self._logged_errors:
            self._logged_errors.add(where)
            log.warning("the mind failed: %s", text)
        return text.encode(errors="replace").decode()


def _take_notes(view: BaseView, request: int, whole: bool) -> list[Data]:
    """Remove and return the notes of a view's `whole` bout, or else only the view's own."""
    pending = view.bout.notes
    if not pending:
        return []
    own = [note for note in pending if whole or note.actor == view.id]
    pending[:] = [note for note in pending if not whole and note.actor != view.id]
    fields = {"text", "values", "marks", "plan"}
    return [
        {"request": request} | note.model_dump(include=fields, exclude_defaults=True)
        for note in own
    ]


def _read(model: Any, data: Data) -> Any:
    """A newer engine may send fields that these models do not have."""
    return model.model_validate(data, extra="ignore")
