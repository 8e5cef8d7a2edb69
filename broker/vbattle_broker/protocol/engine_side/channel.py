"""The engine's conversation with one remote mind. It has no socket, thread or clock of its own."""

import logging
from collections.abc import Callable, Mapping
from math import inf
from typing import Any

from pydantic import ValidationError

from vbattle_broker import limits
from vbattle_broker.protocol import codec
from vbattle_broker.protocol.codec import Data, Frame, OversizedError, UnreadableError
from vbattle_broker.protocol.engine_side import reply_extras
from vbattle_broker.protocol.engine_side.instance_check import InstanceCheck
from vbattle_broker.protocol.engine_side.turn_builder import TurnBuilder
from vbattle_broker.protocol.engine_side.turn_content import TurnContent
from vbattle_broker.protocol.engine_side.turns import OpenTurn
from vbattle_broker.protocol.orders import read_answers
from vbattle_schemas import codes
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.files.tournament import Timing
from vbattle_schemas.messages.protocol import VERSION, Hello
from vbattle_schemas.reading import printable
from vbattle_world.mind import NoAnswer
from vbattle_world.views.base_view import BaseView

log = logging.getLogger(__name__)

CALL_SECONDS = 1.0
CEREMONY_SECONDS = 30.0
"""For a turn that opens or finishes a series, in which a mind may load or save a large model."""
RECONNECT_SECONDS = 5.0
_RESEND_SECONDS = 0.2
_MOST_ERRORS = 20

Post = Callable[[Frame, float | None], object]
"""Sends a frame, which the broker may discard after so many seconds."""


class AbsentMindError(VBattleError):
    """A remote mind cannot go on, and its battles are not to be forfeited."""


class Channel:
    """At most one turn is open at a time, and a change is sent only on top of an answered turn."""

    def __init__(
        self,
        name: str,
        run: str,
        timing: Timing | None,
        hexmap: Data | None,
        post: Post,
        now: Callable[[], float],
        is_entrant: bool = False,
    ) -> None:
        """`now` must stand still while the broker is down."""
        self.name = name
        self.builder = TurnBuilder()
        self.hello: Hello | None = None
        self.present = False  # It has answered a greeting, and not forfeited since.
        self.learned: list[Any] = []
        self.judges = True  # It checks each order at once, which needs the battle to have waited.
        self.took = 0.0  # The seconds from the last `send` to its reply, or to its deadline.
        self.forfeits = bool(timing and timing.absent == "forfeit")  # Or else it stops the run.
        self.checks_instances = False  # Anyone might answer under its name.
        self.may_have_forgotten = False  # It is not stateless, and has restarted in this series.
        self._has_played = False
        self._check: InstanceCheck | None = None
        self._run, self._timing, self._post, self._now = run, timing, post, now
        self._lasting: dict[str, Data] = {"map": hexmap} if hexmap else {}
        self._known: set[int | str] = set()
        self._is_entrant = is_entrant
        self._locker = reply_extras.RemoteState({})
        self._assembler = (
            codec.Assembler(limits.REPLY_BYTES, limits.REPLY_VALUES)
            if is_entrant
            else codec.Assembler(codec.MAX_REPLY_BYTES, codec.MAX_REPLY_VALUES)
        )
        self._errors: list[Data] = []
        self._problem: str | None = None
        self._bank = 0.0
        self._patience = timing.misses if timing else inf
        self._misses = self._numbered = 0
        self._answered: int | None = None  # The last turn, if a second reply to it is a duplicate.
        self._owes_replies = self._is_finished = False
        self._called_at = self._restarted_at = self._grace_ends = -inf
        self._open: OpenTurn | None = None
        self._greet(inf)

    @property
    def is_awaited(self) -> bool:
        return self._open is not None and self._open.is_awaited

    @property
    def is_missing_turns(self) -> bool:
        """Its last turn was missed, so it may be about to stop the run."""
        return self._misses > 0 and not self.forfeits

    def open_series(self, series: Data, memory: dict[str, Any]) -> None:
        """What the mind stores goes into `memory`."""
        self._lasting["series"] = series | {"memory": memory}
        self._known.discard("series")
        self._locker = reply_extras.RemoteState(
            memory, limits.MEMORY_BYTES if self._is_entrant else inf
        )
        self._bank = self._timing.bank if self._timing else inf
        self._is_finished = self._has_played = self.may_have_forgotten = False
        self.learned = []
        self.builder.clear()
        self._greet(CEREMONY_SECONDS if self.present else -inf)

    def send(self) -> None:
        """Open a turn with all that the builder has gathered."""
        self.took = 0.0
        if not self.present:
            failure = NoAnswer(codes.LATE, f"{self.name} is not answering", forfeit=True)
            skipped = self.builder.skip()
            skipped.hand_out([failure] * skipped.request_count)
            return
        timing = self._timing
        content = self.builder.take()
        self._start(
            content, timing.turn + timing.request * content.request_count if timing else inf
        )

    def start_waiting(self) -> None:
        """The engine may have been too busy to hear a reply, so the time until now is free."""
        turn = self._open
        if turn and not turn.is_greeting:
            turn.extend(self._now() - turn.began)

    def finish(self) -> None:
        """Open the last turn of a series, unless that has been done."""
        if self.present and not self._is_finished:
            self._start(self.builder.take(), CEREMONY_SECONDS, finish=True)
        self._is_finished = True

    def say_goodbye(self, standings: list[Data]) -> None:
        if self.hello:
            goodbye: Data = {"type": "goodbye", "instance": self.hello.instance, "run": self._run}
            goodbye |= {"errors": self._errors} if self._errors else {}
            for frame in codec.encode(goodbye | {"standings": standings}, self.hello.encoding):
                self._post(frame, None)

    def complain(self, view: BaseView, failure: NoAnswer, turn: int | None = None) -> None:
        """Tell the mind why an order of that turn, by default the latest, was refused."""
        if failure.refusal != codes.MIND_RAISED:
            kind = "malformed" if failure.refusal == codes.MALFORMED else "illegal"
            place = f"battle {view.bout.number}, tick {view.tick}"
            self._explain(kind, turn or self._numbered, f"{place}: {failure.message}")

    def give_up(self) -> None:
        """The mind is known to be gone, so it is not waited for."""
        turn = self._open
        if turn and not turn.is_greeting:
            self._fail(turn, NoAnswer(codes.LATE, f"{self.name} has stopped", forfeit=True))
        self._greet(-inf)

    def reconnected(self) -> None:
        """Whatever was on its way may be lost, and the mind may take longer to come back."""
        self._called_at = -inf
        self._grace_ends = self._now() + RECONNECT_SECONDS
        if turn := self._open:
            turn.resend = True
            turn.extend(RECONNECT_SECONDS)

    def attend(self) -> float:
        """Do what is due. Returns the time at which to call again, if nothing arrives first."""
        if self._check and self._now() >= self._check.due:
            self._go_on_checking(self._check)
        return min(self._attend_to_turn(), self._check.due if self._check else inf)

    def _attend_to_turn(self) -> float:
        now = self._now()
        turn = self._open
        if turn and now >= turn.deadline > -inf:
            self._miss_deadline(turn)
            turn = self._open
        if turn is None:
            return inf
        if turn.resend and now >= turn.sent_at + _RESEND_SECONDS:
            turn.was_repeated = bool(turn.frames)
            self._transmit(turn)
        call_at = max(self._called_at, turn.sent_at) + CALL_SECONDS
        if now >= call_at:
            self._call()
            call_at = now + CALL_SECONDS
        resend_at = turn.sent_at + _RESEND_SECONDS if turn.resend else inf
        return min(call_at, resend_at, turn.deadline if self.is_awaited else inf)

    def receive(self, body: bytes, headers: Mapping[str, str], arrived: float) -> None:
        turn = self._open
        if turn and arrived > turn.deadline > -inf:
            self._miss_deadline(turn)
        try:
            message = self._assembler.take(body, headers)
            if message is None:
                return
            if message["type"] == "hello":
                self._take_hello(message)
            elif message["type"] == "reply" and not self._is_leftover(message):
                self._take_reply(message, arrived)
        except UnreadableError as error:
            self._take_unreadable(error, arrived)

    def _greet(self, seconds: float) -> None:
        """Open a turn with no bouts. With `seconds` at minus infinity, nobody waits for it."""
        self.present = False
        seconds = inf if self._timing is None and seconds > 0 else seconds
        self._open = self._new_turn(TurnContent(), seconds, 0)
        self._open.is_greeting = True
        self._transmit(self._open)

    def _start(self, content: TurnContent, budget: float, finish: bool = False) -> None:
        turn = self._open = self._new_turn(content, budget, self._bank)
        turn.finish = finish
        self._transmit(turn)

    def _new_turn(self, content: TurnContent, budget: float, bank: float) -> OpenTurn:
        self._numbered += 1
        errors, self._errors = self._errors, []
        now = self._now()
        budget += max(self._grace_ends - now, 0)
        return OpenTurn(
            self._numbered,
            content,
            content.requests(),
            now,
            budget,
            now + budget + bank,
            errors=errors,
        )

    def _transmit(self, turn: OpenTurn) -> None:
        turn.resend = False
        if self.hello is None:
            return
        if not turn.frames:
            message = {"type": "turn", "instance": self.hello.instance, "run": self._run}
            message |= turn.contents(self._now, self.builder, self._lasting, self._known)
            turn.frames = codec.encode(message, self.hello.encoding, turn.content.encode)
            if turn.sent_at == -inf:  # The time that it took to write is not the mind's.
                delay = self._now() - turn.began
                turn.began, turn.deadline = turn.began + delay, turn.deadline + delay
        turn.sent_at = self._now()
        for frame in turn.frames:
            self._post(frame, None)

    def _call(self) -> None:
        self._called_at = self._now()
        call: Data = {"type": "call", "protocol": VERSION}
        call |= {"problem": self._problem} if self._problem else {}
        self._post(codec.encode(call)[0], 5 * CALL_SECONDS)

    def _take_hello(self, message: Data) -> None:
        try:
            hello = Hello.model_validate({k: v for k, v in message.items() if v is not None})
        except ValidationError as failure:
            self._object(f"its hello is wrong: {reply_extras.first_problem(failure)}")
            return
        if hello.protocol != VERSION:
            self._object(f"it speaks protocol {hello.protocol}, and this engine speaks {VERSION}")
            return
        is_other = self.hello is not None and hello.instance != self.hello.instance
        if self._check:
            self._check.hear(hello)
        elif is_other and self.checks_instances:
            self._check = InstanceCheck(hello, self._now())
        else:
            self._admit(hello)

    def _go_on_checking(self, check: InstanceCheck) -> None:
        if check.found_two:
            self._problem = f"two minds are answering as {self.name}"
            self._call()
            self._call()  # One for each.
            raise AbsentMindError(f"{self._problem}: stop one of them")
        if check.is_over:
            self._check = None
            self._admit(check.latest)
        else:
            check.count_call(self._now())
            self._call()

    def _admit(self, hello: Hello) -> None:
        turn = self._open
        is_new = self.hello is None or hello.instance != self.hello.instance
        if is_new and self.hello and self._is_entrant:
            if self._now() < self._restarted_at + limits.RESTART_SECONDS:
                return  # It says hello again at the next call.
            self._restarted_at = self._now()
        self.hello = hello
        self.builder.with_legal = hello.legal
        if is_new:
            if self.present:
                log.warning("%s has restarted, and is being brought up to date", self.name)
            self.may_have_forgotten |= self._has_played and not (hello.stateless or self.forfeits)
            self._known.clear()
            self.builder.invalidate()
            if turn:  # Its deadline stands, or a mind could buy time by saying hello.
                turn.frames, turn.lasting, turn.was_repeated = [], set(), turn.sent_at > -inf
                turn.is_excused = True
                self._transmit(turn)
        elif turn and _is_late(turn):
            self._miss_late(turn)
        elif turn:
            turn.resend = True

    def _is_leftover(self, reply: Data) -> bool:
        """An earlier run, or the mind before it restarted, may have had a turn of this number."""
        instance = self.hello.instance if self.hello else None
        return reply.get("run") not in (None, self._run) or (
            reply.get("instance") not in (None, instance)
        )

    def _take_reply(self, reply: Data, arrived: float) -> None:
        turn, number = self._open, reply.get("turn")
        if type(number) is not int:
            raise UnreadableError('it has no "turn" that is a whole number')
        if turn is None or number != turn.number or not turn.frames:
            if number == self._answered:
                self._explain("duplicate", number, "this turn already had a reply, which stands")
            elif number > self._numbered and self.present:
                self._explain("malformed", number, "there has been no such turn")
            return
        if _is_late(turn):
            self._miss_late(turn)
            self._owes_replies = turn.was_repeated
            return
        self._owes_replies = False  # Replies keep their order, so no older one is still to come.
        asked = turn.asked
        orders = [] if reply.get("orders") is None else reply["orders"]
        if not isinstance(orders, list) or len(orders) != len(asked):
            raise UnreadableError(f'"orders" must be a list of {len(asked)}, one for each request')
        self._close(turn, arrived)
        self._known |= turn.lasting
        self._answered = None if turn.was_repeated else number
        if turn.is_greeting:
            if not turn.is_awaited and self._misses <= self._patience:
                log.info("%s is answering again", self.name)
            self.present, self._problem = True, None
        elif asked:
            self._misses, self._has_played = 0, True
        answers, failures = read_answers(asked, orders, self.judges)
        turn.content.hand_out(answers)
        for view, failure in failures:
            self.complain(view, failure, number)
        self._take_extras(reply, turn, max(arrived - turn.began, 0))

    def _take_extras(self, reply: Data, turn: OpenTurn, seconds: float) -> None:
        remarks = []
        for key in ("notes", "store", "learned"):
            if not reply.get(key):
                continue
            try:
                if key == "notes":
                    allowance = limits.NOTES_BYTES if self._is_entrant else inf
                    remarks = reply_extras.remarks_in(reply, turn.asked, allowance)
                elif key == "store":
                    self._locker.store(reply_extras.checked(reply, key))
                elif turn.finish:
                    self.learned = reply_extras.checked(reply, key)
            except UnreadableError as error:
                self._explain("malformed", turn.number, f"part of the reply was dropped: {error}")
        if turn.content.is_noting:
            reply_extras.keep_notes(turn.asked, turn.content.ticks(), remarks, seconds)

    def _take_unreadable(self, error: UnreadableError, arrived: float) -> None:
        turn = self._open
        kind = "oversized" if isinstance(error, OversizedError) else "malformed"
        message = f"a message from {self.name} was refused: {error}"
        if turn and turn.is_greeting:
            self._object(f"a message was refused: {error}")
        elif turn and _is_late(turn):
            self._miss_late(turn)
        elif turn and not self._owes_replies:
            self._close(turn, arrived)
            self._miss(turn, kind, codes.MALFORMED, message)
        else:  # It may be a late answer, which must not cost the mind the open turn.
            self._explain(kind, self._numbered, message)

    def _close(self, turn: OpenTurn, at: float) -> None:
        self._open = None
        self._owes_replies = self._owes_replies or turn.was_repeated
        if not turn.is_greeting:
            self.took = max(at - turn.began, 0)
            overrun = 0 if turn.is_excused and not self.forfeits else self.took - turn.budget
            self._bank = max(self._bank - max(overrun, 0), 0)

    def _miss_deadline(self, turn: OpenTurn) -> None:
        if not self.forfeits:
            self._wait_out_grace(turn)
        elif turn.is_greeting:
            log.warning("%s did not answer in time, and forfeits until it does", self.name)
            self._owes_replies, turn.deadline = True, -inf
        else:
            self._miss_late(turn)

    def _wait_out_grace(self, turn: OpenTurn) -> None:
        """A turn is missed only by a mind that shows that it is there. Any other is absent."""
        if turn.missed_at is not None:
            raise AbsentMindError(
                f"the mind {self.name} has not answered for {turn.deadline - turn.began:.0f} s"
            )
        turn.missed_at = turn.deadline
        turn.deadline += (self._timing or Timing()).grace
        self._call()

    def _miss_late(self, turn: OpenTurn) -> None:
        deadline = turn.deadline if turn.missed_at is None else turn.missed_at
        self._owes_replies = True
        self._close(turn, deadline)
        message = f"{self.name} sent no reply within {deadline - turn.began:.3g} s"
        self._miss(turn, "late", codes.LATE, message)
        if self._now() >= self._called_at + CALL_SECONDS:
            self._call()  # Turns may all be too short for one, and a restart go unnoticed.

    def _miss(self, turn: OpenTurn, kind: str, refusal: int, message: str) -> None:
        self._misses += 1
        forfeit = self._misses >= self._patience
        self._explain(kind, turn.number, message)
        if (forfeit or turn.finish) and not self.forfeits:
            missed = "its last turn" if turn.finish else f"{self._misses} turns in a row"
            raise AbsentMindError(f"the mind {self.name} has missed {missed}: {message}")
        self._fail(turn, NoAnswer(refusal, message, forfeit))
        if turn.finish:
            log.warning("what %s had learned is lost: %s", self.name, message)
        elif forfeit:
            verdict = f"has missed {self._misses} turns in a row, and forfeits until it answers"
            if self._misses == self._patience:
                log.warning("%s %s", self.name, verdict)
            self._explain("forfeit", turn.number, f"{self.name} {verdict}")
            self._greet(-inf)

    def _fail(self, turn: OpenTurn, failure: NoAnswer) -> None:
        self._answered = None
        self.builder.invalidate()
        turn.content.hand_out([failure] * len(turn.asked))

    def _explain(self, kind: str, turn: int, message: str) -> None:
        if len(self._errors) < _MOST_ERRORS:
            self._errors.append({"kind": kind, "turn": turn, "message": message})

    def _object(self, problem: str) -> None:
        """Say why a mind cannot join, here and in the calls that it is sent."""
        if problem != self._problem:
            log.warning("%s cannot join: %s", self.name, printable(problem))
        self._problem = problem


def _is_late(turn: OpenTurn) -> bool:
    """In its grace. A turn with no requests is none the worse for that."""
    return turn.missed_at is not None and bool(turn.asked) and not turn.is_excused
