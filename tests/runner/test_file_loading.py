"""Finding files, and overriding their fields."""

import json
from pathlib import Path

import pytest

from tests.support.files import SAMPLES, edited, refusal, write
from vbattle_runner.tournament.loader import bundled, load_map, load_tournament, load_warrior

pytestmark = pytest.mark.usefixtures("among_samples")

FIELD = ". . . .\n . . . .\n. . . .\n"


def overridden(*overrides, source="duel.yaml"):
    return load_tournament(source, overrides).tournament


def test_paths_start_from_the_tournament_file():
    edited("knight.yaml", "hp: 100", "hp: 1")
    loaded = load_tournament(SAMPLES / "duel.yaml")
    assert loaded.folder == SAMPLES
    assert loaded.tournament.factions["no"].warriors[0].warrior.hp == 100
    assert loaded.where(("factions", "no", "mind", "use")) == f"{SAMPLES / 'duel.yaml'}:13"


def test_a_missing_warrior_names_the_line_that_asks_for_it():
    message = refusal(load_tournament, edited("duel.yaml", "[knight.yaml]", "[knigth.yaml]"))
    assert message.startswith("duel.yaml:8: factions.Peña.warriors.0: there is no file")
    assert message.endswith("Did you mean 'knight.yaml'?")


@pytest.mark.parametrize("source", ["duel.properties", "lenient.yaml", *bundled("tournaments")])
def test_a_resolved_tournament_loads_again_unchanged(source):
    dump = load_tournament(source).tournament.model_dump(mode="json")
    Path("knight.yaml").unlink()
    for again in (dump, write("again.json", json.dumps(dump))):
        assert load_tournament(again).tournament.model_dump(mode="json") == dump


@pytest.mark.parametrize("name", bundled("warriors"))
def test_bundled_warriors_load_by_name(name):
    group = overridden(f"factions.no.warriors={name}").factions["no"].warriors[0]
    assert group.warrior == load_warrior(bundled("warriors")[name])


def test_a_bundled_map_loads_by_name_unless_a_file_has_that_name():
    assert overridden("map=bridge").map == load_map(bundled("maps")["bridge"])
    assert refusal(overridden, "map=brigde").endswith("Did you mean 'bridge'?")
    assert len(overridden(f"map={write('bridge', FIELD)}").map.cells) == 12


def test_a_map_by_path_in_place_and_resolved():
    rows = load_map(write("field.txt", FIELD)).rows
    assert [len(row) for row in rows] == [4, 4, 4]
    for spec in ("field.txt", Path("field.txt"), {"file": "field.txt"}, FIELD):
        tournament = load_tournament("duel.yaml", {"map": spec}).tournament
        assert tournament.map.rows == rows
        assert load_tournament(tournament.model_dump(mode="json")).tournament == tournament


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("file: bridge\n  terains: {}", "duel.yaml:7: map.terains: unknown key."),
        ("generate: nothing", "duel.yaml:5: map: unknown generator"),
    ],
)
def test_a_mistake_in_a_map_written_in_place_has_the_tournaments_line(keys, message):
    edited("duel.yaml", "stop:", f"map:\n  {keys}\nstop:")
    assert refusal(overridden).startswith(message)


def test_overrides_apply_in_order():
    tournament = overridden("battles=5", "battles=2e3", "time.bank=3", "description=a, b=c")
    assert (tournament.battles, tournament.time.bank, tournament.description) == (2000, 3, "a, b=c")


@pytest.mark.parametrize("path", ["0.hp", "0.warrior.hp"])
def test_an_override_changes_one_use_of_a_warrior_file(path):
    for changed, other in (("Peña", "no"), ("no", "Peña")):
        factions = overridden(f"factions.{changed}.warriors.{path}=7").factions
        assert factions[changed].warriors[0].warrior.hp == 7
        assert factions[other].warriors[0].warrior.hp == 100


def test_overrides_reach_through_shorthands():
    factions = overridden(
        "factions.1.warriors[0].actions.poke.range.1=5",
        "factions.1.warriors.0.tags.2=fast",
        "factions.1.mind.weights.poke=2",
        "factions.2.warriors.0.count=3",
        "factions.2.warriors.1=knight.yaml",
        "factions.2.mind.names=a, b",
        "factions.2.objective.count=2",
        source="lenient.yaml",
    ).factions
    warrior = factions["1"].warriors[0].warrior
    assert (warrior.actions["poke"].range, warrior.tags) == ((1, 5), ["foot", "light", "fast"])
    assert (factions["1"].mind.use, factions["1"].mind.options) == (
        "random",
        {"weights": {"poke": 2}},
    )
    assert [group.count for group in factions["2"].warriors] == [3, 1]
    assert factions["2"].mind.options == {"names": ["a", "b"]}
    assert factions["2"].objective.count == 2


def test_changing_a_minds_source_keeps_its_options():
    mind = overridden("factions.Peña.mind.remote=alice").factions["Peña"].mind
    assert (mind.use, mind.remote, mind.options) == (None, "alice", {"alpha": 0.1})


def test_data_from_python_is_neither_changed_nor_shared():
    faction = {"warriors": [load_warrior("knight.yaml")]}
    source = {"factions": {"a": faction, "b": faction}}
    factions = load_tournament(source, {"factions.a.warriors.0.hp": 5}).tournament.factions
    assert [faction.warriors[0].warrior.hp for faction in factions.values()] == [5, 100]
    assert faction == {"warriors": [load_warrior("knight.yaml")]}


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("battles", "write KEY=VALUE"),
        ("battles=0", "battles: should be at least 1, not 0."),
        ("stpo.ticks=1", "stpo: unknown key. Did you mean 'stop'?"),
        ("seed.a=1", "seed is 1, which has no key 'a'."),
        ("factions.Pena.mind=q", "there is no faction 'Pena'. Did you mean 'Peña'?"),
        ("factions.no.warriors.3.hp=1", "factions.no.warriors is a list of 1"),
        (
            "factions.Peña.warriors.0.hp=0",
            "factions.Peña.warriors.0.warrior.hp: should be at least",
        ),
        ("stop={tick: 1}", "stop.tick: unknown key."),
        ("stop={a: [}", "not valid YAML"),
    ],
)
def test_a_bad_override_is_named_in_the_error(override, message):
    assert refusal(overridden, override).startswith(f"--set {override}: {message}")


def test_an_override_is_not_named_for_an_error_in_the_warrior_file_that_it_opens():
    edited("knight.yaml", "ep: 60", "ep: x")
    message = refusal(overridden, "factions.Peña.warriors.0.hp=5", "factions.no.warriors.0.hp=5")
    assert message.count("knight.yaml:3: ") == 2
    assert "--set" not in message


def test_paths_set_in_a_bundled_tournament_start_from_the_current_folder():
    edited("knight.yaml", "hp: 100", "hp: 1")
    loaded = load_tournament("duel", ["factions.red.warriors=[knight.yaml]"])
    assert loaded.folder == Path.cwd()
    assert loaded.tournament.factions["red"].warriors[0].warrior.hp == 1
