"""Runs the cases. The real engine plays each one, and judges the orders."""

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
    settings_for,
    split_command,
    temporary_broker,
)
from vbattle_launch.servers.supervisor import VBATTLE
from vbattle_minds import BUILT_IN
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
    case: str
    title: str
    outcome: Literal["passed", "failed", "skipped"]
    problem: str | None = None
    remedy: str | None = None


def examine(
    mind: str, broker: str | None = None, seconds: float = 10
) -> Generator[CaseResult, None, None]:
    """`mind` is a command, `remote:NAME` or a Python mind. It has `seconds` for each answer."""
    remote = mind.removeprefix("remote:").strip() if mind.startswith("remote:") else None
    if remote is not None and not (remote and broker):
        raise InputError("a remote mind needs its name and its broker: remote:NAME --broker URL.")
    command = None if remote else _command_for(mind)
    with ExitStack() as stack:
        url = broker or stack.enter_context(temporary_broker(False))
        transport = stack.enter_context(connect(url, timeout=_CONNECT_SECONDS))
        sitting = stack.enter_context(ExitStack())

        def summon() -> MindUnderTest:
            """A command starts afresh, on new queues, so that one failure causes no other."""
            sitting.close()
            name = remote or f"check-{secrets.token_hex(4)}"
            process = None
            if command:
                process = MindProcess(command, Path(), settings_for(url, name), log_for("check"))
                sitting.enter_context(process)
            candidate = sitting.enter_context(
                closing(MindUnderTest(transport, name, process, seconds))
            )
            candidate.greet()
            return candidate

        yield from _verdicts(summon)


def _command_for(mind: str) -> list[str]:
    """A Python mind is served as `vbattle mind` would serve it."""
    is_named = mind in BUILT_IN or mind in entry_points(group=ENTRY_POINTS).names
    file = mind.rpartition(".py")[0] + ".py"
    if is_named or _PYTHON_MIND.fullmatch(mind) or Path(file).is_file():
        mind_class(mind, UserCode(Path()))
        return [*VBATTLE, "mind", mind, "--once"]
    return split_command(mind)


def _verdicts(summon: Callable[[], MindUnderTest]) -> Iterator[CaseResult]:
    candidate: MindUnderTest | None = None
    can_go_on = True
    try:
        candidate = summon()
        candidate.call()
        yield CaseResult(*_HELLO, "passed")
    except ConformanceError as flaw:
        can_go_on = False
        remedy = flaw.remedy or _KEEP_RUNNING
        yield CaseResult(*_HELLO, "failed", flaw.problem, remedy)
    for case in CASES:
        if can_go_on and candidate is None:
            with suppress(
                ConformanceError
            ):  # A remote mind may not have survived its last failure.
                candidate = summon()
        if candidate is None or not can_go_on:
            can_go_on = False
            yield CaseResult(case.name, case.title, "skipped")
            continue
        try:
            _play(case, candidate)
            yield CaseResult(case.name, case.title, "passed")
        except ConformanceError as flaw:
            candidate, can_go_on = None, not case.is_basic
            yield CaseResult(
                case.name, case.title, "failed", flaw.problem, flaw.remedy or case.remedy
            )


def _play(case: Case, candidate: MindUnderTest) -> None:
    relay = _CaseTransport(case, candidate)
    try:
        with TournamentRunner(
            load_tournament(case.tournament), strict=True, broker=relay
        ) as running:
            running.play()
    except MindFaultError as fault:
        raise ConformanceError(re.sub(r"^the mind of .*?, (?=in battle)", "", str(fault))) from None
    _refuse_errors(relay.goodbye)
    if case.is_last:
        candidate.dismiss(relay.goodbye)


class _CaseTransport(LocalTopics):
    """Stands in for the engine's broker, so that a case can choose how each turn is put."""

    def __init__(self, case: Case, candidate: MindUnderTest) -> None:
        super().__init__()
        self.goodbye: codec.Data = {}
        self._case, self._candidate = case, candidate
        self.subscribe(self.destinations.requests(SEAT["remote"]), self._pass_on)

    def _pass_on(self, frame: Message) -> None:
        message = codec.decode(frame.body)
        if message["type"] == "goodbye":
            self.goodbye = message
            return
        if message["type"] == "call":
            answer = self._candidate.hello
        else:
            _refuse_errors(message)
            answer = self._case.put(self._candidate, message)
        for body, headers in codec.encode(answer):
            self.send(frame.headers["reply-to"], body, headers)


def _refuse_errors(message: codec.Data) -> None:
    """Some mistakes, such as a bad note, are told to the mind without counting as faults."""
    for error in message.get("errors", ()):
        raise ConformanceError(
            f"in turn {error['turn']}, {error['message']}",
            "Compare the reply with from-mind.schema.json.",
        )
