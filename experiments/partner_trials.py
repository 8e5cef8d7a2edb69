"""The battles that partner.py measures, and the commanders that `partner` meets in them."""

import math
import random
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import vbattle
from vbattle import Order
from vbattle_minds.partner.commander import Partner, PartnerState, Purpose
from vbattle_minds.partner.geometry import cells_of, middle_of
from vbattle_minds.tactics.warrior_minds import Soldier
from vbattle_schemas.fields import Cell

WIDTH, HEIGHT = 45, 31
CAMP = 40  # Cells.
APART = 18
FACTIONS = ("ally", "partner", "raider", "garrison")
SHOP = ["swordsman", "spearman", "archer", "crossbowman", "knight", "healer"]
DEFENSIVE, OFFENSIVE = ["spearman", "crossbowman"], ["swordsman", "knight"]
WAVE = 5
SLOWEST_STEP = 5
BESIDE = 4  # A helper within this many cells of the ally has arrived.


@dataclass(frozen=True)
class Field:
    generator: str
    seed: int
    camps: tuple[Cell, ...]
    """In the order of FACTIONS."""

    @classmethod
    def drawn(cls, seed: int) -> "Field":
        """With its camps anywhere, so long as they are well apart."""
        dice, generator = random.Random(seed), ("field", "river", "ruins")[seed % 3]
        ground = vbattle.load_map(cls(generator, seed, ()).plain)
        while True:
            camps = [(dice.randint(2, WIDTH - 3), dice.randint(2, HEIGHT - 3)) for _ in FACTIONS]
            if all(ground.distance(*pair) >= APART for pair in combinations(camps, 2)):
                return cls(generator, seed, tuple(camps))

    @property
    def plain(self) -> dict[str, Any]:
        return {"generate": self.generator, "seed": self.seed, "width": WIDTH, "height": HEIGHT}

    @cached_property
    def with_camps(self) -> dict[str, Any]:
        ground = vbattle.load_map(self.plain)
        free = [cell for cell, terrain in ground.cells.items() if terrain in ("plain", "road")]
        places = {
            name: sorted(free, key=lambda cell: ground.distance(cell, camp))[:CAMP]
            for name, camp in zip(FACTIONS, self.camps, strict=True)
        }
        return self.plain | {"places": places, "starts": list(FACTIONS)}


def side_of(view: vbattle.UnitView, faction: str) -> Any:
    return next(side for side in view.sides if side.faction == faction)


class NearestCampaign(PartnerState):
    def relief(self, view: vbattle.UnitView, point: Cell) -> Purpose:
        ground = view.map
        enemies = cells_of(view.enemies) or cells_of(view.ghosts)
        enemies = enemies or [side.home for side in view.sides if side.hostile]
        middle = middle_of(ground, cells_of(view.unit.members))
        nearest = min(enemies, key=lambda cell: ground.distance(middle, cell))
        return Purpose("going for the nearest enemy", nearest)


class Nearest(Partner):
    """Answers an attack on its ally as the paper's partner does. In all else it is `partner`."""

    campaign = NearestCampaign


class Camper(vbattle.Mind):
    stateless = True

    def command(self, view: vbattle.UnitView) -> Any:
        return Order("hold", side_of(view, view.faction).home) if "start" in view.alerts else None


class Raider(vbattle.Mind):
    """Recruits at random, and sends its warriors against the ally's camp in waves."""

    stateless = True

    def command(self, view: vbattle.UnitView) -> Any:
        guards = [each for unit in view.unit.units for each in unit.members]
        sent = view.scratch.setdefault("sent", {each.id for each in guards})
        mustered = [each for each in view.unit.members if each.id not in sent]
        orders = [Order("hold")] if "start" in view.alerts else []  # Recruits take this order.
        if len(mustered) >= WAVE or not view.reserves:
            sent.update(each.id for each in mustered)
            orders += [Order("attack", side_of(view, "ally").home, to=each) for each in mustered]
        if view.recruits:
            orders.append(Order("recruit", view.dice.choice(view.recruits).name))
        return orders


class Builder(Soldier):
    """The first experiment's ally: 25 defensive recruits, a long pause, and 50 offensive ones."""

    PLAN = [DEFENSIVE] * 25 + [OFFENSIVE] * 50
    PAUSE, TIMEFRAME = 600, 60  # The paper's ten minutes and one, at a tick a second.

    def __init__(self) -> None:
        super().__init__()
        self.runs: list[dict[str, float]] = []

    def begin(self, bout: vbattle.Bout) -> None:
        super().begin(bout)
        self._built = self._due = 0
        self._changed = self._followed = math.inf

    def command(self, view: vbattle.UnitView) -> Any:
        if self._built > 25 and self._followed == math.inf and self._built_by(view)[1] > self._had:
            self._followed = view.tick
        orders = [Order("hold")] if "start" in view.alerts else []
        if view.tick >= self._due and self._built < len(self.PLAN):
            if self._built == 25:
                self._changed, self._had = view.tick, self._built_by(view)[1]
            orders.append(Order("recruit", view.dice.choice(self.PLAN[self._built])))
            self._built += 1
            self._due = view.tick + (self.PAUSE if self._built == 25 else 5 + view.dice.below(11))
        is_timing = self._built > 25 and self._followed == math.inf
        return [*orders, Order("wait", ticks=1 if is_timing else max(self._due - view.tick, 0))]

    def end(self, bout: vbattle.Bout) -> None:
        defensive, offensive, others = self._built_by(bout.views[-1])
        built, delay = len(self.PLAN), self._followed - self._changed
        in_time = delay <= self.TIMEFRAME
        misses = abs(25 - defensive) + abs(50 - offensive) + others
        self.runs.append(
            {
                "success": in_time * (1 - abs(built - defensive - offensive - others) / built),
                "by style": in_time * max(1 - misses / built, 0),
                "in time": in_time,
            }
        )

    def _built_by(self, view: vbattle.UnitView) -> tuple[int, int, int]:
        """The partner's recruits, classed by the lists above and not by its own tree."""
        side = side_of(view, "partner")
        names = [each.warrior.name for each in side.members + side.losses if not each.leader]
        defensive, offensive = (sum(map(names.count, each)) for each in (DEFENSIVE, OFFENSIVE))
        return defensive, offensive, len(names) - defensive - offensive


class Victim(Soldier):
    """The second experiment's ally. It never leaves its camp, and it keeps the score."""

    def __init__(self) -> None:
        super().__init__()
        self.runs: list[dict[str, float]] = []

    def begin(self, bout: vbattle.Bout) -> None:
        super().begin(bout)
        self._attacked = self._relieved = math.inf

    def command(self, view: vbattle.UnitView) -> Any:
        own, helpers = cells_of(view.unit.members), cells_of(side_of(view, "partner").members)
        if view.unit.losses:
            self._attacked = min(self._attacked, view.tick)
        if any(view.map.distance(one, other) <= BESIDE for one in own for other in helpers):
            self._relieved = min(self._relieved, view.tick)
        orders = [Order("hold", side_of(view, view.faction).home)] if "start" in view.alerts else []
        return [*orders, Order("wait", ticks=10)]

    def end(self, bout: vbattle.Bout) -> None:
        view = bout.views[-1]
        own, partner = view.unit, side_of(view, "partner")
        sent, destroyed = len(partner.members + partner.losses), len(partner.losses)
        timeframe = (
            2
            * SLOWEST_STEP
            * view.map.distance(side_of(view, view.faction).home, side_of(view, "partner").home)
        )
        in_time = self._relieved < math.inf and self._relieved <= self._attacked + timeframe
        self.runs.append(
            {
                "survival": (sent - destroyed) / sent,
                "sent": sent,
                "destroyed": destroyed,
                "ally's losses": len(own.losses) / len(own.members + own.losses),
                "in time": in_time,
                "timely survival": in_time * (sent - destroyed) / sent,
            }
        )


def troops(**counts: int) -> list[dict[str, Any]]:
    return [{"warrior": name, "count": count} for name, count in counts.items()]


def reference(commander: type) -> str:
    return f"{__file__}:{commander.__name__}"


def building(field: Field, commander: Any) -> dict[str, Any]:
    """The partner could afford 120 recruits, so it must choose to stop at its ally's 75."""
    lord = [{"warrior": "lord", "leader": True}]
    idle = {"use": "script", "actions": [["wait", 1000]]}
    team = {"alliance": "team", "warriors": lord}
    purse = {"warriors": SHOP, "income": 20, "limit": 120}
    return {
        "map": field.plain,
        "stop": {"ticks": 1600},
        "factions": {
            "ally": team | {"reinforcements": {"warriors": SHOP, "points": 1500, "limit": 75}},
            # Any other commander would end the run early, by killing the only enemy.
            "partner": team
            | {"mind": idle if commander == "captain" else "soldier", "commander": commander}
            | {"reinforcements": purse},
            "bystander": {"warriors": ["healer"], "zone": "flag", "mind": idle},
        },
    }


def raid(field: Field, commander: Any, fog: bool, guarded: bool = True) -> dict[str, Any]:
    """One enemy attacks the ally in three waves. Guards stay in the camps of both enemies."""
    guards = troops(spearman=6, swordsman=2, crossbowman=3, archer=3) if guarded else ["spearman"]
    wave = troops(swordsman=3, spearman=1, archer=1)
    waves = {"warriors": SHOP[:5], "income": 5, "limit": 2 * WAVE}
    return {
        "map": field.with_camps,
        "fog": fog,
        "stop": {"ticks": 600},
        "factions": {
            "ally": {
                "alliance": "team",
                "warriors": troops(spearman=5, swordsman=3, crossbowman=2, archer=2),
                "reinforcements": {"warriors": SHOP, "limit": 1},  # So that its mind commands.
            },
            "partner": {
                "alliance": "team",
                "warriors": troops(swordsman=7, spearman=4, archer=4, knight=1),
                "mind": "soldier",
                "commander": commander,
            },
            "raider": {
                "alliance": "enemy",
                "warriors": wave,
                "units": [{"name": "guard", "warriors": guards, "commander": reference(Camper)}],
                "reinforcements": waves,
                "mind": "soldier",
                "commander": reference(Raider),
            },
            "garrison": {
                "alliance": "enemy",
                "warriors": guards,
                "mind": "soldier",
                "commander": reference(Camper),
            },
        },
    }


def war(field: Field, commander: Any, fog: bool) -> dict[str, Any]:
    """Two against two, with like troops and purses. The other three are under `captain`."""
    army = {
        "warriors": troops(swordsman=4, spearman=2, archer=3, healer=1),
        "reinforcements": {"warriors": SHOP, "income": 4, "limit": 8},
        "mind": "soldier",
        "commander": "captain",
    }
    factions = {
        name: army | {"alliance": "team" if name in FACTIONS[:2] else "enemy"} for name in FACTIONS
    }
    factions["partner"]["commander"] = commander
    return {"map": field.with_camps, "fog": fog, "stop": {"ticks": 1500}, "factions": factions}
