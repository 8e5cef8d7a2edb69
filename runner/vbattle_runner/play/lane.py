# build: face
"""The Python side of a lane: the calls to minds that have no policy, and all minds' faults."""

from collections.abc import Callable
from functools import partial
from math import inf
from operator import attrgetter
from time import perf_counter
from typing import Any, cast

from vbattle_core.language import Address, Face, Writable, bytes_of, internal, new, with_gil
from vbattle_core.memory import Memory
from vbattle_engine.battle import Battle
from vbattle_engine.block import block_of
from vbattle_engine.compiled_rules import CompiledRules, rules_of
from vbattle_engine.perception.feedback import FeedbackFilter
from vbattle_engine.tick import start_battle
from vbattle_runner.minds.mind_handle import MindHandle
from vbattle_runner.play.lane_record import LaneRecord, begin_bouts, keep_if_logged
from vbattle_schemas import codes
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.records.notes import Note
from vbattle_schemas.tracebacks import describe_error
from vbattle_world.mind import Event, NoAnswer, overrides
from vbattle_world.mind_calls import call_mind, describe_refusal
from vbattle_world.policy_holder import PolicyHolder
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.bout import Bout
from vbattle_world.views.view import View

_MOST_PREFETCHED = 8192  # A larger battle has so much to do in each step that it hides the wait.
_MOST_HOT_OBJECTS = 16
_LINEUP_BYTES = 4096  # About what a small lineup's records and policies take.


class _Raised:
    """A marker: the class is the answer of a mind whose error has already been counted."""


class Lane(Face):
    """A Battle, and the handles of the minds that play it."""

    battle: Battle
    lineup: tuple[int, ...]
    deadline: Writable[float]
    """The monotonic time at which `stop.seconds` halts the battle."""
    attachment: Any
    """The owner of whatever the record's `attachment` points to."""
    record: LaneRecord
    _memory: Memory
    _handles: tuple[MindHandle, ...]  # By bout.
    _policies: list[PolicyHolder]
    _filters: list[Any]  # By bout, if any mind listens.
    _compiled: CompiledSetup  # These three only if it shares its battle.
    _rules: CompiledRules
    _attachments: tuple[dict[Any, Any], ...]

    def __init__(
        self,
        battle: Battle,
        handles: list[MindHandle],
        lineup: tuple[int, ...],
        compiled: CompiledSetup | None = None,
    ) -> None:
        """With a `compiled` setup of its own, the lane takes turns with others in the battle."""
        self.battle, self.lineup, self.deadline, self._memory = battle, lineup, inf, Memory()
        self._handles, self._policies = tuple(handles), []
        self.record = record = new(self._memory.pool, LaneRecord)
        record.battle, record.face = battle.record, cast(Address, self)
        block = block_of(battle.record)
        record.hot_memory = block[: min(len(block), _MOST_PREFETCHED)]
        if compiled is not None:
            self._share_battle(compiled)
        record.ask_in_python, record.record_policy_fault = _ask_in_python, _record_policy_fault
        record.begin_in_python, record.end_in_python = _begin_in_python, _end_in_python
        record.bindings.allocate(self._memory.pool, len(battle.bouts))
        record.policies.allocate(self._memory.pool, len(battle.views))
        for bout in battle.bouts:
            self._seat(self._handles[bout.index], bout)
        if record.listening:
            self._filters = [None] * len(handles)
        self._list_hot_objects()

    @property
    def number(self) -> int:
        return self.record.number

    @property
    def kept(self) -> bool:
        return self.record.kept

    def keep_first_faults(self, most_events: int) -> None:
        """Keep each battle with a mind's first fault of a kind, if it comes within so many events.

        That takes logging every battle, so it is not done where all the minds are built in.
        """
        for handle in self._handles:
            if not handle.is_built_in:
                self.record.standby_events = most_events

    def begin(self) -> None:
        """Call each mind's `begin`, once the battle has made its first advance."""
        begin_bouts(self.record)

    def give_feedback(self, view: BaseView) -> MindHandle:
        """Give the mind of a request the events since it last heard, and return its handle."""
        handle = self._handles[view.bout.index]
        if handle.listens:
            self._send_events(handle, view.bout)
        return handle

    def submit(self, handle: MindHandle, view: BaseView, answer: object) -> int:
        """Give the battle an answer, and count any fault. Returns the refusal's code, or 0."""
        return self.apply_answer(handle, view, answer)

    def think(self, handle: MindHandle, view: BaseView) -> tuple[object, float]:
        """Get a mind's answer, to `submit` later, and the seconds that it took.

        The seconds also go in the mind's notes.
        """
        notes: Any = view.bout.notes
        noted, started = len(notes or ()), perf_counter()
        answer = self._call(handle, view)
        seconds = perf_counter() - started
        if handle.timed and notes is not None:
            if len(notes) == noted:
                view.note()
            notes[-1].seconds = round(seconds, 7)
        return answer, seconds

    def _record_error(self, handle: MindHandle, bout: Bout, error: BaseException) -> None:
        """Count as a fault whatever a mind has raised, but for Ctrl+C and our own errors."""
        if isinstance(error, KeyboardInterrupt):
            raise error
        if isinstance(error, VBattleError):  # Ours, such as parameters that do not fit.
            raise type(error)(f"the mind of {handle.faction}: {error}") from error
        self._record_fault(handle, bout, codes.MIND_RAISED, partial(describe_error, error))

    def notes(self) -> list[Note]:
        """The notes of all the battle's minds, by tick and actor."""
        notes = [note for bout in self.battle.bouts for note in bout.notes or []]
        return sorted(notes, key=attrgetter("tick", "actor"))

    def close(self) -> None:
        """Break the cycle between each bout and its views, unless others may yet use them."""
        for bout in self.battle.bouts:
            if self._handles[bout.index].has_policy and not self.record.shares_battle:
                bout.every_view = ()

    @internal
    def apply_answer(self, handle: MindHandle, view: BaseView, answer: Any) -> int:
        """`submit`, for other compiled modules."""
        if answer is _Raised:
            self.battle.refuse(view, codes.MIND_RAISED)
            return 0
        if handle.batched is not None and type(answer) is NoAnswer:
            self.battle.refuse(view, answer.refusal)
            self._record_fault(handle, view.bout, answer.refusal, partial(str, answer.message))
            handle.count_failure(view.bout, answer.refusal)
            if answer.forfeit:
                self.battle.forfeit(view.bout.side)
            return 0
        refusal = self.battle.take(view, answer)
        if refusal:
            self._record_fault(
                handle, view.bout, refusal, partial(describe_refusal, view, answer, refusal)
            )
            handle.count_failure(view.bout, refusal)
        else:
            handle.count_success()
        return refusal

    def _share_battle(self, compiled: CompiledSetup) -> None:
        self._compiled, self._rules = compiled, rules_of(compiled)
        if self._rules.original is not self.battle._rules.original:
            raise ValueError("that setup does not fit this battle")
        self._attachments = tuple([{} for _ in self._handles])
        self.record.shares_battle, self.record.take_battle = True, _take_battle
        # The block stays in the cache. What is the lineup's own was allocated in one go, so it
        # mostly lies end to end, and to prefetch anything else does no harm.
        self.record.hot_memory = bytes_of(compiled.record, _LINEUP_BYTES)
        self._take_battle()
        start_battle(self.battle.record, 0, False)  # A policy may read it as it is made.

    def _take_battle(self) -> None:
        self.battle.rebind(self._compiled, self._rules)
        for bout in self.battle.bouts:
            bout.attachments = self._attachments[bout.index]

    def _seat(self, handle: MindHandle, bout: Bout) -> None:
        binding = self.record.bindings[bout.index]
        binding.seed = handle.seed
        self.record.listening = self.record.listening or handle.listens
        if handle.has_policy:
            holder: PolicyHolder = handle.mind.policy_for(bout)
            self._policies.append(holder)
            binding.policy = holder.record
            for view in bout.every_view:
                if isinstance(view, View):
                    self.record.policies[view.id] = holder.record
        else:
            binding.begins_in_python = handle.listens or overrides(handle.mind, "begin")
            binding.ends_in_python = handle.listens or overrides(handle.mind, "end")

    def _list_hot_objects(self) -> None:
        hot: list[Any] = []
        for bout in self.battle.bouts:
            if not self._handles[bout.index].has_policy:
                hot += [bout, bout.knowledge, *bout.every_view]
        hot = [self, self.battle, self.battle.views, self._handles, *hot] if hot else []
        if self.record.shares_battle:
            hot += [self, self._compiled, self._compiled.factions, self._rules, self._attachments]
            hot += self._attachments
        self.record.hot_objects.allocate(self._memory.pool, min(len(hot), _MOST_HOT_OBJECTS))
        for index in range(len(self.record.hot_objects)):
            each = hot[index]
            self.record.hot_objects[index] = cast(Address, each)

    def _ask(self, view: BaseView) -> None:
        handle = self._handles[view.bout.index]
        if handle.listens:
            self._send_events(handle, view.bout)
        if handle.batched is not None:
            handle.ask(view)
            handle.waiting.append(self)
            handle.waiting.append(view)
            self.record.is_waiting = True
        elif handle.timed and view.record.bout.noting:
            self.apply_answer(handle, view, self.think(handle, view)[0])
        else:
            self.apply_answer(handle, view, self._call(handle, view))

    def _call(self, handle: MindHandle, view: BaseView) -> Any:
        try:
            return call_mind(handle.mind, view)
        except BaseException as error:
            self._record_error(handle, view.bout, error)
            handle.count_failure(view.bout, codes.MIND_RAISED)
            return _Raised

    def _begin(self, bout: Bout) -> None:
        handle = self._handles[bout.index]
        if handle.listens:
            self._filters[bout.index] = FeedbackFilter(self.battle, bout, handle.mind.hears_all)
        try:
            handle.mind.begin(bout)
        except BaseException as error:
            self._record_error(handle, bout, error)

    def _end(self, bout: Bout) -> None:
        handle = self._handles[bout.index]
        if handle.listens:
            self._send_events(handle, bout)
        try:
            handle.mind.end(bout)
        except BaseException as error:
            self._record_error(handle, bout, error)

    def _send_events(self, handle: MindHandle, bout: Bout) -> None:
        for view, event in self._filters[bout.index].read_new():
            try:
                handle.mind.feedback(view, Event(**event))
            except BaseException as error:
                self._record_error(handle, bout, error)

    def _record_fault(
        self, handle: MindHandle, bout: Bout, refusal: int, describe: Callable[[], str]
    ) -> None:
        self.record.faults += 1
        if handle.record_fault(bout, refusal, describe):
            keep_if_logged(self.record)


@with_gil
def _take_battle(record: LaneRecord) -> None:
    cast(Lane, record.face)._take_battle()


@with_gil
def _ask_in_python(record: LaneRecord, actor: int) -> None:
    lane = cast(Lane, record.face)
    lane._ask(lane.battle.views[actor])


@with_gil
def _begin_in_python(record: LaneRecord, bout: int) -> None:
    lane = cast(Lane, record.face)
    lane._begin(lane.battle.bouts[bout])


@with_gil
def _end_in_python(record: LaneRecord, bout: int) -> None:
    lane = cast(Lane, record.face)
    lane._end(lane.battle.bouts[bout])


@with_gil
def _record_policy_fault(record: LaneRecord, actor: int, refusal: int) -> None:
    lane = cast(Lane, record.face)
    view = cast(View, lane.battle.views[actor])
    describe = partial(describe_refusal, view, view.chosen(), refusal)
    lane._record_fault(lane._handles[view.bout.index], view.bout, refusal, describe)
