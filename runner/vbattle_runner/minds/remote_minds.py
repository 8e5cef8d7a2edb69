"""A run's remote minds: starting their programs, waiting for them and saying goodbye."""

import logging
import multiprocessing
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from vbattle_broker.protocol.engine_side.channel import AbsentMindError, Channel
from vbattle_broker.protocol.engine_side.channel_loop import ChannelLoop
from vbattle_broker.protocol.engine_side.name_claims import NameClaims
from vbattle_broker.protocol.engine_side.remote import remote_mind
from vbattle_broker.transport import Transport
from vbattle_launch.mind_process import MindProgram, log_for, program_for
from vbattle_runner.broker_access import BrokerAccess
from vbattle_runner.minds.factory import memory_owner, with_load
from vbattle_runner.tournament.loader import LoadedTournament
from vbattle_runner.tournament.setup_builder import MindRole, refuse
from vbattle_schemas.closing import Closing
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.garbage_collection import relaxed_gc
from vbattle_world.mind import Mind

log = logging.getLogger(__name__)

_RESTARTS = 3
_FIRST_REMINDER_SECONDS, _REMINDER_SECONDS = 2, 30


@dataclass
class _Peer:
    """The mind at the far end of one channel, and its process if the run started it."""

    channel: Channel
    roles: list[MindRole] = field(default_factory=list)
    process: MindProgram | None = None
    restarts: int = 0
    hint: str = ""


def claim_names(
    transport: Transport, roles: Iterable[MindRole], run: str, sitting: int
) -> NameClaims | None:
    """Claims, yet to be taken, on the roles' remote names. None if no other run could have them."""
    names = [role.spec.remote for role in roles if role.spec.remote]
    return NameClaims(transport, names, run, sitting) if names and transport.is_shared else None


class RemoteMinds(Closing):
    """The remote minds of one run, from their first call to their goodbye.

    Roles with one remote name share a mind, as do those of one faction with one command.
    """

    def __init__(
        self,
        loaded: LoadedTournament,
        roles: Iterable[MindRole],
        key: str,
        broker: BrokerAccess,
        *,
        is_contest: bool = False,
    ) -> None:
        """`key` names the run to the minds, which ignore turns that they have seen under it."""
        super().__init__()
        self._loaded, self._roles, self._key, self._broker = loaded, list(roles), key, broker
        self._peers: dict[str | tuple[str, ...], _Peer] = {}
        self._loaded_roles = {role: with_load(loaded, role) for role in self._roles}
        self._remind_at: float | None = None
        self._claims: NameClaims | None = None
        self._last_series = -1
        self.standings: Callable[[], list[dict[str, Any]]] | None = None
        """Gives the goodbye's standings. With None there is no goodbye, and the minds stay."""
        self.loop = ChannelLoop(broker.transport, key, loaded.tournament, is_contest=is_contest)
        self.loop.on_poll = self._poll
        # The programs are stopped only once they have been told goodbye.
        self._programs = self.resources.enter_context(ExitStack())
        self.resources.callback(self._say_goodbye)

    def claim_names(self, run: str, sitting: int) -> None:
        """Refuse a remote name that another run has, and keep these until this is closed."""
        self._claims = claim_names(self._broker.transport, self._roles, run, sitting)
        if self._claims:
            self._programs.callback(self._claims.close)
            self._claims.take(self.loop.pause)

    def seat(self) -> None:
        """Start the minds that are programs, and wait for every mind to say hello."""
        self._programs.enter_context(relaxed_gc())  # A turn is thousands of short-lived objects.
        for role in self._roles:
            spec = role.spec
            key = spec.remote or (role.faction, str(spec.command or spec.image), memory_owner(role))
            if key not in self._peers:
                self._peers[key] = self._expect(spec.remote) if spec.remote else self._start(role)
            self._peers[key].roles.append(role)
        self._remind_at = time.monotonic() + _FIRST_REMINDER_SECONDS
        self.loop.wait_for_replies()
        self._remind_at = None

    def stateless(self) -> set[MindRole]:
        """The roles whose minds have said that no battle affects a later one."""
        return {
            role
            for peer in self._peers.values()
            for role in peer.roles
            if peer.channel.hello and peer.channel.hello.stateless
        }

    def allow_forfeits(self) -> None:
        """From now on an absent mind forfeits its battles, and does not stop the run."""
        for peer in self._peers.values():
            peer.channel.forfeits = True

    def are_missing_turns(self) -> bool:
        """Whether a mind has missed its last turn, and so may be about to stop the run."""
        return any(peer.channel.is_missing_turns for peer in self._peers.values())

    def may_have_forgotten(self) -> bool:
        """Whether a mind that is not stateless has restarted during this series."""
        return any(peer.channel.may_have_forgotten for peer in self._peers.values())

    def replace_role(self, role: MindRole, parameters: Any) -> None:
        """From the next series on, a role has this one's options, and these parameters to load."""
        self._loaded_roles[role] = role, parameters

    def open_series(
        self, number: int, battles: int, memories: dict[str, dict[str, Any]]
    ) -> dict[MindRole, Mind]:
        """Tell every mind to start afresh, and return the proxy for each role.

        A mind starts afresh only at a new series number, so a used number is increased.
        """
        number = self._last_series = max(number, self._last_series + 1)
        for peer in self._peers.values():
            series = {
                "tournament": self._loaded.tournament.name,
                "number": number,
                "battles": battles,
                "roles": [self._describe(role) for role in peer.roles],
            }
            peer.channel.open_series(series, memories[memory_owner(peer.roles[0])])
        self.loop.wait_for_replies()
        return {
            role: remote_mind(self.loop, peer.channel, index)
            for peer in self._peers.values()
            for index, role in enumerate(peer.roles)
        }

    def _say_goodbye(self) -> None:
        self.loop.close(self.standings() if self.standings else None)

    def _describe(self, role: MindRole) -> dict[str, Any]:
        role, parameters = self._loaded_roles[role]
        described: dict[str, Any] = {"faction": role.faction, "path": role.path}
        if role.spec.options:
            described["options"] = role.spec.options
        if parameters is not None:
            described["parameters"] = parameters
        return described

    def _expect(self, name: str) -> _Peer:
        return _Peer(self.loop.add(name), hint=self._broker.hint_for(name))

    def _start(self, role: MindRole) -> _Peer:
        name = role.faction if role.path == "mind" else f"{role.faction}-{role.path}"
        address = f"{self._key}-{len(self._peers)}"  # Runs may share a broker.
        settings = self._broker.settings_for(address)
        channel = self.loop.add(name, address)
        worker = multiprocessing.current_process().name  # Each worker has a log of its own.
        log_file = log_for(f"{name}-{worker}" if worker.startswith("worker-") else name)
        try:
            process = program_for(role.spec, self._loaded.folder, settings, log_file)
            self._programs.enter_context(process)
        except InputError as error:
            refuse(self._loaded, (*role.loc, "image" if role.spec.image else "command"), str(error))
        return _Peer(channel, process=process, hint=f"its output is in {process.log}")

    def _poll(self) -> None:
        if self._claims:
            self._claims.check()
        for peer in self._peers.values():
            if peer.process and (exit_report := peer.process.exit_report()):
                self._on_exit(peer, peer.process, exit_report)
        if self._remind_at is not None and time.monotonic() >= self._remind_at:
            self._remind_at += _REMINDER_SECONDS
            for peer in self._peers.values():
                if not peer.channel.is_present:
                    log.info("waiting for the mind %s (%s)", peer.channel.name, peer.hint)

    def _on_exit(self, peer: _Peer, process: MindProgram, exit_report: str) -> None:
        spec = peer.roles[0].spec
        kind = "container" if spec.image else "command"
        report = f"the {kind} of {peer.channel.name}, `{spec.label}`, {exit_report}"
        if self._remind_at is not None:
            raise VBattleError(report)
        if peer.restarts < _RESTARTS:
            log.warning("%s\nIt is being started again.", report)
            peer.restarts += 1
            process.start()
        elif not peer.channel.forfeits:
            raise AbsentMindError(report)
        else:
            log.warning("%s\nIt forfeits the rest of its battles.", report)
            process.stop()
            peer.channel.give_up()
