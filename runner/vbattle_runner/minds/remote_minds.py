"""Seats the minds of a run that play through a broker."""

import gc
import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

from vbattle_broker.protocol.engine_side.channel import AbsentMindError, Channel
from vbattle_broker.protocol.engine_side.channel_loop import ChannelLoop
from vbattle_broker.protocol.engine_side.name_claims import NameClaims
from vbattle_broker.protocol.engine_side.remote import remote_mind
from vbattle_broker.transport import Transport
from vbattle_launch.mind_process import MindProgram, log_for, program_for, settings_for
from vbattle_runner.minds.factory import memory_owner, with_load
from vbattle_runner.tournament.loader import LoadedTournament
from vbattle_runner.tournament.setup_builder import MindRole, refuse
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_world.mind import Mind

log = logging.getLogger(__name__)

_RESTARTS = 3
_YOUNG_OBJECTS = 100_000
_FIRST_REMINDER_SECONDS, _REMINDER_SECONDS = 2, 30


@contextmanager
def relaxed_gc() -> Iterator[None]:
    """A turn is thousands of short-lived objects, which the collector would scan in vain."""
    young, *older = gc.get_threshold()
    gc.set_threshold(young and max(young, _YOUNG_OBJECTS), *older)
    try:
        yield
    finally:
        gc.set_threshold(young, *older)


@dataclass
class _Peer:
    """Whoever is at the far end of one channel."""

    channel: Channel
    roles: list[MindRole] = field(default_factory=list)
    process: MindProgram | None = None
    restarts: int = 0
    hint: str = ""


class RemoteMinds(ExitStack):
    """Roles with one remote name share a mind, as do those of one faction with one command."""

    def __init__(
        self,
        loaded: LoadedTournament,
        roles: Iterable[MindRole],
        run: str,
        loop: ChannelLoop,
    ) -> None:
        super().__init__()
        self._loaded, self._roles, self._run = loaded, list(roles), run
        self._loop = loop
        self._guests: dict[str | tuple[str, ...], _Peer] = {}
        self._parts = {role: with_load(loaded, role) for role in self._roles}
        self._remind_at: float | None = None
        self._claims: NameClaims | None = None
        loop.on_poll = self._poll

    def claim_names(self, transport: Transport, run: str, sitting: int) -> None:
        """Refuse a remote name that another run has, and keep these until this context exits."""
        names = [role.spec.remote for role in self._roles if role.spec.remote]
        if names and transport.is_shared:
            self._claims = NameClaims(transport, names, run, sitting)
            self.callback(self._claims.close)
            self._claims.take(self._loop.pause)

    def gather(self, broker: str | None = None) -> None:
        """Start the programs, which need the broker's URL, and wait for every mind to answer."""
        self.enter_context(relaxed_gc())
        for role in self._roles:
            spec = role.spec
            key = spec.remote or (role.faction, str(spec.command or spec.image), memory_owner(role))
            if key not in self._guests:
                self._guests[key] = (
                    self._invite(spec.remote, broker) if spec.remote else self._start(role, broker)
                )
            self._guests[key].roles.append(role)
        self._remind_at = time.monotonic() + _FIRST_REMINDER_SECONDS
        self._loop.wait_for_replies()
        self._remind_at = None

    def stateless(self) -> set[MindRole]:
        """The roles whose minds have said that no battle affects a later one."""
        return {
            role
            for guest in self._guests.values()
            for role in guest.roles
            if guest.channel.hello and guest.channel.hello.stateless
        }

    def allow_forfeits(self) -> None:
        for guest in self._guests.values():
            guest.channel.forfeits = True

    def are_missing_turns(self) -> bool:
        return any(guest.channel.is_missing_turns for guest in self._guests.values())

    def may_have_forgotten(self) -> bool:
        return any(guest.channel.may_have_forgotten for guest in self._guests.values())

    def recast(self, role: MindRole, parameters: Any) -> None:
        """From the next series on, a role has this one's options, and these parameters to load."""
        self._parts[role] = role, parameters

    def open_series(
        self, number: int, battles: int, memories: dict[str, dict[str, Any]]
    ) -> dict[MindRole, Mind]:
        """Tell every mind to start afresh, and return what stands for each role."""
        for guest in self._guests.values():
            series = {
                "tournament": self._loaded.tournament.name,
                "number": number,
                "battles": battles,
                "roles": [self._describe(role) for role in guest.roles],
            }
            guest.channel.open_series(series, memories[memory_owner(guest.roles[0])])
        self._loop.wait_for_replies()
        return {
            role: remote_mind(self._loop, guest.channel, index)
            for guest in self._guests.values()
            for index, role in enumerate(guest.roles)
        }

    def _describe(self, role: MindRole) -> dict[str, Any]:
        role, parameters = self._parts[role]
        described: dict[str, Any] = {"faction": role.faction, "path": role.path}
        if role.spec.options:
            described["options"] = role.spec.options
        if parameters is not None:
            described["parameters"] = parameters
        return described

    def _invite(self, name: str, broker: str | None) -> _Peer:
        if broker is None:
            return _Peer(self._loop.add(name))
        settings = settings_for(broker, name)
        hint = " ".join(f"{key}={settings[key]}" for key in ("VBATTLE_REQUESTS", "VBATTLE_REPLIES"))
        return _Peer(self._loop.add(name), hint=hint)

    def _start(self, role: MindRole, broker: str | None) -> _Peer:
        assert broker is not None
        name = role.faction if role.path == "mind" else f"{role.faction}-{role.path}"
        address = f"{self._run}-{len(self._guests)}"  # Runs may share a broker.
        channel = self._loop.add(name, address)
        settings = settings_for(broker, address)
        try:
            process = program_for(role.spec, self._loaded.folder, settings, log_for(name))
            self.enter_context(process)
        except InputError as error:
            refuse(self._loaded, (*role.loc, "image" if role.spec.image else "command"), str(error))
        return _Peer(channel, process=process, hint=f"its output is in {process.log}")

    def _poll(self) -> None:
        if self._claims:
            self._claims.check()
        for guest in self._guests.values():
            if guest.process and (exit_report := guest.process.exit_report()):
                self._mourn(guest, guest.process, exit_report)
        if self._remind_at is not None and time.monotonic() >= self._remind_at:
            self._remind_at += _REMINDER_SECONDS
            for guest in self._guests.values():
                if not guest.channel.present:
                    log.info("waiting for the mind %s (%s)", guest.channel.name, guest.hint)

    def _mourn(self, guest: _Peer, process: MindProgram, exit_report: str) -> None:
        spec = guest.roles[0].spec
        kind = "container" if spec.image else "command"
        news = f"the {kind} of {guest.channel.name}, `{spec.label}`, {exit_report}"
        if self._remind_at is not None:
            raise VBattleError(news)
        if guest.restarts < _RESTARTS:
            log.warning("%s\nIt is being started again.", news)
            guest.restarts += 1
            process.start()
        elif not guest.channel.forfeits:
            raise AbsentMindError(news)
        else:
            log.warning("%s\nIt forfeits the rest of its battles.", news)
            process.stop()
            guest.channel.give_up()
