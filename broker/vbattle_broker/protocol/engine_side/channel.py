"""The engine's conversation with one remote mind. It has no socket, thread or clock of its own."""

import logging
from collections.abc import Callable, Mapping
from math import inf
from typing import Any

from vbattle_broker import limits
from vbattle_broker.protocol import codec
from vbattle_broker.protocol.codec import Data, OversizedError, UnreadableError
from vbattle_broker.protocol.engine_side.deadlines import (
    NOT_AWAITED,
    SERIES_TURN_SECONDS,
    Deadline,
    TimeLimits,
)
from vbattle_broker.protocol.engine_side.handshake import (
    CALL_SECONDS,
    Handshake,
    HandshakeError,
    SendFrame,
)
from vbattle_broker.protocol.engine_side.open_turn import OpenTurn
from vbattle_broker.protocol.engine_side.reply_extras import ReplyExtras
from vbattle_broker.protocol.engine_side.turn_builder import TurnBuilder
from vbattle_broker.protocol.engine_side.turn_content import TurnContent
from vbattle_broker.protocol.orders import read_answers, whole_number
from vbattle_schemas import codes
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.files.tournament import Timing
from vbattle_schemas.messages.protocol import Hello
from vbattle_schemas.reading import printable
from vbattle_world.mind import NoAnswer
from vbattle_world.views.base_view import BaseView

log = logging.getLogger(__name__)

_RESEND_SECONDS = 0.2
_MAX_ERRORS = 20


class AbsentMindError(VBattleError):
    """A remote mind cannot go on, and its battles are not to be forfeited."""


class Channel:
    """The state machine of the turns that one remote mind is sent, and of its replies.

    At most one turn is open at a time, and a change is sent only on top of an answered turn.
    Each request gets one answer: the mind's order, or a NoAnswer if its turn is missed.
    """

    def __init__(
        self,
        name: str,
        run: str,
        timing: Timing | None,
        hexmap: Data | None,
        send_frame: SendFrame,
        now: Callable[[], float],
        is_entrant: bool = False,
    ) -> None:
        """`now` must stand still while the broker is down. An entrant has a contest's `limits`."""
        self.name = name
        self.builder = TurnBuilder()
        self.extras = ReplyExtras({}, is_entrant)
        self.hello: Hello | None = None
        self.is_present = False  # The mind has answered a greeting, and not forfeited since.
        self.reply_seconds = 0.0  # From the last `send` to its reply, or to its deadline.
        self.may_have_forgotten = False  # It is not stateless, and has restarted in this series.
        self.validates_orders = True  # On arrival, which needs the battle to have waited.
        self.forfeits = bool(timing and timing.absent == "forfeit")  # Or absence stops the run.
        self.checks_instances = False  # For a name under which anyone might answer.
        self.is_in_contest = is_entrant  # Then the others play on if it cannot join.

        self._run, self._send_frame, self._now, self._is_entrant = run, send_frame, now, is_entrant
        self._handshake = Handshake(name, send_frame, now, is_entrant)
        self._time = TimeLimits(timing)
        self._assembler = (
            codec.Assembler(limits.REPLY_BYTES, limits.REPLY_VALUES)
            if is_entrant
            else codec.Assembler(codec.MAX_REPLY_BYTES, codec.MAX_REPLY_VALUES)
        )
        self._context: dict[str, Data] = {"map": hexmap} if hexmap else {}
        self._delivered: set[int | str] = set()  # The context and setups that the mind has.
        self._errors: list[Data] = []  # For the next turn.
        self._last_turn = self._misses = 0
        self._answered: int | None = None  # The last turn, if a second reply to it is a duplicate.
        self._expects_stale_replies = False
        self._has_played = self._is_finished = False
        self._open: OpenTurn | None = None
        self._greet(inf)

    @property
    def is_awaited(self) -> bool:
        """Whether a turn is open for which the engine should wait."""
        return self._open is not None and self._open.deadline.at > NOT_AWAITED

    @property
    def is_missing_turns(self) -> bool:
        """Whether the mind missed its last turn, and so may be about to stop the run."""
        return self._misses > 0 and not self.forfeits

    def open_series(self, series: Data, memory: dict[str, Any]) -> None:
        """Send the greeting that begins a series. What the mind stores goes into `memory`."""
        self._context["series"] = series | {"memory": memory}
        self._delivered.discard("series")
        self.extras = ReplyExtras(memory, self._is_entrant)
        self._time.fill_bank()
        self._is_finished = self._has_played = self.may_have_forgotten = False
        self.builder.clear()
        self._greet(SERIES_TURN_SECONDS if self.is_present else NOT_AWAITED)

    def send(self) -> None:
        """Open a turn with all that the builder has gathered. An absent mind forfeits at once."""
        self.reply_seconds = 0.0
        if self.is_present:
            content = self.builder.take()
            self._open_turn(content, self._time.for_requests(self._now(), content.request_count))
        else:
            failure = NoAnswer(codes.LATE, f"{self.name} is not answering", forfeit=True)
            skipped = self.builder.skip()
            skipped.set_answers([failure] * skipped.request_count)

    def start_waiting(self) -> None:
        """Give the mind back the time until now, in which the engine may not have listened."""
        turn = self._open
        if turn and not turn.is_greeting:
            turn.deadline.extend(self._now() - turn.deadline.began)

    def finish(self) -> None:
        """Open the last turn of a series, unless that has been done."""
        if self.is_present and not self._is_finished:
            self._open_turn(self.builder.take(), self._time.for_finish(self._now()), is_finish=True)
        self._is_finished = True

    def say_goodbye(self, standings: list[Data]) -> None:
        if self.hello:
            goodbye: Data = {"type": "goodbye", "instance": self.hello.instance, "run": self._run}
            goodbye |= {"errors": self._errors} if self._errors else {}
            for frame in codec.encode(goodbye | {"standings": standings}, self.hello.encoding):
                self._send_frame(frame, None)

    def report_refusal(self, view: BaseView, failure: NoAnswer, turn: int | None = None) -> None:
        """Tell the mind why an order of that turn, by default the latest, was refused."""
        if failure.refusal != codes.MIND_RAISED:
            kind = "malformed" if failure.refusal == codes.MALFORMED else "illegal"
            place = f"battle {view.bout.number}, tick {view.tick}"
            self._add_error(kind, turn or self._last_turn, f"{place}: {failure.message}")

    def give_up(self) -> None:
        """Forfeit the open turn and stop waiting, because the mind is known to be gone."""
        turn = self._open
        if turn and not turn.is_greeting:
            self._fail(turn, NoAnswer(codes.LATE, f"{self.name} has stopped", forfeit=True))
        self._greet(NOT_AWAITED)

    def reconnected(self) -> None:
        """Resend what an outage may have lost, and give the mind time to reconnect too."""
        self._handshake.called_at = -inf
        self._time.allow_reconnection(self._now(), self._open.deadline if self._open else None)
        if self._open:
            self._open.needs_resend = True

    def poll(self) -> float:
        """Resend, call or miss a turn, as is due. Returns the time at which something is next due.

        Raises AbsentMindError if the mind is absent and does not forfeit, or two minds answer.
        """
        handshake = self._handshake
        if handshake.check is None:
            return self._poll_turn()
        try:
            if hello := handshake.poll():
                self._on_hello(hello)
        except HandshakeError as error:
            raise AbsentMindError(f"{error}: stop one of them") from None
        return min(self._poll_turn(), handshake.check.due if handshake.check else inf)

    def receive(self, body: bytes, headers: Mapping[str, str], arrived: float) -> None:
        """Handle a frame that `arrived` at that time. Raises AbsentMindError as `poll` does."""
        turn = self._open
        if turn and arrived > turn.deadline.at > NOT_AWAITED:
            self._on_deadline(turn)
        try:
            message = self._assembler.take(body, headers)
            if message is None:
                return
            if message["type"] == "hello":
                if hello := self._handshake.receive(message, self.checks_instances):
                    self._on_hello(hello)
            elif message["type"] == "reply" and not self._is_leftover(message):
                self._on_reply(message, arrived)
        except HandshakeError as error:
            self._refuse_to_join(str(error), arrived, is_reply=False)
        except UnreadableError as error:
            self._on_unreadable(error, arrived)

    # Sending.

    def _greet(self, budget: float) -> None:
        self.is_present = False
        deadline = self._time.for_greeting(self._now(), budget)
        self._open_turn(TurnContent(), deadline, is_greeting=True)

    def _open_turn(
        self,
        content: TurnContent,
        deadline: Deadline,
        is_finish: bool = False,
        is_greeting: bool = False,
    ) -> None:
        self._last_turn += 1
        errors, self._errors = self._errors, []
        self._open = OpenTurn(
            self._last_turn, content, content.requests(), deadline, errors, is_finish, is_greeting
        )
        self._transmit(self._open)

    def _transmit(self, turn: OpenTurn) -> None:
        turn.needs_resend = False
        if self.hello is None:
            return
        if not turn.frames:
            message: Data = {"type": "turn", "instance": self.hello.instance, "run": self._run}
            message |= turn.fields(self._now, self.builder, self._context, self._delivered)
            last = "bouts", turn.content.encode_bouts
            if self.hello.compact:
                message["bouts"], last = (), ("rows", turn.content.encode_rows)
            turn.frames = codec.encode(message, self.hello.encoding, last)
            if turn.sent_at == -inf:  # The time that it took to encode is not the mind's.
                turn.deadline.restart(self._now())
        turn.sent_at = self._now()
        for frame in turn.frames:
            self._send_frame(frame, None)

    def _poll_turn(self) -> float:
        now = self._now()
        turn = self._open
        if turn and now >= turn.deadline.at > NOT_AWAITED:
            self._on_deadline(turn)
            turn = self._open
        if turn is None:
            return inf
        if turn.needs_resend and now >= turn.sent_at + _RESEND_SECONDS:
            turn.was_resent = bool(turn.frames)
            self._transmit(turn)
        call_at = max(self._handshake.called_at, turn.sent_at) + CALL_SECONDS
        if now >= call_at:
            self._handshake.call()
            call_at = now + CALL_SECONDS
        resend_at = turn.sent_at + _RESEND_SECONDS if turn.needs_resend else inf
        return min(call_at, resend_at, turn.deadline.at if self.is_awaited else inf)

    def _add_error(self, kind: str, turn: int, message: str) -> None:
        if len(self._errors) < _MAX_ERRORS:
            self._errors.append({"kind": kind, "turn": turn, "message": message})

    # Receiving.

    def _on_hello(self, hello: Hello) -> None:
        turn = self._open
        is_new = self.hello is None or hello.instance != self.hello.instance
        self.hello = hello
        self.builder.with_legal = hello.legal
        if is_new:
            if self.is_present:
                log.warning("%s has restarted, and is being brought up to date", self.name)
            self.may_have_forgotten |= self._has_played and not (hello.stateless or self.forfeits)
            self._delivered.clear()
            self.builder.invalidate()
            if turn:  # Its deadline stands, or a mind could buy time by saying hello.
                turn.frames, turn.context, turn.was_resent = [], set(), turn.sent_at > -inf
                turn.mind_restarted = True
                self._transmit(turn)
        elif turn and turn.is_late:
            self._miss_as_late(turn)
        elif turn:
            turn.needs_resend = True

    def _refuse_to_join(self, problem: str, arrived: float, is_reply: bool) -> None:
        """Tell the mind why it cannot join. Raises AbsentMindError if waiting would be in vain.

        Under a remote name, a better hello may yet come, and a reply may be an earlier run's.
        """
        handshake, turn = self._handshake, self._open
        is_new, handshake.problem = problem != handshake.problem, problem
        message = f"{self.name} cannot join: {printable(problem)}"
        is_needed = turn and turn.is_greeting and (turn.number == 1 or not self.forfeits)
        is_final = not self.checks_instances or (is_reply and arrived >= handshake.drained_at)
        if is_needed and is_final and not self.is_in_contest:
            handshake.call()
            raise AbsentMindError(f"the mind {message}")
        if is_new:
            log.warning("%s", message)

    def _is_program_joining(self) -> bool:
        """Whether the first turn is open, on queues that no earlier run has used."""
        is_first = self._open is not None and self._open.number == 1
        return is_first and not (self.checks_instances or self.is_in_contest)

    def _is_leftover(self, reply: Data) -> bool:
        """An earlier run, or the mind before it restarted, may have had a turn of this number."""
        instance = self.hello.instance if self.hello else None
        return reply.get("run") not in (None, self._run) or (
            reply.get("instance") not in (None, instance)
        )

    def _on_reply(self, reply: Data, arrived: float) -> None:
        turn, number = self._open, whole_number(reply.get("turn"))
        if number is None:
            raise UnreadableError('it has no "turn" that is a whole number')
        if turn is None or number != turn.number or not turn.frames:
            if number == self._answered:
                self._add_error("duplicate", number, "this turn already had a reply, which stands")
            elif number > self._last_turn and self.is_present:
                self._add_error("malformed", number, "there has been no such turn")
            elif number != 1 and self._is_program_joining():
                raise UnreadableError(f'its "turn" is {number}, and only turn 1 has been sent')
        elif turn.is_late:
            self._miss_as_late(turn)
            self._expects_stale_replies = turn.was_resent
        else:
            self._expects_stale_replies = False  # Replies keep their order.
            self._accept_reply(turn, reply, arrived)

    def _accept_reply(self, turn: OpenTurn, reply: Data, arrived: float) -> None:
        count = len(turn.requests)
        orders = [] if reply.get("orders") is None else reply["orders"]
        if not isinstance(orders, list) or len(orders) != count:
            raise UnreadableError(f'"orders" must be a list of {count}, one for each request')
        self._close(turn, arrived)
        self._delivered |= turn.context
        self._answered = None if turn.was_resent else turn.number
        if turn.is_greeting:
            if turn.deadline.at == NOT_AWAITED and self._misses <= self._time.max_misses:
                log.info("%s is answering again", self.name)
            self.is_present, self._handshake.problem = True, None
        elif count:
            self._misses, self._has_played = 0, True
        answers, failures = read_answers(turn.requests, orders, self.validates_orders)
        turn.content.set_answers(answers)
        for view, failure in failures:
            self.report_refusal(view, failure, turn.number)
        for problem in self.extras.apply(reply, turn, arrived):
            self._add_error("malformed", turn.number, f"part of the reply was dropped: {problem}")

    def _on_unreadable(self, error: UnreadableError, arrived: float) -> None:
        turn = self._open
        kind = "oversized" if isinstance(error, OversizedError) else "malformed"
        message = f"a message from {self.name} was refused: {error}"
        if turn and turn.is_greeting:
            self._refuse_to_join(f"a message was refused: {error}", arrived, bool(turn.frames))
        elif turn and turn.is_late:
            self._miss_as_late(turn)
        elif turn and not self._expects_stale_replies:
            self._close(turn, arrived)
            self._miss(turn, kind, codes.MALFORMED, message)
        else:  # It may answer an earlier turn, and so must not cost the mind the open one.
            self._add_error(kind, self._last_turn, message)

    def _close(self, turn: OpenTurn, at: float) -> None:
        self._open = None
        self._expects_stale_replies |= turn.was_resent
        if not turn.is_greeting:
            self.reply_seconds = max(at - turn.deadline.began, 0)
            if self.forfeits or not turn.mind_restarted:
                self._time.charge(self.reply_seconds - turn.deadline.budget)

    # Missed turns.

    def _on_deadline(self, turn: OpenTurn) -> None:
        deadline = turn.deadline
        if self.forfeits and turn.is_greeting:
            log.warning("%s did not answer in time, and forfeits until it does", self.name)
            self._expects_stale_replies, deadline.at = True, NOT_AWAITED
        elif self.forfeits:
            self._miss_as_late(turn)
        elif deadline.missed_at is None:
            # The turn is missed if the mind shows in the grace that it is there.
            deadline.begin_grace(self._time.grace)
            self._handshake.call()
        else:
            seconds = deadline.at - deadline.began
            raise AbsentMindError(f"the mind {self.name} has not answered for {seconds:.0f} s")

    def _miss_as_late(self, turn: OpenTurn) -> None:
        deadline = turn.deadline
        missed_at = deadline.at if deadline.missed_at is None else deadline.missed_at
        self._expects_stale_replies = True
        self._close(turn, missed_at)
        message = f"{self.name} sent no reply within {missed_at - deadline.began:.3g} s"
        self._miss(turn, "late", codes.LATE, message)
        if self._now() >= self._handshake.called_at + CALL_SECONDS:
            self._handshake.call()  # Turns may all be too short for a call to find a restart.

    def _miss(self, turn: OpenTurn, kind: str, refusal: int, message: str) -> None:
        self._misses += 1
        is_absent = self._misses >= self._time.max_misses
        self._add_error(kind, turn.number, message)
        if (is_absent or turn.is_finish) and not self.forfeits:
            missed = "its last turn" if turn.is_finish else f"{self._misses} turns in a row"
            raise AbsentMindError(f"the mind {self.name} has missed {missed}: {message}")
        self._fail(turn, NoAnswer(refusal, message, is_absent))
        if turn.is_finish:
            log.warning("what %s had learned is lost: %s", self.name, message)
        elif is_absent:
            notice = f"has missed {self._misses} turns in a row, and forfeits until it answers"
            if self._misses == self._time.max_misses:
                log.warning("%s %s", self.name, notice)
            self._add_error("forfeit", turn.number, f"{self.name} {notice}")
            self._greet(NOT_AWAITED)

    def _fail(self, turn: OpenTurn, failure: NoAnswer) -> None:
        self._answered = None
        self.builder.invalidate()
        turn.content.set_answers([failure] * len(turn.requests))
