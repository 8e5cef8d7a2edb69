"""The runner of the conformance cases. The real engine plays each, and judges the orders."""

import re
import secrets
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path
from typing import Literal

from vbattle_broker.protocol import codec
from vbattle_broker.transport import Message, connect
from vbattle_broker.transport.local import LocalTopics
from vbattle_launch.mind_process import (
    MindProcess,
    log_for,
    split_command,
)
from vbattle_launch.servers.supervisor import VBATTLE
from vbattle_minds import BUILT_IN
from vbattle_runner.broker_access import BrokerAccess
from vbattle_runner.conformance.cases import CASES, SEAT, Case
from vbattle_runner.conformance.mind_under_test import ConformanceError, MindUnderTest
from vbattle_runner.minds.errors import MindFaultError
from vbattle_runner.minds.factory import ENTRY_POINTS, mind_class
from vbattle_runner.minds.user_code import UserCode
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament_runner import TournamentRunner
from vbattle_schemas.errors import InputError

_HELLO = "hello", "says hello, and answers a call"
_KEEP_RUNNING = "Start with any error that is shown above. It must run until its goodbye."
_CONNECT_SECONDS = 30
_PYTHON_MIND = re.compile(r"\S+\.py(:\w+)?|[\w.]+:\w+")


@dataclass(frozen=True)
class CaseResult:
    """The outcome of one case, and for a failure its problem and remedy."""

    case: str
    title: str
    outcome: Literal["passed", "failed", "skipped"]
    problem: str | None = None
    remedy: str | None = None

    def lines(self) -> list[str]:
        """The result, as `vbattle check` prints it."""
        mark = {"passed": "ok", "failed": "FAILED", "skipped": "skipped"}[self.outcome]
        details = f"Problem: {self.problem}\nTo fix it: {self.remedy}" if self.problem else ""
        indented = [f"{'':8}{line}" for line in details.splitlines()]
        return [f"{mark:8}{self.case:11}{self.title}", *indented]


def check_conformance(
    mind: str, broker: str | None = None, seconds: float = 10
) -> Generator[CaseResult, None, None]:
    """Yield the result of each case for `mind`: a command, `remote:NAME` or a Python mind.

    The mind has `seconds` for each answer. Raises InputError if `mind` makes no sense.
    """
    remote = mind.removeprefix("remote:").strip() if mind.startswith("remote:") else None
    if remote == "":
        raise InputError("a remote mind needs its name, as in remote:alice.")
    command = None if remote else _command_for(mind)
    with ExitStack() as stack:
        access = stack.enter_context(BrokerAccess(broker, [remote]))
        # Unlike a run, a check does not wait for a broker for ever.
        transport = (
            stack.enter_context(connect(broker, timeout=_CONNECT_SECONDS))
            if broker
            else access.transport
        )
        current_mind = stack.enter_context(ExitStack())

        def connect_mind() -> MindUnderTest:
            """A command starts afresh, on new queues, so that one failure causes no other."""
            current_mind.close()
            name = remote or f"check-{secrets.token_hex(4)}"
            process = None
            if command:
                settings = access.settings_for(name)
                process = MindProcess(command, Path(), settings, log_for("check"))
                current_mind.enter_context(process)
            under_test = current_mind.enter_context(
                closing(MindUnderTest(transport, name, process, seconds))
            )
            under_test.wait_for_hello()
            return under_test

        yield from _run_cases(connect_mind)


def _command_for(mind: str) -> list[str]:
    """A Python mind is served as `vbattle mind` would serve it."""
    is_named = mind in BUILT_IN or mind in entry_points(group=ENTRY_POINTS).names
    file = mind.rpartition(".py")[0] + ".py"
    if is_named or _PYTHON_MIND.fullmatch(mind) or Path(file).is_file():
        mind_class(mind, UserCode(Path()))
        return [*VBATTLE, "mind", mind, "--once"]
    return split_command(mind)


def _run_cases(connect_mind: Callable[[], MindUnderTest]) -> Iterator[CaseResult]:
    under_test: MindUnderTest | None = None
    can_go_on = True
    try:
        under_test = connect_mind()
        under_test.call()
        yield CaseResult(*_HELLO, "passed")
    except ConformanceError as error:
        can_go_on = False
        remedy = error.remedy or _KEEP_RUNNING
        yield CaseResult(*_HELLO, "failed", error.problem, remedy)
    for case in CASES:
        if can_go_on and under_test is None:
            # A remote mind may not have survived its last failure.
            with suppress(ConformanceError):
                under_test = connect_mind()
        if under_test is None or not can_go_on:
            can_go_on = False
            yield CaseResult(case.name, case.title, "skipped")
            continue
        try:
            _play(case, under_test)
            yield CaseResult(case.name, case.title, "passed")
        except ConformanceError as error:
            under_test, can_go_on = None, not case.is_basic
            yield CaseResult(
                case.name, case.title, "failed", error.problem, error.remedy or case.remedy
            )


def _play(case: Case, under_test: MindUnderTest) -> None:
    transport = _CaseTransport(case, under_test)
    try:
        loaded = load_tournament(case.tournament)
        with TournamentRunner(loaded, strict=True, broker=transport) as runner:
            runner.play()
    except MindFaultError as fault:
        raise ConformanceError(re.sub(r"^the mind of .*?, (?=in battle)", "", str(fault))) from None
    _raise_on_errors(transport.goodbye)
    if case.is_last:
        under_test.say_goodbye(transport.goodbye)


class _CaseTransport(LocalTopics):
    """A stand-in for the engine's broker, through which a case chooses how to send each turn."""

    def __init__(self, case: Case, under_test: MindUnderTest) -> None:
        super().__init__()
        self.goodbye: codec.Data = {}
        self._case, self._under_test = case, under_test
        self.subscribe(self.destinations.requests(SEAT["remote"]), self._relay)

    def _relay(self, frame: Message) -> None:
        message = codec.decode(frame.body)
        if message["type"] == "goodbye":
            self.goodbye = message
            return
        if message["type"] == "call":
            answer = self._under_test.hello
        else:
            _raise_on_errors(message)
            answer = self._case.exchange(self._under_test, message)
        for body, headers in codec.encode(answer):
            self.send(frame.headers["reply-to"], body, headers)


def _raise_on_errors(message: codec.Data) -> None:
    """Fail on a mistake, such as a bad note, that the mind is told of but that is no fault."""
    for error in message.get("errors", ()):
        raise ConformanceError(
            f"in turn {error['turn']}, {error['message']}",
            "Compare the reply with from-mind.schema.json.",
        )
