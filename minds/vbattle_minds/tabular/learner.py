"""What the tabular learners share: states, choices, rewards and the Q-learning update."""

from array import array
from collections.abc import Sequence
from typing import Any

from pydantic import JsonValue

from vbattle_minds.footwork import destination, step_away
from vbattle_minds.options import LearnerOptions, check_verbs
from vbattle_minds.tabular.saved import MAX_CHOICES, SavedLearner, plain_state, read_saved
from vbattle_minds.tabular.table import Table, bit
from vbattle_schemas import codes
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.warrior import Warrior
from vbattle_world.dice import Dice
from vbattle_world.mind import Mind
from vbattle_world.setup.profile import Profile
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.outlook import Bout
from vbattle_world.views.view import View

# On a map a learner does not pick cells, but one of these.
MANOEUVRES = ("approach", "retreat", "advance")
_APPROACH, _RETREAT, _ADVANCE = -1, -2, -3
_MOST_ACTIONS = MAX_CHOICES - len(MANOEUVRES) - len(["rest", "wait"])


def encode(view: View, foe: Fighter | None) -> int:
    """The default state: coarse HP and EP, what the nearest enemy is doing, and how far it is."""
    me = view.me
    breath = max(me.ep + 1, 0)  # Four times the lowest EP would overflow.
    state = _quarter(me.hp, me.profile.hp) * 4 + _quarter(breath, me.profile.ep + 1)
    if foe is None:
        return state + 16 * (me.flags & 3)
    warning = foe.due - view.knowledge.tick
    soon = (1 if warning >= 4 else 0) + (1 if warning >= 8 else 0)
    doing = min(max(foe.verb - codes.STUNNED, 0), 15)  # A recovery counts as a stun.
    distance = view.knowledge.distance(me, foe) if view.knowledge.has_map else 1
    band = min(distance, 3) + (1 if distance >= 5 else 0) + (1 if distance >= 8 else 0)
    state += 16 * (me.flags & 3) + 64 * _quarter(foe.hp, foe.profile.hp)
    return state + 256 * (doing + 16 * (soon + 3 * band))


def _quarter(amount: int, most: int) -> int:
    """0 up to a quarter of the most, and 3 above three quarters."""
    above_half = 1 if 2 * amount > most else 0
    return (1 if 4 * amount > most else 0) + above_half + (1 if 4 * amount > 3 * most else 0)


class Repertoire:
    """The choices of one kind of warrior, and what has been learned about them."""

    table: Table

    def __init__(self, profile: Profile, has_map: bool, allowed: list[str]) -> None:
        actions = profile.actions
        own = [*actions[codes.FIRST_ACTION :], actions[codes.REST], actions[codes.WAIT]]
        verbs = {action.name: action.verb for action in own if action.aim != codes.AT_CELL}
        if has_map:
            verbs = dict(zip(MANOEUVRES, (_APPROACH, _RETREAT, _ADVANCE), strict=True)) | verbs
        verbs = {name: verb for name, verb in verbs.items() if name in allowed or not allowed}
        self.warrior = profile.warrior
        self.always = 0  # The choices that are legal whatever the state.
        for choice, verb in enumerate(verbs.values()):
            action = actions[max(verb, 0)]
            needs_target = has_map and action.aim == codes.AT_ENEMY
            if verb == _ADVANCE or (verb >= 0 and not action.requires and not needs_target):
                self.always |= bit(choice)
        # Where all that it is allowed may be illegal at once, it has `wait` as a last resort.
        self.usual = len(verbs)
        if not self.always:
            verbs["wait"] = codes.WAIT
        self.choices = list(verbs)
        self.verbs = array("i", verbs.values())

    def legal(self, view: View, foe: Fighter | None) -> int:
        return self.always if self.always == self.table.every else self._legal_now(view, foe)

    def _legal_now(self, view: View, foe: Fighter | None) -> int:
        legal = self.always
        for choice in range(self.usual):
            verb = self.verbs[choice]
            if verb >= 0:
                possible = view.knowledge.can(view.me, view.me.profile.actions[verb])
            else:
                possible = foe is not None or verb == _ADVANCE
            legal |= bit(choice) if possible else 0
        return legal or bit(self.usual)


class Learner(Mind):
    """Subclasses say how to `pick` from a row, and how to `improve` it after each update."""

    def __init__(self, options: LearnerOptions) -> None:
        self.alpha, self.alpha_halves = options.alpha, options.alpha_halves
        self.gamma = options.gamma
        self.frozen = options.frozen
        self.keeps_policy = False
        self.updates = 0
        self._allowed = options.actions
        self._encoding: Any = options.encoding
        self._reward: Any = options.reward
        self._tables: dict[str, Table] = {}  # By the name of the warrior.
        self._repertoires: dict[int, Repertoire] = {}  # By its identity, since namesakes differ.
        self._last: Repertoire | None = None
        self._trained_for: list[str] = []

    @property
    def stateless(self) -> bool:  # type: ignore[override]
        return self.frozen

    def vet(self, warriors: Sequence[Warrior]) -> None:
        check_verbs(self._allowed, warriors, MANOEUVRES)
        for verb in ("move", "go"):
            if verb in self._allowed:
                raise InputError(f"a learner moves not by '{verb}' but by {', '.join(MANOEUVRES)}.")
        for warrior in warriors:
            if len(warrior.actions) > _MOST_ACTIONS:
                raise InputError(f"a learner's warrior has at most {_MOST_ACTIONS} actions.")
            if self.frozen and self._trained_for and warrior.name not in self._trained_for:
                trained = ", ".join(self._trained_for)
                raise InputError(f"it was trained for {trained}, not for {warrior.name}.")

    def pick(self, table: Table, row: int, legal: int, dice: Dice, trial: int) -> int:
        raise NotImplementedError

    def improve(self, table: Table, row: int, legal: int) -> None:
        pass

    def learn(self, table: Table, row: int, legal: int, choice: int, target: float) -> None:
        alpha = (
            self.alpha / (1 + self.updates / self.alpha_halves) if self.alpha_halves else self.alpha
        )
        table.revalue(row, choice, alpha, target)
        self.improve(table, row, legal)
        self.updates += 1

    def decide(self, view: View) -> Any:
        repertoire = self._repertoire(view)
        table = repertoire.table
        foe = view.nearest_enemy()
        legal = repertoire.legal(view, foe)
        row = self._row(view, foe, table, legal)
        if not self.frozen:
            self._learn_from(view, table, table.highest(row, legal))
        if row == codes.NOBODY:
            choice = table.any_of(legal, view.dice)
        else:
            choice = self.pick(table, row, legal, view.dice, view.bout.trial)
            if view.bout.notes is not None:
                self._explain(view, table, row, legal)
        view.last_state, view.last_choice, view.last_legal = row, choice, legal
        return self._carry_out(view, foe, repertoire.verbs[choice])

    def end(self, bout: Bout) -> None:
        """A battle drawn by a clock did not truly end, so its last state keeps its value."""
        if self.frozen:
            return
        cut_short = bout.score == 0 and bout.ending in (codes.BY_TICKS, codes.BY_CLOCK)
        for outlook in bout.outlooks:
            if outlook.last_state == codes.NOBODY or not isinstance(outlook, View):
                continue
            view = outlook
            repertoire = self._repertoire(view)
            table = repertoire.table
            future = 0.0
            if cut_short and view.me.hp > 0:
                foe = view.nearest_enemy()
                legal = repertoire.legal(view, foe)
                row = self._row(view, foe, table, legal)
                future = table.highest(row, legal)
            self._learn_from(view, table, future)

    def save(self) -> JsonValue:
        return {
            "version": 1,
            "encoding": self._encoding_name(),
            "updates": self.updates,
            "tables": {name: table.save(self.keeps_policy) for name, table in self._tables.items()},
        }

    def load(self, parameters: Any) -> None:
        self.restore(read_saved(parameters, self._encoding_name(), self.keeps_policy))

    def restore(self, saved: SavedLearner) -> None:
        self.updates = saved.updates
        self._tables, self._repertoires, self._last = {}, {}, None
        for name, table in saved.tables.items():
            self._tables[name] = Table(table.choices)
            self._tables[name].load(table.rows)
        self._trained_for = list(saved.tables)

    def _encoding_name(self) -> str | None:
        return None if self._encoding is None else getattr(self._encoding, "__name__", "encoding")

    def _repertoire(self, view: View) -> Repertoire:
        if self._last is None or self._last.warrior is not view.me.profile.warrior:
            self._last = self._find_repertoire(view.me.profile, view.knowledge.has_map)
        return self._last

    def _find_repertoire(self, profile: Profile, has_map: bool) -> Repertoire:
        repertoire = self._repertoires.get(id(profile.warrior))
        if repertoire is not None:
            return repertoire
        repertoire = Repertoire(profile, has_map, self._allowed)
        if profile.name not in self._tables:
            self._tables[profile.name] = Table(repertoire.choices)
        repertoire.table = self._tables[profile.name]
        if repertoire.table.choices != repertoire.choices:
            raise InputError(
                f"it has learned to choose among {', '.join(repertoire.table.choices)}, "
                f"but this {profile.name} has {', '.join(repertoire.choices)}"
            )
        self._repertoires[id(profile.warrior)] = repertoire
        return repertoire

    def _row(self, view: View, foe: Fighter | None, table: Table, legal: int) -> int:
        """The row of the present state. A frozen learner has none for a state that is new."""
        if self._encoding is not None:
            return self._row_by_encoding(view, table, legal)
        state = encode(view, foe)
        row = table.dense[state]
        return table.add(state, legal) if row == codes.NOBODY and not self.frozen else row

    def _row_by_encoding(self, view: View, table: Table, legal: int) -> int:
        key = self._encoding(view)
        try:
            return table.rows[key]
        except (KeyError, TypeError):  # It is new, or is a list or an array.
            key = plain_state(key)
        row = table.rows.get(key, codes.NOBODY)
        return table.add(key, legal) if row == codes.NOBODY and not self.frozen else row

    def _learn_from(self, view: View, table: Table, future: float) -> None:
        """The user's reward is also called at the first decision, so that it can take stock."""
        reward = view.reward if self._reward is None else float(self._reward(view))
        if not -1e100 < reward < 1e100:
            raise ValueError(f"a reward must be a finite number, not {reward}")
        if view.last_state != codes.NOBODY:
            target = reward + self.gamma * future
            self.learn(table, view.last_state, view.last_legal, view.last_choice, target)

    def _carry_out(self, view: View, foe: Fighter | None, verb: int) -> Any:
        if verb >= 0:
            return view.choose(verb, codes.NOBODY, codes.NOBODY)
        if foe is None or verb == _ADVANCE:
            return view.choose(codes.GO, codes.NOBODY, destination(view))
        spot = foe.spot if verb == _APPROACH else step_away(view, foe)
        return view.choose(codes.GO, codes.NOBODY, view.me.spot if spot == codes.NOBODY else spot)

    def _explain(self, view: View, table: Table, row: int, legal: int) -> None:
        values = table.values(row)
        choices = [choice for choice in range(table.width) if legal >> choice & 1]
        view.note(values={table.choices[choice]: round(values[choice], 4) for choice in choices})
