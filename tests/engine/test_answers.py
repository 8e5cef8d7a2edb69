"""Whatever a Python mind returns or calls, it gets a refusal or an exception, never a crash."""

import copy
import enum
import gc

import numpy as np
import pytest

import vbattle
from tests.support.golden_battles import SOLDIER
from tests.support.manual_battles import begin, setup_of
from vbattle import Bout, Fighter, Order, UnitView, View
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament_runner import TournamentRunner
from vbattle_schemas import codes
from vbattle_schemas.fields import MAX_DURATION, MAX_POINTS, MAX_RANGE

HUGE = 2**70


class RaisingId:
    @property
    def id(self):
        raise RuntimeError("no id for you")


class Verb(str, enum.Enum):  # noqa: UP042 - Unlike a StrEnum, its str() is not its value.
    JAB = "jab"


NONSENSE = [
    *(0, 4, -1, HUGE, 1.5, True, b"jab", "", "JAB", "jab\0", "\ud800", object(), Order, {"jab": 1}),
    *(("jab",), ("jab", 1, 2), (None, None), (4, 1), np.arange(2), [[]]),
    *(("jab", aim) for aim in (-1, -2, 99, HUGE, -HUGE, 1.0, "bob", RaisingId(), (), (1, 2, 3))),
    *(("move", cell) for cell in ((HUGE, 0), (-1, -1), (0.5, 1), ("a", "b"), (None, 1), None)),
    *(("go", cell) for cell in ((codes.NOWHERE, codes.NOWHERE), None, 99)),
    *(("wait", -1), Order("wait", ticks=-HUGE), Order("move", cells=[(0, 0)] * 2000)),
    *(Order("recruit"), Order("recruit", "dragon"), Order("recruit", 0), Order("support")),
    *(Order("hold", to=HUGE), Order("hold", to=-1), Order("attack", HUGE), ["hold"] * 10_000),
    Order.__new__(Order),
]


def tournament(on_map):
    red = {
        "warriors": [{"warrior": SOLDIER, "at": [0, 0]}],
        "commander": "random",
        "reinforcements": {"warriors": [SOLDIER], "points": 10, "limit": 1},
    }
    blue = {"warriors": [{"warrior": SOLDIER, "at": [1, 0]}, {"warrior": SOLDIER, "at": [5, 0]}]}
    board = {"map": {"grid": ["1 . . . . 2", " 1 . . . ."]}, "fog": True, "sight": 2}
    return {"stop": {"ticks": 400}, "factions": {"red": red, "blue": blue}} | (
        board if on_map else {}
    )


@pytest.fixture(params=[False, True], ids=["no map", "map"])
def battle(request):
    battle = begin(setup_of(tournament(request.param)))
    battle.advance()
    return battle


@pytest.fixture
def on_map():
    battle = begin(setup_of(tournament(True)))
    battle.advance()
    return battle


def test_nonsense_is_refused_from_warriors_and_commanders_alike(battle):
    commander, warrior = battle.requests()[:2]
    for view in commander, warrior:
        assert [answer for answer in NONSENSE if not battle.answer(view, answer)] == []
    assert battle.answer(warrior, None) == codes.MALFORMED
    assert battle.advance()
    assert warrior.tick == 1


@pytest.mark.parametrize("on_map", [False, True])
def test_a_run_counts_nonsense_as_faults_and_goes_on(on_map):
    class NonsenseMind(vbattle.Mind):
        def decide(self, view):
            return NONSENSE[view.tick] if view.tick < len(NONSENSE) else "rest"

    class UnknownVerbMind(vbattle.Mind):
        def decide(self, view):
            return "dance" if view.tick else "wait"

    scenario = tournament(on_map)
    scenario["factions"]["red"] = {"warriors": [SOLDIER]}
    results = vbattle.run(scenario, seed=1, minds={"red": NonsenseMind, "blue": UnknownVerbMind})
    counts = {"red": 0, "blue": 0}
    for fault in results.faults:
        counts[fault["faction"]] += fault["count"]
    assert counts == {"red": len(NONSENSE), "blue": 2 * 399}


def effect_of(answer, setup, actor=1):
    """The digest, after one of the first requests has been given this answer."""
    battle = begin(setup)
    battle.advance()
    assert battle.answer(battle.requests()[actor], answer) == 0
    battle.advance()
    return battle.digest


def test_an_answer_may_be_written_in_many_ways(on_map):
    _, view = on_map.requests()[:2]
    enemy = view.enemy
    answers = ["jab", Verb.JAB, np.str_("jab"), ["jab", None], ("jab", enemy), ("jab", enemy.cell)]
    answers += [("jab", np.int64(enemy.id)), Order("jab", enemy), copy.deepcopy(Order("jab"))]
    effects = {effect_of(answer, on_map.setup) for answer in answers}
    assert effects == {effect_of(Order("jab", enemy.id), on_map.setup)}
    assert effect_of("swing", on_map.setup) not in effects
    assert on_map.answer(view, ("jab", (0, 1))) == codes.BAD_TARGET  # Nobody stands there.
    assert Order("move", cells=np.array([[1, 2], [3, 4]])).cells == ((1, 2), (3, 4))


@pytest.mark.parametrize(("asked", "granted"), [(7, 7), (HUGE, MAX_DURATION)])
def test_a_wait_may_be_given_as_a_pair(battle, asked, granted):
    _, view = battle.requests()[:2]
    assert battle.answer(view, ("wait", asked)) == 0
    battle.advance(1)
    me = battle.truth.fighters[view.id]
    assert (me.doing, me.due) == ("wait", granted)


def test_a_commander_may_give_one_order_several_or_none(battle):
    answers = None, [], "hold", [Order("hold")], ["hold"] * 2, (Order("hold"),) * 2
    none, empty, one, listed, two, paired = (effect_of(each, battle.setup, 0) for each in answers)
    assert none == empty != one == listed != two == paired


def test_a_commanders_timer_that_passes_while_it_thinks_does_not_turn_the_clock_back(battle):
    view = battle.requests()[0]
    battle.answer(view, [Order("wait", ticks=15), Order("hold")])
    battle.answer(battle.requests()[2], "jab")  # The hit wakes it on tick 10.
    while view not in battle.requests() or view.tick == 0:
        battle.advance()
    assert view.tick == 10
    while battle.tick < 30:
        battle.advance(30)
    battle.answer(view, None)
    battle.advance()
    assert (view.tick, view.alerts) == (31, ["timer"])


def test_only_an_open_request_can_be_answered(battle):
    view = battle.requests()[1]
    other_battle = begin(battle.setup)
    other_battle.advance()
    for other in None, other_battle.requests()[1], View(view.bout, view.id):
        with pytest.raises(ValueError, match="no open request"):
            battle.answer(other, "wait")


def test_a_copy_of_a_fighter_stays_as_it_was(battle):
    _, view, enemy_view = battle.requests()[:3]
    before = copy.copy(view.me)
    battle.answer(enemy_view, "jab")
    battle.advance()
    assert (before.hp, view.me.hp, view.me.max_hp) == (20, 15, 20)


def call_everything(thing, arguments):
    """Read each public attribute, call each method with each set of arguments, and count errors."""
    errors = 0
    for name in ("__repr__", "__copy__", *(name for name in dir(thing) if name[0] != "_")):
        for argument in arguments:
            try:
                member = getattr(thing, name)
                if callable(member):
                    member(*argument)
            except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
                errors += 1
    return errors


def test_careless_calls_raise_ordinary_errors(battle):
    # The bout also has views of a warrior that has not been bought, and its enemy is unseen.
    views = [view for bout in battle.bouts for view in bout.every_view]
    fighters = views[0].knowledge.fighters
    values = [None, -1, HUGE, 10**6, "jab", "go", (0, 0), (HUGE, -1), (), 1.5, *fighters]
    arguments = [(), *((value,) for value in values), *((value, value) for value in values)]
    for thing in (*views, *fighters, *battle.bouts, battle.requests()[0].unit, views[0].dice):
        assert call_everything(thing, arguments) > 0
    assert all(battle.answer(view, "wait") == 0 for view in battle.requests())
    assert battle.advance()


@pytest.mark.parametrize("kind", [View, UnitView, Bout, Fighter])
def test_no_face_can_be_made_without_its_records(kind):
    with pytest.raises(TypeError):
        kind.__new__(kind)


@pytest.mark.parametrize("kind", [Order, vbattle.ForwardModel])
def test_an_object_that_was_never_set_up_raises_ordinary_errors(kind):
    assert (
        call_everything(kind.__new__(kind), [(), (0,), ("jab",), ((0, 0),), ((0, 0), (0, 0))]) > 0
    )


def test_a_view_of_a_battle_long_over_still_answers():
    kept = []

    class ViewKeeper(vbattle.Mind):
        def decide(self, view):
            model = vbattle.ForwardModel(view)
            kept.extend([view, view.me, view.bout, view.dice, copy.copy(view.me), model.view(0)])
            return "wait", 200

        def command(self, view):
            kept.extend([view, view.unit, view.task, *view.sides, vbattle.Survey(view)])
            return "hold"

    scenario = tournament(True)
    scenario["factions"]["red"] |= {"mind": "keeper", "commander": "keeper"}
    mind_factories = {"keeper": lambda _: ViewKeeper()}
    with TournamentRunner(
        load_tournament(scenario, {"battles": 3}), mind_factories=mind_factories
    ) as runner:
        runner.play()
    del runner
    gc.collect()
    vbattle.run("skirmish", battles=2)  # It would take over any memory that had been freed.
    for thing in kept:
        call_everything(thing, [(), (0,), ("jab",), ((0, 0),), ((0, 0), (1, 0))])
    assert {each.me.max_hp for each in kept if isinstance(each, View)} == {SOLDIER["hp"]}


def test_the_base_mind_says_what_is_missing(battle):
    with pytest.raises(NotImplementedError, match="has no decide"):
        vbattle.Mind().decide(battle.requests()[1])
    with pytest.raises(AttributeError):
        vbattle.Mind().command(None)


def test_the_largest_numbers_that_a_file_allows_do_not_overflow():
    most = {"hp": MAX_POINTS, "ep": MAX_POINTS, "stun": MAX_POINTS}
    modifier = {"ticks": MAX_DURATION, "hit": 2, "block": 2, "damage": 100, "ap": 100}
    giant = SOLDIER | {"hp": MAX_POINTS, "ep": MAX_POINTS, "move": {"ap": MAX_DURATION}}
    giant["actions"] = {
        "rage": {"kind": "misc", "ap": 1, "modifier": modifier},
        "smite": {"kind": "offensive", "ap": 1, "ep": MAX_POINTS, "hit": 1, "damage": most}
        | {"range": MAX_RANGE},
    }
    peak = {"height": 20, "exhaustion": 100, "mobility": 100}
    grid = ["n" * 15] * 3 + ["." * 15]
    red = {"warriors": [{"warrior": giant, "at": [x, y]} for x in range(15) for y in range(2)]}
    blue = {"warriors": [{"warrior": giant, "at": [x, 3]} for x in range(2)]}
    board = {"grid": grid, "terrains": {"hill": peak}}
    factions = {"red": red, "blue": blue}
    battle = begin(setup_of({"map": board, "stop": {"ticks": 101}, "factions": factions}))
    walker, victim = 29, 30
    while battle.advance():
        for view in battle.requests():
            second = ("go", (14, 2)) if view.id == walker else ("smite", victim)
            orders = {0: "rage", 1: second} if view.faction == "red" else {}
            assert battle.answer(view, orders.get(view.tick, ("wait", MAX_DURATION))) == 0
    true_fighters = battle.truth.fighters
    assert true_fighters[walker].due == 1 + 1_000_000_000
    assert true_fighters[0].ep == MAX_POINTS - 100 * MAX_POINTS
    assert (true_fighters[victim].hp, true_fighters[victim].ep) == (0, MAX_POINTS - 29 * MAX_POINTS)
