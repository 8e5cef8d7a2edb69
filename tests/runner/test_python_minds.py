"""What a mind written in Python is told, and what becomes of its mistakes."""

import json

import pytest

import vbattle
from tests.support.runs import tournament, vbattle_command, write
from vbattle_recorder.store import Store

JABS = {"use": "script", "actions": ["jab"]}
WAITS = {"use": "script", "actions": ["wait"]}


class EventRecorder(vbattle.Mind):
    def __init__(self, verb="jab"):
        self.verb = verb
        self.events, self.endings = [], []

    def decide(self, view):
        return self.verb

    def feedback(self, view, event):
        self.events.append(event)

    def end(self, bout):
        self.endings.append((bout.result, bout.reason, bout.reward, bout.views[0].me.alive))


def test_a_dead_warriors_mind_hears_the_blows_and_the_end_but_no_roll():
    mind = EventRecorder("wait")
    vbattle.run(tournament(JABS, JABS, battles=3), minds={"a": mind})
    assert mind.endings == [("loss", "death", -1, False)] * 3
    hits = [event for event in mind.events if event.outcome == "hit"]
    assert [(hit.actor, hit.target, hit.verb, hit.hp_damage) for hit in hits] == [
        (1, 0, "jab", 4)
    ] * 9
    assert all(event.roll is None for event in mind.events)


@pytest.mark.parametrize("ticks", [0, 10])
def test_the_time_limit_is_told_apart_from_death(ticks):
    mind = EventRecorder("wait")
    vbattle.run(tournament(WAITS, WAITS, battles=1, stop={"ticks": ticks}), minds={"a": mind})
    assert mind.endings == [("draw", "ticks", 0, True)]


def test_a_mind_may_hear_all_that_its_faction_perceives():
    mind, curious = EventRecorder(), EventRecorder()
    curious.hears_all = True
    for each in (mind, curious):
        vbattle.run(tournament(battles=1), minds={"a": each})
    assert "declare" not in {event.kind for event in mind.events}
    assert {event.actor for event in curious.events if event.kind == "declare"} == {0, 1}


class RememberingMind(vbattle.Mind):
    seen = None

    def begin(self, bout):
        self.memory.setdefault("battles", []).append(bout.number)
        RememberingMind.seen = list(self.memory["battles"])

    def decide(self, view):
        return "jab"


def test_memory_lasts_across_battles_and_runs(tmp_path):
    for _ in range(2):
        vbattle.run(tournament(battles=2), minds={"a": RememberingMind}, db=tmp_path / "v.db")
    assert RememberingMind.seen == [0, 1, 0, 1]
    vbattle.run(tournament(battles=1), minds={"b": RememberingMind}, db=tmp_path / "v.db")
    assert RememberingMind.seen == [0]


def test_memory_that_is_not_json_is_named():
    class NonJsonMemory(EventRecorder):
        def begin(self, bout):
            self.memory["tools"] = {print}

    with pytest.raises(vbattle.VBattleError, match="the mind of a: its memory"):
        vbattle.run(tournament(battles=1), minds={"a": NonJsonMemory})


def test_an_illegal_order_waits_a_tick_and_is_counted_and_explained():
    mind = EventRecorder("fireball")
    mind.decide = lambda view: "fireball" if view.tick else "wait"
    results = vbattle.run(tournament(WAITS, WAITS, battles=2, stop={"ticks": 5}), minds={"a": mind})
    [fault] = results.faults
    assert (fault["faction"], fault["kind"], fault["count"]) == ("a", "illegal", 8)
    assert "'fireball' was refused" in fault["message"]
    assert "legal: wait, rest, jab, guard" in fault["message"]
    assert [event.tick for event in mind.events if event.kind == "refuse"] == [1, 2, 3, 4] * 2


@pytest.fixture
def project(tmp_path):
    """A tournament whose mind prints, imports its neighbour, and raises at tick 0."""
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "favourite_verb.py").write_text("VERB = 'jab'\n")
    (folder / "mine.py").write_text(
        "import vbattle\n"
        "from favourite_verb import VERB\n"
        "class Mine(vbattle.Mind):\n"
        "    def __init__(self, caution=0):\n"
        "        print('thinking')\n"
        "    def decide(self, view):\n"
        "        return VERB if 1 / view.tick else 'wait'\n"
    )
    return write(folder, tournament({"use": "mine.py:Mine", "caution": 2}, "random", battles=5))


def test_a_mind_that_raises_is_named_with_its_traceback_and_the_run_goes_on(project, tmp_path):
    done = vbattle_command("run", project, "--json", cwd=tmp_path)
    results = json.loads(done.stdout)
    assert results["battles"] == 5
    assert {row["faction"]: row["faults"] for row in results["standings"]} == {"a": 5, "b": 0}
    assert "the mind of a, in battle 0:0, tick 0" in done.stderr
    assert 'mine.py", line 7' in done.stderr
    assert "ZeroDivisionError" in done.stderr


def test_strict_stops_at_the_first_fault(project, tmp_path):
    done = vbattle_command("run", project, "--strict", cwd=tmp_path, status=1)
    assert "ZeroDivisionError" in done.stderr


def test_a_misspelt_option_gets_a_suggestion(project):
    with pytest.raises(vbattle.InputError, match="Did you mean 'caution'"):
        vbattle.run(project, set={"factions.a.mind.cation": 1})


def test_another_package_can_register_a_mind(tmp_path, monkeypatch):
    (tmp_path / "other_minds.py").write_text(
        "import vbattle\nclass Jabber(vbattle.Mind):\n    def decide(self, view): return 'jab'\n"
    )
    info = tmp_path / "other_minds-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: other-minds\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[vbattle.minds]\njabber = other_minds:Jabber\n")
    monkeypatch.syspath_prepend(tmp_path)
    registered = vbattle.run(tournament("jabber", "random"))
    assert registered.digest == vbattle.run(tournament(JABS, "random")).digest


@pytest.mark.parametrize("mind", ["wolf", dict, None])
def test_what_is_no_mind_is_refused(mind):
    with pytest.raises(vbattle.InputError, match=r"should be a vbattle\.Mind"):
        vbattle.run("duel", minds={"red": mind})


def test_a_malformed_note_says_so_and_changes_no_battle(tmp_path):
    class Sloppy(vbattle.Mind):
        def decide(self, view):
            view.note(plan={"made": "soon"})
            return "swing"

    kept, unkept = (
        vbattle.run("duel", battles=2, set={"replays": replays}, minds={"red": Sloppy}, db=db)
        for replays, db in (("all", tmp_path / "v.db"), (0, None))
    )
    assert (kept.digest, kept.faults) == (unkept.digest, [])
    with Store(tmp_path / "v.db") as store:
        [note, *_] = store.replay(kept.run, 0, 0).notes
    assert note.text.startswith("This note is malformed") and "made" in note.text
