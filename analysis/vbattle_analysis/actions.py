"""How often each action was used in the kept battles, and what it did against what it promised."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vbattle_analysis.report import Scope
from vbattle_schemas import codes
from vbattle_schemas.events import COLUMNS, KINDS
from vbattle_schemas.files.warrior import Attack
from vbattle_schemas.interfaces import ResultsReader
from vbattle_schemas.records.results import BattleFilter, BattleKey, Replay

_KIND, _ACTOR, _VERB = (COLUMNS.index(name) for name in ("kind", "actor", "verb"))
_PROFILE = len(COLUMNS) + KINDS[codes.ENTER][1].index("profile")
_OUTCOME, _CHANCE, _DAMAGE = (
    len(COLUMNS) + KINDS[codes.ATTACK][1].index(name) for name in ("outcome", "chance", "hp_damage")
)
_PAGE = 10_000


@dataclass(frozen=True)
class ActionUse:
    """One action of one kind of warrior in one faction. Only an attack has more than its uses."""

    faction: str
    warrior: str
    action: str
    uses: int
    """How often it was declared."""
    share: float
    """Of all that those warriors declared."""
    rolls: int | None = None
    """The uses that came to a roll. The rest were cut short, or no longer reached."""
    hits: int | None = None
    """Blocked or not."""
    expected_hits: float | None = None
    """The sum of those rolls' chances, so that the difference is luck alone."""
    blocked: int | None = None
    damage: int | None = None
    """HP, after blocks, with any beyond what the target had left."""
    expected_damage: float | None = None
    """uses × hit × damage, by the warrior's file."""


def kept_battles(source: ResultsReader, run: str, scope: Scope) -> list[BattleKey]:
    where = BattleFilter(**asdict(scope), has_replay=True)
    keys: list[BattleKey] = []
    while page := source.battles(run, where, after=keys[-1] if keys else None, limit=_PAGE):
        keys += (battle.key for battle in page)
    return keys


def sample(keys: list[BattleKey], most: int) -> list[BattleKey]:
    """The same each time. Every n-th battle would not do: it could always be the same pair's."""
    return sorted(random.Random(0).sample(keys, min(most, len(keys))))


def action_uses(replays: Iterable[Replay]) -> list[ActionUse]:
    """By faction and warrior, the most used first."""
    sums: defaultdict[tuple[str, str], defaultdict[str, Counter[str]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for replay in replays:
        for faction, warrior, action, amounts in _amounts(replay):
            sums[faction, warrior][action].update(amounts)
    uses = []
    for (faction, warrior), actions in sorted(sums.items()):
        total = sum(amounts["uses"] for amounts in actions.values())
        for action in sorted(actions, key=lambda action: (-actions[action]["uses"], action)):
            figures: dict[str, Any] = dict(actions[action])
            uses.append(
                ActionUse(
                    faction, warrior, action, share=figures["uses"] / max(total, 1), **figures
                )
            )
    return uses


def _amounts(replay: Replay) -> Iterator[tuple[str, str, str, dict[str, float]]]:
    """For each action that a warrior in this battle had, even if it was never used."""
    setup, events = replay.setup, replay.events
    entries, declared, attacks = (
        events[events[:, _KIND] == kind] for kind in (codes.ENTER, codes.DECLARE, codes.ATTACK)
    )
    declared = declared[declared[:, _VERB] >= 0]
    verbs = max(len(profile.verbs) for profile in setup.profiles)
    shape = len(setup.sides), len(setup.profiles), verbs
    kinds = np.array([seat.side for seat in setup.seats]) * len(setup.profiles)
    kinds[entries[:, _ACTOR]] += entries[:, _PROFILE]

    def total(rows: NDArray[np.int32], weights: ArrayLike = 1) -> NDArray[np.float64]:
        cells = kinds[rows[:, _ACTOR]] * verbs + rows[:, _VERB]
        sums = np.bincount(cells, np.broadcast_to(weights, cells.shape), math.prod(shape))
        return sums.astype(float).reshape(shape)

    uses = total(declared)
    rolled = attacks[attacks[:, _CHANCE] >= 0]
    counts = {
        "rolls": total(rolled),
        "hits": total(rolled, rolled[:, _OUTCOME] != codes.MISSED),
        "blocked": total(rolled, rolled[:, _OUTCOME] == codes.BLOCKED),
        "damage": total(rolled, rolled[:, _DAMAGE]),
    }
    expected_hits = total(rolled, rolled[:, _CHANCE] / codes.WHOLE)
    for kind in np.unique(kinds[entries[:, _ACTOR]]).tolist():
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
