"""`rules`: its file, its decisions, its tasks from above, its credit and its evolution."""

import json
from random import Random

import pytest

import vbattle
from tests.support.manual import Page
from tests.support.simulated_run import SimulatedBroker
from vbattle import Order
from vbattle_minds.rule_based.actions import ACTIONS
from vbattle_minds.rule_based.breeder import crossover, mutate
from vbattle_minds.rule_based.commander import Rules
from vbattle_minds.rule_based.credit import merge_credit
from vbattle_minds.rule_based.measures import FAR, MEASURES
from vbattle_minds.rule_based.rulebook import Book, default_rulebook
from vbattle_runner.tournament.check_file import check
from vbattle_world.breeder import FitnessResult


def rulebook(*rules):
    """A rulebook's JSON. Each rule is "conditions: action", or an action."""
    return {"rules": [dict(zip(("do", "when"), r.split(": ")[::-1], strict=False)) for r in rules]}


class RecordedRules(Rules):
    """A commander that keeps its notes and its orders."""

    def __init__(self, *rules, **options):
        super().__init__(**options)
        self.orders = []
        if rules:
            self.load(rulebook(*rules))

    def command(self, view):
        orders = super().command(view)
        self.orders += [(view.tick, each) for each in orders if each.verb != "wait"]
        return orders

    def end(self, bout):
        super().end(bout)
        self.notes = [note for note in bout.notes or [] if note.text]


IDLE = {"use": "script", "actions": [["wait", 100]]}


def corridor(red, ticks=60, blue="archer", blue_mind=IDLE):
    """Red's squad stands at one end of a corridor, and one enemy at the other."""
    return {
        "seed": 1,
        "battles": 1,
        "map": {"grid": "1 1 . . . . . . . . . . . . 2\n 1 1 . . . . . . . . . . . . 2"},
        "stop": {"ticks": ticks},
        "factions": {
            "red": {"mind": "soldier", **red},
            "blue": {
                "mind": blue_mind,
                "warriors": [{"warrior": blue, "at": [14, 0]}],
            },
        },
    }


@pytest.fixture
def named(monkeypatch):
    """Gives a name by which a tournament can use a commander object of the test's."""

    def name(key, mind):
        kind = type(key, (vbattle.Mind,), {"stateless": False})
        kind.command = lambda self, view: mind.command(view)
        kind.end = lambda self, bout: mind.end(bout)
        monkeypatch.setattr(vbattle, key, kind, raising=False)
        return f"vbattle:{key}"

    return name


@pytest.fixture
def fight(named, tmp_path):
    def run(commander, warriors=("swordsman", "archer"), fog=False, **more):
        red = {"warriors": list(warriors), "commander": named("Squad", commander)}
        tournament = corridor(red, **more) | {"replays": 1, "fog": fog}
        return vbattle.run(tournament, db=tmp_path / "notes.db", strict=True)

    return run


def test_the_first_rule_that_holds_and_can_be_done_fires_and_is_noted(fight):
    rules = RecordedRules("tick >= 20 and distance > 3: advance", "attack_weakest", "hold")
    fight(rules)
    assert rules.orders[:2] == [(0, Order("hold")), (20, Order("attack", (14, 0)))]
    assert rules.notes[0].text == "rule 3: hold"
    later = next(note for note in rules.notes if note.tick == 20)
    assert later.text == "rule 1: when tick >= 20 and distance > 3, advance"
    assert later.values.keys() == {"tick", "distance"}


def test_with_no_rule_to_follow_a_squad_attacks(fight):
    rules = RecordedRules("tick > 999: hold")
    fight(rules)
    assert rules.orders == [(0, Order("attack"))]


def test_the_measures_have_the_values_of_a_known_position(fight):
    rules = RecordedRules(" and ".join(f"{name} > -999" for name in MEASURES) + ": hold")
    warriors = [{"warrior": "swordsman", "at": [8, 0]}, {"warrior": "crossbowman", "at": [8, 1]}]
    fight(rules, warriors, ticks=3)
    assert rules.notes[0].values == pytest.approx(
        dict.fromkeys(["lead", "apart", "under_fire", "army_under_fire", "objective", "tick"], 0)
        | {"distance": 6, "gap": 6, "odds": 113 / 153, "health": 1, "energy": 1}
        | {"shooters": 0.5, "enemy_shooters": 1, "pace": 5}
    )


def test_the_commander_knows_nothing_of_an_enemy_in_fog(fight):
    rules = RecordedRules("distance > 0: advance")
    fight(rules, ["swordsman"], fog=True, ticks=200)
    distances = [note.values["distance"] for note in rules.notes]
    assert distances[0] == FAR
    assert distances[-1] == 1


@pytest.mark.parametrize("action", ACTIONS)
def test_each_action_is_legal_with_a_map_or_without(action, tmp_path):
    (tmp_path / "one.json").write_text(json.dumps(rulebook(f"distance < 6: {action}", "advance")))
    commander = {"use": "rules", "load": str(tmp_path / "one.json"), "learn": True}
    changes = {"factions.red.commander": commander | {"save": str(tmp_path / "out.yaml")}}
    vbattle.run("duel", battles=1, set=changes, strict=True)
    vbattle.run("squads", battles=1, set=changes | {"stop.ticks": 90}, strict=True)
    assert Rules.read_file(tmp_path / "out.yaml")["rules"][0]["fired"] > 0


@pytest.mark.parametrize("scenario", ["flag", "company"])
def test_the_commander_commands_an_army_that_recruits_or_is_nested(scenario):
    factions = {"red": {"mind": "soldier", "commander": "rules"}, "blue": {"mind": "random"}}
    results = vbattle.run(scenario, battles=1, set={"factions": factions}, strict=True)
    assert results.standing("red")["wins"] == 1


def orders_given(named, rules, orders, ticks):
    """What a squad's commander orders after tick 0, under a superior who gives these orders."""

    class Superior(vbattle.Mind):
        def command(self, view):
            return [Order("wait", ticks=1), *orders.get(view.tick, [])]

    squad = {"name": "squad", "warriors": ["swordsman"], "commander": named("Squad", rules)}
    red = {"units": [squad], "commander": named("Superior", Superior())}
    vbattle.run(corridor(red, ticks), strict=True)
    return [order for tick, order in rules.orders if tick > 0]


def test_a_task_from_above_overrides_the_rules_until_a_bare_attack(named):
    rules = RecordedRules("tick < 1: hold", "take_cover")
    orders = orders_given(named, rules, {0: [Order("move", (5, 0))], 60: [Order("attack")]}, 70)
    assert [order.verb for order in orders[:2]] == ["move", "cover"]
    assert rules.orders[2][0] == 61


def test_the_rules_take_over_when_an_attack_has_arrived(named):
    rules = RecordedRules("hold")
    orders = orders_given(named, rules, {0: [Order("attack", (6, 0))]}, 50)
    assert orders == [Order("attack", (6, 0)), Order("hold")]
    assert rules.orders[-1][0] >= 12


def test_rules_are_credited_with_what_follows_them(fight):
    winner = RecordedRules("tick < 100: hold", "attack")
    fight(winner, ticks=400)
    waiting, fighting = winner.save()["rules"]
    assert 0 < waiting["credit"] < fighting["credit"]
    assert waiting["fired"] >= 20

    loser = RecordedRules("attack")
    fight(loser, ["healer"], ticks=400, blue="knight", blue_mind="soldier")
    assert loser.save()["rules"][0]["credit"] < -0.5


def credited_rulebook(*rules):
    """A rulebook from triples of a rule, its credit and its firings."""
    data = rulebook(*(rule for rule, _, _ in rules))
    for entry, (_, credit, fired) in zip(data["rules"], rules, strict=True):
        entry.update(credit=credit, fired=fired)
    return Book.model_validate(data)


def test_credit_from_several_evaluations_is_weighed_by_firings():
    start, *trials = (credited_rulebook(("hold", *pair)) for pair in [(0, 10), (1, 40), (-1, 20)])
    assert merge_credit(start, trials) == credited_rulebook(("hold", 0.5, 50))


def test_credit_steers_mutation_and_crossover():
    rules = credited_rulebook(
        ("gap < 5: hold", 1, 9), ("odds < 0.5: flank", -1, 9), ("tick < 40: hold", 0, 0)
    )
    rng = Random(1)
    mutants = [mutate(rules.rules, rng).rules for _ in range(300)]
    good, poor, idle = (sum(rule not in each for each in mutants) for rule in rules.rules)
    assert poor > 2 * good > idle == 0
    ours = credited_rulebook(("advance", 0, 1)).rules
    credits = [crossover(ours, rules.rules, [0, 1], rng).rules[0].credit for _ in range(100)]
    assert credits.count(1) > 2 * credits.count(-1)


def generations(breeder, count):
    """Evolves for rules that flank, each of which has fired. Returns the last generation."""
    for _ in range(count):
        rulebooks = [each.genome["rules"] for each in breeder.ask()]
        saved = [{"rules": [r | {"fired": r.get("fired", 0) + 1} for r in b]} for b in rulebooks]
        flanks = [sum(rule["do"] == "flank" for rule in rules) for rules in rulebooks]
        breeder.tell([FitnessResult(score, [s]) for score, s in zip(flanks, saved, strict=True)])
    return breeder.ask()


def test_evolution_climbs_resumes_and_gives_files_that_read_back(tmp_path):
    first = Rules().breeder(8, 1)
    assert first.ask()[0].genome == default_rulebook().as_json()
    generations(first, 20)
    resumed = Rules().breeder(8, 1)
    resumed.load(json.loads(json.dumps(first.save())))
    last = generations(resumed, 20)
    assert last == generations(first, 20)
    assert str(last[0].genome).count("flank") >= 3
    for genome, _ in last:
        (tmp_path / "rules.txt").write_text(first.describe(genome))
        assert Rules.read_file(tmp_path / "rules.txt") == genome


def run_with(text, folder):
    (folder / "mine.yaml").write_text(text, encoding="utf-8")
    commander = {"use": "rules", "load": str(folder / "mine.yaml")}
    return vbattle.run("squads", battles=1, set={"factions.red.commander": commander}, strict=True)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("{when: ods < 0.4, do: hold}", "no measure 'ods'. Did you mean 'odds'?"),
        ("{do: retreat}", "no action 'retreat'"),
        ("{when: odds = 1, do: hold}", "'odds = 1' is not a condition"),
        ("{when: odds < 40, do: hold}", "odds is at most 1. Did you mean 40%?"),
        ("{when: gap < near, do: hold}", "gap is compared with a number, not with 'near'"),
        ("{when: gap < 1e999, do: hold}", "gap is compared with a number"),
        ("{when: gap < 2 or odds < 0.4, do: hold}", "write a rule for each case"),
        ("{when: 3, do: hold}", "should be conditions"),
        ("{when: gap < 2}", "do: is required"),
        ("{wen: gap < 2, do: hold}", "Did you mean 'when'?"),
    ],
)
def test_a_bad_rule_is_refused_with_its_line(tmp_path, rule, cause):
    with pytest.raises(vbattle.InputError) as refusal:
        run_with(f"rules:\n  - do: attack\n  - {rule}\n", tmp_path)
    assert "mine.yaml:3: rules.1" in str(refusal.value)
    assert cause in str(refusal.value)


def test_conditions_may_be_spelt_as_people_do():
    written = {"when": ["Under fire≥40%", "odds<0,5 AND gap <3"], "do": "Fall back"}
    [rule] = Book.model_validate({"rules": [written]}).rules
    assert str(rule) == "when under_fire >= 0.4 and odds < 0.5 and gap < 3, fall_back"


def test_the_page_lists_every_word_and_shows_the_default_rules(tmp_path):
    page = Page("docs/reference/squad-rules.md")
    words = [*MEASURES, *ACTIONS, *Rules.Options.model_fields]
    assert [word for word in words if f"`{word}`" not in page.text] == []
    examples = [text for text in page.blocks("yaml") if "\nrules:" in f"\n{text}"]
    digests = [run_with(text, tmp_path).digest for text in examples]
    assert digests[0] == vbattle.run("squads", battles=1).digest


def test_evolve_gives_a_file_of_credited_rules(tmp_path):
    sizes = {"generations": 2, "population": 4, "battles": 1, "judge_battles": 0}
    scenario = corridor({"warriors": ["swordsman", "archer"]}, ticks=150)
    evolved = vbattle.evolve(
        "rules", scenario, slot="commander", output=tmp_path, strict=True, **sizes
    )
    text = (tmp_path / "champion.txt").read_text()
    assert "credit: " in text
    changes = {"factions.red.commander": evolved.mind}
    assert run_with(text, tmp_path).digest == vbattle.run("squads", battles=1, set=changes).digest


def test_check_warns_of_a_rule_that_is_hidden(tmp_path):
    rules = rulebook(
        "gap < 5: hold", "odds < 0.5: flank", "gap <= 5: flank", "gap < 3 and odds < 0.2: support"
    )
    (tmp_path / "mine.json").write_text(json.dumps(rules, indent=1))
    checked = check(str(tmp_path / "mine.json"))
    assert checked.summary["rule 1"] == "when gap < 5, hold"
    [warning] = checked.warnings
    assert warning.endswith("mine.json:15: this rule never fires, as rule 1 comes first.")


def test_the_commander_plays_the_same_over_a_broker():
    table, few = SimulatedBroker(), {"battles": 1}
    table.serve("bob", "rules")
    remote = table.play("squads", few | {"factions.red.commander": {"remote": "bob"}})
    assert remote.digest == vbattle.run("squads", set=few).digest
