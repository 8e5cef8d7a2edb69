"""The batch of battles behind every environment, with its opponents, replays and user functions."""

import math
import secrets
from collections import ChainMap, defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vbattle_minds.tactics.captain import Captain
from vbattle_rl.config import EnvConfig, PlaceholderMind, ScenarioSource
from vbattle_rl.group_builder import GroupBuilder
from vbattle_rl.observations.buffer import ObservationBuffer
from vbattle_rl.observations.layout import Layout
from vbattle_rl.step_result import StepResult
from vbattle_rl.stepper import Stepper
from vbattle_rl.user_functions import UserRewards, own_observations, views_of
from vbattle_runner.minds.factory import make_handle, memory_owner
from vbattle_runner.minds.mind_handle import MindHandle
from vbattle_runner.play.lane import Lane
from vbattle_runner.play.lane_builder import replay_of
from vbattle_runner.play.schedule import Schedule
from vbattle_runner.tournament.overrides import Overrides
from vbattle_runner.tournament.setup_builder import MindRole
from vbattle_runner.tournament.validation import given_for
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_world.mind import Mind
from vbattle_world.seeds import derive_seed
from vbattle_world.views.view import View

if TYPE_CHECKING:
    from vbattle_rl.command_opponents import CommandOpponents

_MOST_THREADS = 1024

Observe = Callable[[View, NDArray[np.float32]], ArrayLike]


class EnvOptions(TypedDict, total=False):
    """The options of every kind of environment. See docs/guides/reinforcement-learning.md."""

    control: str | Sequence[str] | None
    minds: Mapping[str, Mind | type[Mind]] | None
    set: Overrides
    maps: str | Sequence[Any] | None
    layout: Layout | Mapping[str, Any] | None
    observe: Observe | None
    reward: Callable[[View], float] | None
    observe_busy: bool
    flat: bool
    record: str | Path | None
    record_every: int
    render_mode: str | None


class BattleBatch:
    """A number of battles that are stepped together.

    Its arrays are indexed by battle, and then by agent. Each step overwrites them. Bad options
    raise InputError. If it `is_packed`, only `PackedRows` can read its observations.
    """

    def __init__(
        self,
        source: ScenarioSource,
        count: int,
        threads: int = 1,
        is_packed: bool = False,
        *,
        control: str | Sequence[str] | None = None,
        minds: Mapping[str, Mind | type[Mind]] | None = None,
        set: Overrides = (),
        maps: str | Sequence[Any] | None = None,
        layout: Layout | Mapping[str, Any] | None = None,
        observe: Observe | None = None,
        reward: Callable[[View], float] | None = None,
        observe_busy: bool = True,
        flat: bool = False,
        record: str | Path | None = None,
        record_every: int = 1,
        render_mode: str | None = None,
    ) -> None:
        if count < 1 or record_every < 1:
            raise InputError("the number of battles, and record_every, must be at least 1")
        if type(threads) is not int or not 1 <= threads <= _MOST_THREADS:
            raise InputError(
                f"threads is a whole number from 1 to {_MOST_THREADS:,}, not {threads!r}"
            )
        if render_mode not in (None, "ansi", "rgb_array"):
            raise InputError(f"render_mode is ansi or rgb_array, not {render_mode!r}")
        self.config = EnvConfig(source, set, control, dict(minds or {}), maps)
        self.layout = self.config.layout.changed(layout)
        self.agents = self.config.agents
        self.render_mode, self.is_flat = render_mode, flat
        self.shape = (count, len(self.agents))
        warriors = [*self.agents, *(f"other{n}" for n in range(self.config.most_uncontrolled))]
        self.state_features = self.layout.state_features(warriors, self.config.most_cells)
        self.state_size, self._state_blocks = len(self.state_features), len(warriors)
        self._buffer = ObservationBuffer(self.layout, count * len(self.agents))
        self.result = StepResult(*self.shape)
        self.masks = self._buffer.masks.reshape(*self.shape, -1)
        self.observations = self._buffer.observations.reshape(*self.shape, -1)
        self.observes_busy, self._is_packed = observe_busy, is_packed
        self._builders = [
            GroupBuilder(self.config, self.layout) for _ in range(min(threads, count))
        ]
        self._executor = ThreadPoolExecutor(threads - 1, "vbattle-env") if threads > 1 else None
        self.is_built_in = observe is None
        self._observe = self._rewards = self._folder = None
        self._stepper: Stepper | None = None
        self._record_every = 0
        folder = None if record is None else _folder(record)
        self._commands: CommandOpponents | None = None
        if self.config.roles.remote:
            from vbattle_rl import command_opponents  # Slow to import, and seldom needed.

            self._commands = command_opponents.CommandOpponents(self.config)
        if observe is not None:
            self.observations = np.zeros((*self.shape, self._size_of(observe)), np.float32)
        self._observe = observe
        if reward is not None:
            self._rewards = UserRewards(reward, self.result, observe_busy)
        if folder is not None:
            self._folder, self._record_every = folder, record_every

    @property
    def stepper(self) -> Stepper:
        if self._stepper is None:
            raise VBattleError("call reset() first")
        return self._stepper

    @property
    def is_recording(self) -> bool:
        return self._folder is not None

    def reset(self, seed: int | None = None, chosen: NDArray[np.bool_] | None = None) -> None:
        """Start new battles, everywhere or where `chosen` is set. A seed also remakes the minds."""
        if chosen is not None and (seed is not None or self._stepper is None):
            raise InputError("all the battles are seeded together, so reset them all")
        if seed is not None or self._stepper is None:
            self._seed(secrets.randbits(53) if seed is None else int(seed))
        elif self._commands:
            self._abandon_battles(self._commands, chosen)
        chosen = np.ones(self.shape[0], bool) if chosen is None else chosen
        self._play(self.stepper.restart, chosen)
        if self._rewards is not None:
            self._rewards.restart(chosen)
        self._apply_functions(chosen)

    def step(self, actions: ArrayLike) -> None:
        """Take an action for each agent. Raises InputError, and changes nothing, for a bad one."""
        self.step_unchecked(as_actions(actions, self.shape))

    def step_unchecked(self, actions: NDArray[np.longlong]) -> None:
        """`step`, for a contiguous array that is known to have the right type and size."""
        if self._commands is None:
            self.stepper.step(actions)
        else:
            self._play(self.stepper.step, actions)
        if self._observe is not None or self._rewards is not None:
            self._apply_functions(np.ones(self.shape[0], bool))

    def sample(self) -> NDArray[np.int64]:
        """A legal action for every agent, drawn evenly."""
        actions = np.empty(self.shape, np.longlong)
        self.stepper.sample(actions)
        return actions

    def state(self) -> NDArray[np.float32]:
        """The true state of each battle."""
        states = np.zeros((self.shape[0], self.state_size), np.float32)
        self.stepper.write_states(states, self._state_blocks)
        return states

    def info(self) -> dict[str, NDArray[Any]]:
        """The arrays of Gymnasium's `info`, not copied."""
        result = self.result
        info = {
            "active": result.active,
            "alive": result.alive,
            "rewards": result.rewards,
            "elapsed": result.elapsed,
            "refused": result.refused,
            "ticks": result.ticks,
            "outcome": result.outcome,
        }
        return info | {"step_rewards": result.step_rewards} if self.observes_busy else info

    def own_observations(
        self, rows: NDArray[np.intp], usual: NDArray[np.float32]
    ) -> NDArray[np.float32]:
        """What the user's `observe`, if there is one, makes of these rows' usual observations."""
        if self._observe is None:
            return usual
        views = views_of(self.stepper, self.result, rows)
        return own_observations(self._observe, views, usual, self.observations.shape[2])

    def render(self, index: int) -> str | NDArray[np.uint8] | None:
        """One battle as text or as a picture, or None if there is no `render_mode`."""
        from vbattle_rl.render import as_picture, as_text

        if self.render_mode is None:
            return None
        battle = self.stepper.lane(index).battle
        return as_text(battle) if self.render_mode == "ansi" else as_picture(battle)

    def close(self) -> None:
        """Stop any opponents that are programs. A batch that had some can then play no more."""
        if self._commands:
            self._stepper = None
            self._commands.close()

    def _play(self, method: Callable[[NDArray[Any]], None], argument: NDArray[Any]) -> None:
        """Call the stepper. An error may leave programs in mid-turn, so they must start afresh."""
        try:
            method(argument)
            if self._commands:
                self._commands.check()
        except BaseException as error:
            if self._commands and not isinstance(error, InputError):
                self._stepper = None
            raise

    def _abandon_battles(
        self, commands: "CommandOpponents", chosen: NDArray[np.bool_] | None
    ) -> None:
        map_numbers = ChainMap(*(builder.map_numbers for builder in self._builders))
        for index in range(self.shape[0]) if chosen is None else np.flatnonzero(chosen).tolist():
            battle = self.stepper.lane(index).battle
            if not battle.over:
                commands.abandon(battle, map_numbers[battle])

    def _seed(self, seed: int) -> None:
        config = self.config
        self.seed = seed
        memories: dict[str, dict[str, Any]] = defaultdict(dict)
        local = {
            role: self._handle(role, memories[memory_owner(role)])
            for role in config.roles.all
            if role not in config.roles.remote
        }
        handles, by_map = [*local.values()], [local] * len(config.on_maps)
        if self._commands:
            self._stepper = None  # Its bouts are about to be forgotten.
            remote = self._commands.open_series(seed, memories)
            handles += [handle for each in remote for handle in each.values()]
            by_map = [local | each for each in remote]
        schedule = Schedule(config.tournament, seed, 0, 0)
        builds = [builder.lane_factory(by_map) for builder in self._builders]
        stepper = Stepper(self._buffer, self.result, schedule, handles, builds)
        controlled = map(list(config.tournament.factions).index, config.factions)
        # Not a method: a cycle would keep the programs running once the batch has been dropped.
        record = partial(_record, config, schedule, seed, self._folder)
        stepper.set_episodes(controlled, record, self._record_every)
        stepper.set_maps(len(config.on_maps), config.draws_maps)
        is_parallel = all(map(_plays_in_parallel, handles))
        stepper.set_work(self._executor, is_parallel, derive_seed("sample", seed))
        stepper.set_output(self.observes_busy, self._is_packed)
        self._stepper = stepper

    def _handle(self, role: MindRole, memory: dict[str, Any]) -> MindHandle:
        loaded, choice = self.config.loaded, given_for(role, self.config.given)
        return make_handle(loaded, role, memory, choice, seed=self.seed, series=0, strict=True)

    def _size_of(self, observe: Observe) -> int:
        """The size of a user's observations, found by trying the function on a temporary battle."""
        self.reset(0)
        rows = np.flatnonzero(self.result.shown)[:1]
        [view] = views_of(self.stepper, self.result, rows)
        usual = self._buffer.observations[0 if self._is_packed else rows[0]].copy()
        self._stepper = None
        return np.size(observe(view, usual))

    def _apply_functions(self, chosen: NDArray[np.bool_]) -> None:
        if self._rewards is not None:
            for index in np.flatnonzero(chosen).tolist():
                self._rewards.pay(index, self.stepper.lane(index))
        if self._observe is not None and not self._is_packed:
            shown = self.result.shown & chosen[:, None]
            rows = np.flatnonzero(shown)
            own = self.own_observations(rows, self._buffer.observations[rows])
            self.observations[chosen] = 0
            self.observations[shown] = own


def as_actions(actions: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.longlong]:
    """Actions as a contiguous array. Raises InputError unless they would fill this shape."""
    try:
        given = np.asarray(actions)
    except ValueError:  # Its rows differ in length.
        given = np.asarray(actions, object)
    if given.dtype.kind not in "iu" or given.size != math.prod(shape):
        raise InputError(
            f"actions should be whole numbers of shape {shape}, "
            f"not {given.dtype} of shape {given.shape}"
        )
    return np.ascontiguousarray(given, np.longlong)


def _record(
    config: EnvConfig, schedule: Schedule, seed: int, folder: Path | None, lane: Lane
) -> None:
    from vbattle_recorder.replay_files import write_replay

    minds = [config.mind_name(side.faction) for side in lane.battle.setup.sides]
    replay = replay_of(lane, schedule, config.tournament.name, seed, 0, minds)
    assert folder is not None
    write_replay(replay, folder / f"{seed}-{lane.number}.vbr")


def _plays_in_parallel(handle: MindHandle) -> bool:
    """Whether a mind's battles are the same in any order, and on any thread."""
    is_ours = handle.has_policy or type(handle.mind) in (PlaceholderMind, Captain)
    return is_ours and bool(handle.mind.stateless)


def _folder(path: str | Path) -> Path:
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"record: cannot make the folder {path}: {error.strerror}") from error
    return Path(path).absolute()
