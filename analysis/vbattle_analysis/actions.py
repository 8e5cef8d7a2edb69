"""Statistics of actions in the kept battles: how often each was used, and to what effect."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vbattle_analysis.report import Scope
from vbattle_recorder.paging import every_battle
from vbattle_schemas import codes, columns
from vbattle_schemas.files.warrior import Attack
from vbattle_schemas.interfaces import ResultsReader
from vbattle_schemas.records.results import BattleKey, Replay


@dataclass(frozen=True)
class ActionUse:
    """The totals of one action of one kind of warrior in one faction.

    Only an attack has the fields after `share`.
    """

    faction: str
    warrior: str
    action: str
    uses: int
    """How often the action was declared."""
    share: float
    """Those uses as a share of all that these warriors declared."""
    rolls: int | None = None
    """The uses that came to a roll. The rest were cut short, or no longer reached."""
    hits: int | None = None
    """The rolls that hit, blocked or not."""
    expected_hits: float | None = None
    """The sum of those rolls' chances, so that the difference is luck alone."""
    blocked: int | None = None
    damage: int | None = None
    """The HP dealt after blocks, including any beyond what the target had left."""
    expected_damage: float | None = None
    """uses × hit × damage, by the warrior's file."""


def kept_battles(source: ResultsReader, run: str, scope: Scope) -> list[BattleKey]:
    """The keys of the battles in scope that have a replay, in order."""
    return [battle.key for battle in every_battle(source, run, scope.filter(has_replay=True))]


def sample(keys: list[BattleKey], most: int) -> list[BattleKey]:
    """At most `most` keys, drawn at random but the same each time.

    Every n-th battle would not do: it could always be the same pair's.
    """
    return sorted(random.Random(0).sample(keys, min(most, len(keys))))


def action_uses(replays: Iterable[Replay]) -> list[ActionUse]:
    """The totals over these replays, by faction and warrior, the most used action first."""
    sums: defaultdict[tuple[str, str, str], Any] = defaultdict(Counter)
    declared: Counter[tuple[str, str]] = Counter()
    for replay in replays:
        for faction, warrior, action, amounts in _amounts(replay):
            sums[faction, warrior, action].update(amounts)
            declared[faction, warrior] += int(amounts["uses"])
    uses = (
        ActionUse(*key, share=figures["uses"] / max(declared[key[:2]], 1), **figures)
        for key, figures in sums.items()
    )
    return sorted(uses, key=lambda use: (use.faction, use.warrior, -use.uses, use.action))


def _amounts(replay: Replay) -> Iterator[tuple[str, str, str, dict[str, float]]]:
    """(faction, warrior, action, totals) for each action in a battle, even an unused one."""
    setup, events = replay.setup, replay.events
    entries, declared, attacks = (
        events[events[:, columns.KIND] == kind]
        for kind in (codes.ENTER, codes.DECLARE, codes.ATTACK)
    )
    declared = declared[declared[:, columns.VERB] >= 0]
    verbs = max(len(profile.verbs) for profile in setup.profiles)
    shape = len(setup.sides), len(setup.profiles), verbs
    # Each seat's (side, profile), as one index.
    kinds = np.array([seat.side for seat in setup.seats]) * len(setup.profiles)
    kinds[entries[:, columns.ACTOR]] += entries[:, columns.ENTER_PROFILE]

    def total(rows: NDArray[np.int32], weights: ArrayLike = 1) -> NDArray[np.float64]:
        cells = kinds[rows[:, columns.ACTOR]] * verbs + rows[:, columns.VERB]
        sums = np.bincount(cells, np.broadcast_to(weights, cells.shape), math.prod(shape))
        return sums.astype(float).reshape(shape)

    uses = total(declared)
    rolled = attacks[attacks[:, columns.ATTACK_CHANCE] >= 0]
    counts = {
        "rolls": total(rolled),
        "hits": total(rolled, rolled[:, columns.ATTACK_OUTCOME] != codes.MISSED),
        "blocked": total(rolled, rolled[:, columns.ATTACK_OUTCOME] == codes.BLOCKED),
        "damage": total(rolled, rolled[:, columns.ATTACK_HP_DAMAGE]),
    }
    expected_hits = total(rolled, rolled[:, columns.ATTACK_CHANCE] / codes.WHOLE)
    for kind in np.unique(kinds[entries[:, columns.ACTOR]]).tolist():
        side, number = divmod(kind, len(setup.profiles))
        profile = setup.profiles[number]
        for verb, name in enumerate(profile.verbs):
            cell, action = (side, number, verb), profile.actions.get(name)
            amounts: dict[str, float] = {"uses": int(uses[cell])}
            if isinstance(action, Attack):
                amounts |= {key: int(values[cell]) for key, values in counts.items()}
                amounts["expected_hits"] = float(expected_hits[cell])
                amounts["expected_damage"] = amounts["uses"] * action.hit * action.damage.hp
            if action or amounts["uses"]:
                yield setup.sides[side].faction, profile.name, name, amounts
