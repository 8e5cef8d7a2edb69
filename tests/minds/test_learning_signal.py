"""What a learner is told, and exactly what it makes of it."""

import pytest

import vbattle
from tests.support.duels import attack, duel, rows, script, trained, warrior
from vbattle_minds.tabular.policy import state_of

LEARNERS = ["q", "phc", "wolf", "tersq"]
POKER = warrior(hp=100, poke=attack(ap=10, hp=1))
ONE_ACTION = {"use": "q", "alpha": 0.5, "gamma": 0.9, "actions": ["poke"]}


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "learned.json"


@pytest.fixture
def one_value_learner(tmp_path):
    """A learner with one state and one action, so one value."""
    (tmp_path / "flat.py").write_text("def state(view):\n    return 'always'\n")
    return ONE_ACTION | {"encoding": f"{tmp_path / 'flat.py'}:state"}


def value_after(path, mind, killer_ap, **fields):
    killer = warrior(hp=100, name="killer", slay=attack(ap=killer_ap, hp=500))
    fields |= {"stop": {"ticks": 15}, "reward": {"damage_dealt": 1}}
    [row] = rows(trained(path, mind, script("slay"), POKER, killer, **fields))
    return row["values"][0]


def test_death_leaves_no_future_value(saved, one_value_learner):
    first = 0.5 * 1  # The poke at tick 10. It dies at tick 15.
    assert value_after(saved, one_value_learner, 15) == first + 0.5 * (-1 - first)


def test_a_time_limit_keeps_the_future_value(saved, one_value_learner):
    first = 0.5 * 1
    assert value_after(saved, one_value_learner, 16) == first + 0.5 * (0 + 0.9 * first - first)


@pytest.mark.parametrize(("killer_ap", "told"), [(15, ("loss", "death")), (16, ("draw", "ticks"))])
def test_a_mind_is_told_whether_death_or_the_clock_ended_it(killer_ap, told):
    endings = []

    class Listener(vbattle.Mind):
        def decide(self, view):
            return "poke"

        def end(self, bout):
            endings.append((bout.result, bout.reason))

    killer = warrior(name="killer", slay=attack(ap=killer_ap, hp=500))
    duel("random", script("slay"), POKER, killer, stop={"ticks": 15}, minds={"red": Listener})
    assert endings == [told]


def test_idling_while_the_enemy_recovers_earns_nothing(saved):
    medic = warrior(hp=50, name="medic", heal={"kind": "misc", "ap": 2, "heal": 5})
    rewards = []

    class Idler(vbattle.Mind):
        def decide(self, view):
            rewards.append((view.reward, view.enemy.hp))
            return "rest" if view.tick else "hit"

    fields = {"reward": {"damage_dealt": 1, "damage_taken": -1, "healing": 1}}
    fields |= {"stop": {"ticks": 30}, "warrior": warrior(hit=attack(ap=1, hp=30)), "foe": medic}
    duel("random", script("heal"), minds={"red": Idler}, **fields)
    assert rewards[1] == (30, 20)
    assert rewards[-1][1] == 50
    assert {reward for reward, _ in rewards[2:]} == {0}

    learned = trained(saved, {"use": "q", "actions": ["rest", "wait"]}, script("heal"), **fields)
    assert {value for row in rows(learned) for value in row["values"]} == {0}


@pytest.mark.parametrize("hexmap", [None, "glade"])
def test_states_stay_in_the_table_under_overkill_and_exhaustion(hexmap):
    blows = {f"blow{n}": attack(1 + n, n * 3, 0.5, ep=40 * (n % 2), stun=n) for n in range(20)}
    drain = {"kind": "offensive", "ap": 1, "hit": 0.5, "damage": {"ep": 30}, "grants": ["a", "c"]}
    brute = warrior(hp=20, ep=3, slay=attack(9, 1_000_000, 0.3), drain=drain, **blows)
    states, lowest = set(), [0, 0]

    class Probe(vbattle.Mind):
        def decide(self, view):
            self.look(view)
            return view.dice.choice(view.choices)

        def end(self, bout):
            self.look(bout.views[0])

        def look(self, view):
            states.add(state_of(view))
            lowest[:] = min(lowest[0], view.me.hp), min(lowest[1], view.me.ep)

    results = duel("random", "wolf", brute, battles=300, map=hexmap, minds={"red": Probe})
    assert results.standing("red")["losses"] > 0
    assert lowest[1] < 0
    assert len(states) > 20
    assert 0 <= min(states) <= max(states) < 2**17


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_learner_takes_its_one_legal_action(saved, learner):
    gunner = warrior(
        load={"kind": "misc", "ap": 1, "requires": "empty", "consumes": "empty", "grants": "full"},
        fire=attack(1, 1) | {"requires": "full", "consumes": "full", "grants": "empty"},
    ) | {"states": ["empty"]}
    mind = {"use": learner, "actions": ["load", "fire"]}
    results = duel(mind, script("rest"), gunner, stop={"ticks": 20}, battles=50)
    assert results.standing("red")["wins"] == 50  # Ten shots, with no tick to spare.


@pytest.mark.parametrize("learner", LEARNERS)
def test_with_nothing_legal_a_learner_waits_and_still_learns_the_result(saved, learner):
    one_shot = warrior(fire=attack(1, 1) | {"requires": "full", "consumes": "full"})
    killer = warrior(name="killer", slay=attack(ap=3, hp=500))
    mind = {"use": learner, "actions": ["fire"]}
    learned = trained(saved, mind, script("slay"), one_shot | {"states": "full"}, killer, battles=9)
    assert learned["tables"]["pupil"]["choices"] == ["fire", "wait"]
    assert rows(learned)[0]["values"][0] < 0
