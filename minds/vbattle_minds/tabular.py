"""What the tabular learners share: states, choices, rewards and the Q-learning update."""

from array import array
from collections.abc import Sequence
from typing import Any

from pydantic import JsonValue

from vbattle_minds.footwork import destination, step_away
from vbattle_minds.options import LearnerOptions, check_verbs
from vbattle_minds.saved import SavedLearner
from vbattle_minds.table import MAX_CHOICES, Table, bit
from vbattle_schemas import codes
from vbattle_schemas.errors import InputError
from vbattle_schemas.warrior import Warrior
from vbattle_world.dice import Dice
from vbattle_world.fighter import Fighter
from vbattle_world.mind import Mind
from vbattle_world.outlook import Bout
from vbattle_world.profile import Profile
from vbattle_world.view import View

# On a map a learner does not pick cells, but one of these.
MANOEUVRES = ("approach", "retreat", "advance")
_APPROACH, _RETREAT, _ADVANCE = -1, -2, -3


def encode(view: View, foe: Fighter | None) -> int:
    """The default state: coarse HP and EP, what the nearest enemy is doing, and how far it is."""
    me = view.me
    state = _quarter(me.hp, me.profile.hp) * 4 + _quarter(me.ep + 1, me.profile.ep + 1)
    if foe is None:
        return state + 16 * (me.flags & 3)
    warning = foe.due - view.knowledge.tick
    soon = (1 if warning >= 4 else 0) + (1 if warning >= 8 else 0)
    doing = min(foe.verb - codes.STUNNED, 15)
    distance = view.knowledge.distance(me, foe)
    band = min(distance, 3) + (1 if distance >= 5 else 0) + (1 if distance >= 8 else 0)
    state += 16 * (me.flags & 3) + 64 * _quarter(foe.hp, foe.profile.hp)
    return state + 256 * (doing + 16 * (soon + 3 * band))


def _quarter(amount: int, most: int) -> int:
    """0 up to a quarter of the most, and 3 above three quarters."""
    above_half = 1 if 2 * amount > most else 0
    return (1 if 4 * amount > most else 0) + above_half + (1 if 4 * amount > 3 * most else 0)


class Repertoire:
    """The choices of one kind of warrior, and what has been learned about them."""

    def __init__(self, profile: Profile, has_map: bool, allowed: list[str]) -> None:
        actions = [*profile.actions[codes.FIRST_ACTION :], profile.actions[1], profile.actions[0]]
        verbs = {action.name: action.verb for action in actions if action.aim != codes.AT_CELL}
        if has_map:
            verbs = dict(zip(MANOEUVRES, (_APPROACH, _RETREAT, _ADVANCE), strict=True)) | verbs
        verbs = {name: verb for name, verb in verbs.items() if name in allowed or not allowed}
        self.table = Table(list(verbs))
        self.verbs = array("i", [*verbs.values(), codes.WAIT])
        self.always = 0  # The choices that are legal whatever the state.
        for choice in range(len(verbs)):
            action = profile.actions[max(self.verbs[choice], 0)]
            needs_target = has_map and action.aim == codes.AT_ENEMY
            if self.verbs[choice] >= 0 and not action.requires and not needs_target:
                self.always |= bit(choice)

    def legal(self, view: View, foe: Fighter | None) -> int:
        legal = self.always
        if legal == bit(self.table.width) - 1:
            return legal
        for choice in range(self.table.width):
            verb = self.verbs[choice]
            if verb >= 0:
                possible = view.knowledge.can(view.me, view.me.profile.actions[verb])
            else:
                possible = foe is not None or verb == _ADVANCE
            legal |= bit(choice) if possible else 0
        return legal


class Learner(Mind):
    """Subclasses say how to `pick` from a row, and how to `improve` it after each update."""

    def __init__(self, options: LearnerOptions) -> None:
        self.alpha, self.alpha_halves, self.gamma = (
            options.alpha,
            options.alpha_halves,
            options.gamma,
        )
        self.frozen = options.frozen
        self.keeps_policy = False
        self.updates = 0
        self._allowed = options.actions
        self._encoding, self._reward = options.encoding, options.reward
        self._loaded: dict[str, Any] = {}
        self._repertoires: dict[str, Repertoire] = {}
        self._last: Repertoire | None = None
        self._last_name = ""

    @property
    def stateless(self) -> bool:  # type: ignore[override]
        return self.frozen

    def vet(self, warriors: Sequence[Warrior]) -> None:
        check_verbs(self._allowed, warriors, MANOEUVRES)
        if any([len(warrior.verbs) + len(MANOEUVRES) > MAX_CHOICES for warrior in warriors]):
            raise InputError(f"a learner chooses among at most {MAX_CHOICES - 7} actions")

    def pick(self, table: Table, row: int, legal: int, dice: Dice, trial: int) -> int:
        raise NotImplementedError

    def improve(self, table: Table, row: int, legal: int) -> None:
        pass

    def learn(self, table: Table, row: int, legal: int, choice: int, target: float) -> None:
        alpha = (
            self.alpha / (1 + self.updates / self.alpha_halves) if self.alpha_halves else self.alpha
        )
        table.cells[row + choice] += alpha * (target - table.cells[row + choice])
        self.improve(table, row, legal)
        self.updates += 1

    def decide(self, view: View) -> Any:
        repertoire = self._repertoire(view)
        table = repertoire.table
        foe = view.knowledge.nearest_enemy(view.me, view.lot())
        legal = repertoire.legal(view, foe)
        if not legal:
            view.last_state = codes.NOBODY
            return view.choose_wait(1)
        row = self._row(view, foe, table, legal)
        if view.last_state != codes.NOBODY and not self.frozen:
            self._learn_from(view, table, table.cells[row + table.best(row, legal)])
        if row == codes.NOBODY:
            choice = table.any_of(legal, view.dice)
        else:
            choice = self.pick(table, row, legal, view.dice, view.bout.trial)
            if view.bout.notes is not None:
                self._explain(view, table, row, legal)
        view.last_state, view.last_choice, view.last_legal = row, choice, legal
        return self._carry_out(view, foe, repertoire.verbs[choice])

    def end(self, bout: Bout) -> None:
        """A battle cut short by a clock did not truly end, so its last state keeps its value."""
        if self.frozen:
            return
        cut_short = bout.ending in (codes.BY_TICKS, codes.BY_CLOCK)
        for outlook in bout.outlooks:
            if outlook.last_state == codes.NOBODY or not isinstance(outlook, View):
                continue
            view = outlook
            repertoire = self._repertoire(view)
            table = repertoire.table
            future = 0.0
            if cut_short and view.me.hp > 0:
                foe = view.knowledge.nearest_enemy(view.me, view.lot())
                legal = repertoire.legal(view, foe)
                if legal:
                    row = self._row(view, foe, table, legal)
                    future = table.cells[row + table.best(row, legal)]
            self._learn_from(view, table, future)

    def save(self) -> JsonValue:
        tables = {name: saved.model_dump() for name, saved in self._loaded.items()}
        for name, repertoire in self._repertoires.items():
            tables[name] = repertoire.table.save(self.keeps_policy)
        return {"version": 1, "updates": self.updates, "tables": dict(tables)}

    def load(self, parameters: Any) -> None:
        saved = SavedLearner.model_validate(parameters)
        self.updates = saved.updates
        self._loaded = dict(saved.tables)
        self._repertoires = {}
        self._last = None

    def _repertoire(self, view: View) -> Repertoire:
        profile = view.me.profile
        if self._last is None or profile.name is not self._last_name:
            if profile.name not in self._repertoires:
                self._repertoires[profile.name] = self._new_repertoire(
                    profile, view.knowledge.has_map
                )
            self._last, self._last_name = self._repertoires[profile.name], profile.name
        return self._last

    def _new_repertoire(self, profile: Profile, has_map: bool) -> Repertoire:
        repertoire = Repertoire(profile, has_map, self._allowed)
        saved = self._loaded.get(profile.name)
        if self._loaded and saved is None and self.frozen:
            raise InputError(f"it was trained for {', '.join(self._loaded)}, not {profile.name}")
        if saved is not None and saved.choices != repertoire.table.choices:
            raise InputError(
                f"it was trained to choose among {', '.join(saved.choices)}, "
                f"but this {profile.name} has {', '.join(repertoire.table.choices)}"
            )
        if saved is not None:
            repertoire.table.load(saved.model_dump()["rows"])
        return repertoire

    def _row(self, view: View, foe: Fighter | None, table: Table, legal: int) -> int:
        """The row of the present state. A frozen learner has none for a state that is new."""
        if self._encoding is None:
            state = encode(view, foe)
            row = table.find_dense(state)
            return table.add(state, legal) if row == codes.NOBODY and not self.frozen else row
        key = self._encoding(view)
        row = table.rows.get(key, codes.NOBODY)
        return table.add(key, legal) if row == codes.NOBODY and not self.frozen else row

    def _learn_from(self, view: View, table: Table, future: float) -> None:
        reward = view.reward if self._reward is None else float(self._reward(view))
        if not -1e100 < reward < 1e100:
            raise ValueError(f"a reward must be a finite number, not {reward}")
        self.learn(
            table, view.last_state, view.last_legal, view.last_choice, reward + self.gamma * future
        )

    def _carry_out(self, view: View, foe: Fighter | None, verb: int) -> Any:
        if verb >= 0:
            at_foe = foe is not None and len(view.knowledge.fighters) == 2
            at_foe = at_foe and view.me.profile.actions[verb].aim == codes.AT_ENEMY
            return view.choose(verb, 1 - view.id if at_foe else codes.NOBODY, codes.NOBODY)
        if foe is None or verb == _ADVANCE:
            return view.choose(codes.GO, codes.NOBODY, destination(view))
        spot = foe.spot if verb == _APPROACH else step_away(view, foe)
        return view.choose(codes.GO, codes.NOBODY, view.me.spot if spot == codes.NOBODY else spot)

    def _explain(self, view: View, table: Table, row: int, legal: int) -> None:
        values = table.values(row)
        choices = [choice for choice in range(table.width) if legal >> choice & 1]
        view.note(values={table.choices[choice]: round(values[choice], 4) for choice in choices})
