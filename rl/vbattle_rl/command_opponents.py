"""The opponents of an environment that are programs, and play over the mind protocol."""

import gc
import os
import secrets
import threading
import weakref
from contextlib import ExitStack
from typing import Any

from vbattle_engine.battle import Battle
from vbattle_rl.config import EnvConfig
from vbattle_runner.broker_access import BrokerAccess
from vbattle_runner.minds.factory import make_handle, memory_owner
from vbattle_runner.minds.mind_handle import MindHandle
from vbattle_runner.minds.remote_minds import RemoteMinds
from vbattle_runner.tournament.loader import LoadedTournament
from vbattle_runner.tournament.setup_builder import MindRole, refuse
from vbattle_schemas.errors import VBattleError

_NOT_STATELESS = (
    'a command can play in an environment only if it is stateless, with "stateless": true in '
    "its hello."
)


class CommandOpponents:
    """The running programs of an environment's `command` minds, until it is closed or collected.

    A run of the protocol has one map, so each of the environment's maps has programs of its own.
    """

    def __init__(self, config: EnvConfig) -> None:
        """Start the programs. Raises InputError if one cannot be run, or is not stateless."""
        self._config = config
        self._handles: list[dict[MindRole, MindHandle]] = []
        with ExitStack() as stack:
            broker = stack.enter_context(BrokerAccess(None))
            self._remotes = [self._start(loaded, broker, stack) for loaded in config.on_maps]
            self._resources = stack.pop_all()
        owner = os.getpid(), threading.get_ident()
        self._finalizer = weakref.finalize(self, _close_abandoned, self._resources, *owner)

    def open_series(
        self, seed: int, memories: dict[str, dict[str, Any]]
    ) -> list[dict[MindRole, MindHandle]]:
        """Have the minds start afresh. Returns the handle of each role, for each map."""
        if not self._finalizer.alive:
            raise VBattleError("this environment is closed, and its opponents have been stopped")
        loaded = self._config.loaded
        self._handles = []
        for remotes in self._remotes:
            handles = {}
            for role, proxy in remotes.open_series(0, loaded.tournament.battles, memories).items():
                memory = memories[memory_owner(role)]
                handles[role] = make_handle(
                    loaded, role, memory, proxy, seed=seed, series=0, strict=True
                )
            self._handles.append(handles)
        return self._handles

    def abandon(self, battle: Battle, map_number: int) -> None:
        """Halt an unfinished battle and end its bouts, which the minds would otherwise keep."""
        battle.halt()
        for role, handle in self._handles[map_number].items():
            for bout in battle.bouts:
                if (bout.faction, bout.path) == (role.faction, role.path):
                    handle.mind.end(bout)

    def check(self) -> None:
        """Raise MindFaultError if a mind has reported an error outside a decision."""
        for handles in self._handles:
            for handle in handles.values():
                handle.take_faults()

    def close(self) -> None:
        """Say goodbye, and stop the programs."""
        self._finalizer.detach()
        self._resources.close()

    def _start(
        self, loaded: LoadedTournament, broker: BrokerAccess, stack: ExitStack
    ) -> RemoteMinds:
        roles, key = self._config.roles.remote, f"env-{secrets.token_hex(4)}"
        remotes = stack.enter_context(RemoteMinds(loaded, roles, key, broker))
        remotes.standings = list
        thresholds = gc.get_threshold()
        remotes.seat()
        gc.set_threshold(*thresholds)  # Seating relaxes them, but this process is the trainer's.
        for role in roles:
            if role not in remotes.stateless():
                refuse(loaded, role.loc, _NOT_STATELESS)
        return remotes


def _close_abandoned(resources: ExitStack, process: int, thread: int) -> None:
    """The collector may run in a forked child, or on a thread that closing has to wait for."""
    if os.getpid() != process:
        return
    if threading.current_thread() is threading.main_thread() or threading.get_ident() == thread:
        resources.close()
    else:
        threading.Thread(target=resources.close).start()
