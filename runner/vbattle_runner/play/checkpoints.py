"""The checkpoints of one shard: making them as it plays, and resuming from the last."""

import logging
import math
from collections.abc import Callable

from vbattle_runner.minds.errors import reported
from vbattle_runner.minds.factory import memory_owner
from vbattle_runner.minds.mind_handle import MindHandle
from vbattle_runner.minds.mind_state import UnsavableError, load_minds, save_minds
from vbattle_runner.play.plan import RunPlan, Shard
from vbattle_runner.play.series_memory import SeriesMemory
from vbattle_runner.tournament.setup_builder import MindRole
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.records.memory import as_json
from vbattle_schemas.records.results import Batch, Checkpoint, Learned, Memories, Saved
from vbattle_world.mind import Mind

log = logging.getLogger(__name__)

_QUICK_SAVE_SECONDS = 0.05
_WARN_UNSAVABLE_SECONDS = 60


class Checkpointer:
    """The progress of a shard, and the state of its minds that a checkpoint must hold.

    Minds are saved at only some checkpoints. So a resumed shard may have to catch up: its minds
    load their last save, and replay the battles from there to the checkpoint.
    """

    def __init__(
        self,
        plan: RunPlan,
        shard: Shard,
        handles: dict[MindRole, MindHandle],
        stateful: dict[MindRole, Mind],
        memory: SeriesMemory,
        clock: Callable[[], float],
    ) -> None:
        self._plan, self._shard, self._handles = plan, shard, handles
        self._stateful, self._memory, self._clock = stateful, memory, clock
        # Saving a remote mind would end its series.
        is_remote = any(role in plan.roles.remote for role in stateful)
        self._save_seconds = math.inf if is_remote else plan.save_seconds
        self._saved_at = clock()
        after = shard.after
        self._must_catch_up = after is not None and bool(stateful or after.has_unsaved_memory)
        self._last_save = after.saved if after and not after.has_unsaved_memory else None
        self._reached = self._starting_point()
        first_faults = after.first_faults if after else {}
        for role, handle in handles.items():
            handle.first_faults.update(first_faults.get(_role_name(role), {}))

    @property
    def next_battle(self) -> int:
        """The number of the first battle that has not been counted."""
        return self._reached.stop

    def catch_up(self, replay_up_to: Callable[[int], None]) -> None:
        """Bring the minds to where they were at the shard's checkpoint, if it has one.

        `replay_up_to` must play and `count` the battles from `next_battle` up to that number.
        """
        after = self._shard.after
        if after is None or not self._must_catch_up:
            return
        if self._last_save:
            load_minds(self._stateful, self._last_save.state)
        replay_up_to(after.stop)
        if self._reached.digest != after.digest and self._plan.tournament.clock is None:
            log.warning(
                f"series {self._shard.series} did not go as it had gone before, so this run's "
                "digest will not be that of an unbroken one. A mind has changed, or saves only "
                "some of its state, or uses randomness other than view.dice"
            )
        self._reached = after.model_copy(update={"saved": None})
        changes = self._memory_changes()
        if self._plan.remotes:  # These are stored already, unless a remote mind was slow to tell.
            self._memory.put_back(changes)
        self._saved_at = self._clock()

    def count(self, batch: Batch) -> None:
        """Add the shard's next batch to its progress."""
        self._reached.stop = batch.first + len(batch.results)
        self._reached.decisions += batch.decisions
        self._reached.digest = (self._reached.digest + batch.digest) % 2**64

    def attach_to(self, batch: Batch) -> None:
        """Put a checkpoint in the batch that was counted last. No battle may be in flight.

        The batch also gets the changes to memory, and if it is the last, what the minds learned.
        """
        is_last = self._reached.stop == self._shard.stop
        if is_last:
            batch.learned = self._learned()
        saved = None if is_last else self._save_if_due()
        memories = self._memory_changes()
        faulty = ((role, each) for role, each in self._handles.items() if each.first_faults)
        first_faults = {_role_name(role): dict(each.first_faults) for role, each in faulty}
        changes = {"saved": saved, "first_faults": first_faults}
        batch.checkpoint = self._reached.model_copy(update=changes)
        batch.memories = memories
        batch.series_memories = self._memory.changed_contents() if is_last else {}

    def _starting_point(self) -> Checkpoint:
        series, first, after = self._shard.series, self._shard.first, self._shard.after
        if after is None:
            return Checkpoint(series=series, first=first, stop=first)
        if not self._must_catch_up:
            return after.model_copy()
        save = self._last_save
        stop, digest = (save.number, save.digest) if save else (0, 0)
        return Checkpoint(series=series, first=after.first, stop=stop, digest=digest)

    def _save_if_due(self) -> Saved | None:
        """The longer a save takes, the longer it is until the next."""
        started = self._clock()
        if not self._stateful or started - self._saved_at < self._save_seconds:
            return None
        try:
            state = save_minds(self._stateful)
        except UnsavableError as error:
            if started - self._saved_at > _WARN_UNSAVABLE_SECONDS:
                log.warning(f"to resume, series {self._shard.series} would be replayed, as {error}")
                self._save_seconds = math.inf
            else:
                self._save_seconds = _WARN_UNSAVABLE_SECONDS
            return None
        self._saved_at = self._clock()
        cost = (self._saved_at - started) / _QUICK_SAVE_SECONDS
        self._save_seconds = self._plan.save_seconds * max(1, cost)
        return Saved(number=self._reached.stop, digest=self._reached.digest, state=state)

    def _learned(self) -> list[Learned]:
        learned = []
        for role in self._plan.roles.stateful:
            handle = self._handles[role]
            with reported(f"the mind of {role.faction} cannot be saved"):
                parameters = handle.mind.save()
                # What a compiled mind saves is plain already, and may be large.
                parameters = parameters if handle.has_policy else as_json(parameters)
            if parameters is not None:
                saved = Learned.model_construct(
                    faction=role.faction, path=role.path, parameters=parameters
                )
                learned.append(saved)
        return learned

    def _memory_changes(self) -> Memories:
        """Series may run side by side, so later runs start from only the last one's memories."""
        minds = {role: handle.mind for role, handle in self._handles.items()}
        changes = self._memory.changes(minds)
        saved = set(map(memory_owner, self._stateful))
        for role in minds:
            if memory_owner(role) not in self._memory.changed or memory_owner(role) in saved:
                continue
            if self._shard.is_split:
                raise VBattleError(
                    f"the mind of {role.faction} is `stateless`, so its battles are shared among "
                    "jobs, but it writes to its memory. Set `stateless` to False, or use one job"
                )
            self._reached.has_unsaved_memory = True
        return changes if self._shard.series == self._plan.tournament.series - 1 else {}


def _role_name(role: MindRole) -> str:
    return f"{role.faction}.{role.path}"
