# cython: boundscheck=True, nonecheck=True
"""What warriors and commanders alike are shown, and the bout that they are part of."""

from collections.abc import Iterable, Mapping
from typing import Any

from vbattle_schemas import codes
from vbattle_schemas.events import REASONS
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.army import Objective
from vbattle_schemas.files.hexmap import HexMap, Terrain
from vbattle_schemas.records.plans import Plan
from vbattle_schemas.records.results import Mark, Note
from vbattle_world.dice import Dice, mix
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.knowledge import Knowledge
from vbattle_world.views.orders import Task


class Bout:
    """One mind's part in one battle."""

    def __init__(self, knowledge: Knowledge, side: int, path: str) -> None:
        self.knowledge = knowledge
        self.cause = knowledge.stage.causes[side]
        self.path = path  # Which of its faction's minds this is.
        self.index = 0  # Its place among the bouts of its battle.
        self.outlooks: tuple[Outlook, ...] = ()
        self.open(0, 0, False)

    def open(self, number: int, seed: int, noting: bool) -> None:
        self.number = number
        self.seed = seed
        self.notes: list[Note] | None = [] if noting else None
        self._scratch: dict[Any, Any] | None = None
        self.trial = 0  # For a compiled mind to remember one thing by.
        self.held_since = codes.NOBODY
        self.ending = codes.NOBODY
        self.score = 0
        for outlook in self.outlooks:
            outlook.open()

    def close(self, ending: int, score: int) -> None:
        self.ending = ending
        self.score = score

    @property
    def faction(self) -> str:
        return self.cause.faction

    @property
    def opponents(self) -> list[str]:
        causes = self.knowledge.stage.causes
        return [cause.faction for cause in causes if cause.team != self.cause.team]

    @property
    def views(self) -> list[Any]:
        """A view for each unit of this mind, and each of its warriors that has taken the field."""
        return [outlook for outlook in self.outlooks if outlook.has_entered()]

    @property
    def scratch(self) -> dict[Any, Any]:
        """The mind's own, and empty at the start of each battle."""
        if self._scratch is None:
            self._scratch = {}
        return self._scratch

    @property
    def result(self) -> str | None:
        """Once the battle is over: "win", "loss" or "draw"."""
        return None if self.ending == codes.NOBODY else ("loss", "draw", "win")[self.score + 1]

    @property
    def reason(self) -> str | None:
        """Once it is over: "death", "ticks", "clock", "action", "objective" or "forfeit"."""
        return None if self.ending == codes.NOBODY else REASONS[self.ending]

    @property
    def reward(self) -> float:
        """The sum of its views' rewards since each was last asked."""
        return sum([outlook.reward for outlook in self.outlooks])


class Outlook:
    """The battle as one actor's faction knows it. Valid only during the call that it comes in."""

    def __init__(self, bout: Bout, actor: int) -> None:
        self.bout = bout
        self.knowledge = bout.knowledge
        self.id = actor
        self.dice = Dice()

    def open(self) -> None:
        self.seed = mix(self.bout.seed, self.id)
        self.dice.reseed(self.seed)
        self.reward = 0.0
        self.task: Task | None = None
        self._scratch: dict[Any, Any] | None = None
        # For a compiled mind to remember things by, from one decision to the next.
        self.last_state = self.last_choice = codes.NOBODY
        self.last_legal = 0

    def has_entered(self) -> bool:
        fighters = self.knowledge.fighters
        return self.id >= len(fighters) or fighters[self.id].known

    def lot(self) -> int:
        """Settles ties without favouring a seat, and without using up the mind's dice."""
        return self.seed ^ self.knowledge.tick

    @property
    def tick(self) -> int:
        return self.knowledge.tick

    @property
    def faction(self) -> str:
        return self.bout.cause.faction

    @property
    def scratch(self) -> dict[Any, Any]:
        """The mind's own, for this actor, and empty at the start of each battle."""
        if self._scratch is None:
            self._scratch = {}
        return self._scratch

    @property
    def enemies(self) -> list[Fighter]:
        """The living enemies that the faction sees."""
        team = self.bout.cause.team
        return [other for other in self.knowledge.fighters if other.seen and other.team != team]

    @property
    def allies(self) -> list[Fighter]:
        """The other living warriors of the faction and its allies."""
        team = self.bout.cause.team
        return [
            other
            for other in self.knowledge.fighters
            if other.seen and other.team == team and other.id != self.id
        ]

    @property
    def ghosts(self) -> list[Fighter]:
        """Enemies as they were when they went out of sight, at tick `lost_at`."""
        return [other for other in self.knowledge.fighters if other.hp > 0 and not other.seen]

    def fighter(self, id: int | None) -> Fighter | None:
        """A warrior by its id, if the faction has ever seen it."""
        fighters = self.knowledge.fighters
        if id is not None and 0 <= id < len(fighters) and fighters[id].known:
            return fighters[id]
        return None

    @property
    def map(self) -> HexMap | None:
        """The map as the battle began. `terrain` has the changes since."""
        return self.knowledge.stage.setup.map

    def terrain(self, cell: Fighter | Cell) -> Terrain:
        spot = self.spot_of(cell)
        return self.knowledge.ground.soil(spot).terrain

    def smoky(self, cell: Fighter | Cell) -> bool:
        spot = self.spot_of(cell)
        return self.knowledge.ground.smoky[spot] != 0

    def in_sight(self, one: Fighter | Cell, other: Fighter | Cell) -> bool:
        """Whether a warrior in one cell would see the other, as far as the faction knows."""
        start, end = self.spot_of(one), self.spot_of(other)
        return self.knowledge.ground.sight.sees(start, end, self.knowledge.stage.sight)

    @property
    def objective(self) -> Objective:
        return self.knowledge.stage.setup.sides[self.bout.cause.side].objective

    @property
    def held_since(self) -> int | None:
        """The tick since which the faction has held the place of its objective."""
        return None if self.bout.held_since == codes.NOBODY else self.bout.held_since

    @property
    def noting(self) -> bool:
        """Whether this battle is being recorded or watched, so that a note would be kept."""
        return self.bout.notes is not None

    def note(
        self,
        text: str = "",
        values: Mapping[str, float] | None = None,
        marks: Iterable[Mapping[str, Any]] = (),
        plan: Plan | Mapping[str, Any] | None = None,
    ) -> None:
        """Attach words, numbers, drawings or a plan to this decision, for the viewer to show."""
        if self.bout.notes is not None:
            note = Note(
                tick=self.tick,
                actor=self.id,
                text=text,
                values=dict(values or {}),
                marks=[Mark.model_validate(mark) for mark in marks],
                plan=None if plan is None else Plan.model_validate(plan, extra="forbid"),
            )
            self.bout.notes.append(note)

    def spot_of(self, cell: Fighter | Cell | None) -> int:
        if not self.knowledge.has_map:
            raise KeyError("this battle has no map")
        if isinstance(cell, Fighter):
            cell = cell.cell
        spot = codes.NOBODY if cell is None else self.knowledge.grid.spot((cell[0], cell[1]))
        if spot < 0:
            raise KeyError(f"the map has no cell {cell}")
        return spot
