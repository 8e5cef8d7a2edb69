"""Plays one share of a run, and hands out its results in batches."""

from collections.abc import Callable
from functools import lru_cache
from time import monotonic
from typing import Any

from vbattle_arena.casting import Role, cast
from vbattle_arena.driver import Driver
from vbattle_arena.lane import Lane
from vbattle_arena.minds import make_mind, memory_owner
from vbattle_arena.plan import Plan, Share
from vbattle_arena.player import Player, describe_error
from vbattle_arena.rehearsal import chosen_for
from vbattle_arena.schedule import Fortune, Lineup, Schedule
from vbattle_engine.battle import Battle
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.events import RULES_VERSION
from vbattle_schemas.memory import MemoryWatch, as_json
from vbattle_schemas.records import Batch, Learned, Replay
from vbattle_world.dice import derive_seed
from vbattle_world.mind import Mind

_SLICE_SECONDS = 0.02
_BATCH_SECONDS = 0.25
_BATCH_EVENTS = 200_000


class Series:
    """Fresh minds, and the battles that they fight."""

    def __init__(self, plan: Plan, share: Share, emit: Callable[[Batch], None]) -> None:
        self._plan = plan
        self.share = share
        self.number = share.series
        self._emit = emit
        self._factions = list(plan.tournament.factions)
        self._watches = {owner: MemoryWatch(memory) for owner, memory in plan.memories.items()}
        self._memories: dict[str, dict[str, Any]] = as_json(plan.memories)
        remote: dict[Role, Mind] = {}
        if plan.remotes:
            remote = plan.remotes.open_series(share.series, plan.tournament.battles, self._memories)
        self._players = {
            role: self._player(role, remote.get(role)) for role in plan.rehearsal.roles
        }
        self._cast = lru_cache(1024)(lambda lineup: cast(plan.loaded, lineup))
        self._replays: list[Replay] = []
        self._schedule = Schedule(plan.tournament, plan.seed, share.series, plan.replays)
        self.driver = Driver(
            plan.tournament,
            self._schedule,
            Fortune(plan.seed, share.series),
            list(self._players.values()),
            self._build,
            self._keep,
            share.first,
        )

    def play(self) -> None:
        try:
            self._play()
        except (KeyboardInterrupt, VBattleError):
            self._flush(last=False)  # What was fought is not lost.
            raise
        else:
            self._flush(last=True)
        finally:
            for player in self._players.values():
                if player.wave is not None:
                    player.wave.close()

    def _play(self) -> None:
        """Plays in slices, whose length has no effect on the battles."""
        share, stretch = self.share, self._plan.stretch
        step = stretch if stretch > 1 else share.stop - share.first
        work = 1
        flushed = monotonic()
        for first in range(share.first, share.stop, step):
            stop = min(first + step, share.stop)
            while True:
                started = monotonic()
                done = self.driver.play(stop, work)
                now = monotonic()
                work = 2 * work if now - started < _SLICE_SECONDS else max(work // 2, 1)
                work = min(work, 1 << 20)
                if done and stop == share.stop:
                    return
                events = sum(len(replay.events) for replay in self._replays)
                if now - flushed > _BATCH_SECONDS or events > _BATCH_EVENTS:
                    self._flush(last=False)
                    flushed = monotonic()
                if done:
                    break

    def _flush(self, last: bool) -> None:
        first, results = self.driver.take_results()
        if not len(results):
            return
        stop = first + len(results)
        batch = Batch(
            run=self._plan.run,
            series=self.share.series,
            first=first,
            results=results,
            lineups=[self._names(lineup) for lineup in self.driver.lineups],
            replays=sorted((r for r in self._replays if r.number < stop), key=lambda r: r.number),
        )
        self._replays = [replay for replay in self._replays if replay.number >= stop]
        for player in self._players.values():
            batch.faults += player.faults.values()
            player.faults.clear()
        try:
            if last:
                batch.learned = self._learned()
            # Series may run side by side, so only the last one's memory is kept.
            if self.share.series == self._plan.tournament.series - 1:
                batch.memories = self._memory_changes()
        finally:
            self._emit(batch)

    def _player(self, role: Role, remote: Mind | None) -> Player:
        plan = self._plan
        memory = self._memories[memory_owner(role)]
        choice = remote or chosen_for(role, plan.given, plan.stand_ins)
        if isinstance(choice, Mind):
            mind = choice
            mind.memory = memory
        else:
            mind = make_mind(plan.loaded, role, memory, choice)
        seed = derive_seed("mind", plan.seed, self.share.series, role.faction, role.path)
        return Player(mind, role.faction, seed, self.share.series, plan.strict)

    def _build(self, lineup: Lineup) -> Lane:
        casting = self._cast(lineup)
        battle = Battle(casting.setup)
        roles = [casting.roles[bout.cause.side, bout.path] for bout in battle.bouts]
        return Lane(battle, [self._players[role] for role in roles], lineup)

    def _keep(self, lane: Lane) -> None:
        factions = self._plan.tournament.factions
        replay = Replay(
            run=self._plan.run,
            series=self.share.series,
            number=lane.number,
            dice=self._schedule.dice_number(lane.number),
            rules_version=RULES_VERSION,
            setup=lane.battle.setup,
            events=lane.battle.log.events(),
            notes=lane.notes(),
            minds=[factions[name].mind.label for name in self._names(lane.lineup)],
            seed=self._plan.seed,
        )
        self._replays.append(replay)

    def _names(self, lineup: Lineup) -> tuple[str, ...]:
        return tuple(self._factions[index] for index in lineup)

    def _learned(self) -> list[Learned]:
        learned = []
        for role in self._plan.rehearsal.stateful:
            try:
                parameters = as_json(self._players[role].mind.save())
            except Exception as error:
                message = f"the mind of {role.faction} cannot be saved: {describe_error(error)}"
                raise VBattleError(message) from error
            if parameters is not None:
                saved = Learned.model_construct(
                    faction=role.faction, path=role.path, parameters=parameters
                )
                learned.append(saved)
        return learned

    def _memory_changes(self) -> dict[str, dict[str, Any]]:
        changes: dict[str, dict[str, Any]] = {}
        for role, player in self._players.items():
            owner = memory_owner(role)
            try:
                changed = self._watches[owner].changes(player.mind.memory)
            except (TypeError, ValueError, AttributeError, RecursionError) as error:
                raise VBattleError(
                    f"the memory of {role.faction}'s mind must map short strings to JSON: {error}"
                ) from error
            if changed:
                changes[owner] = changes.get(owner, {}) | changed
        return changes
