"""`vbattle check FILE`, on samples, on bundled files and on the manual's examples."""

import json
import subprocess

import pytest

from tests.support.files import edited, write
from tests.support.manual import Page
from vbattle_runner.conformance.runner import _command_for
from vbattle_runner.tournament.loader import bundled, load_tournament
from vbattle_schemas.fields import Model
from vbattle_schemas.files import army, tournament, warrior

pytestmark = pytest.mark.usefixtures("among_samples")

PAGE = Page("docs/reference/files.md")


@pytest.fixture
def check(vbattle):
    def run(*arguments, status=0):
        printed = vbattle("check", *arguments, status=status)
        return json.loads(printed) if "--json" in arguments else printed

    return run


def test_the_kind_is_told_from_the_content(check):
    write("field.txt", ". . . .\n . . . .\n. . . .\n")
    assert check("knight.yaml").startswith("knight.yaml: a valid warrior, knight\n  hp: 100\n")
    assert "factions: Peña (wolf), no (script)" in check("duel.properties")
    assert check("field.txt", "--json")["summary"]["cells"] == 12
    assert "not a tournament" in check(write("other.yaml", "a: 1"), status=2)
    assert "Did you mean 'factions'?" in check(edited("duel.yaml", "factions", "faction"), status=2)


@pytest.mark.parametrize(
    ("kind", "name"),
    [(kind, name) for kind in ("warrior", "map", "tournament") for name in bundled(f"{kind}s")],
)
def test_bundled_files_pass(check, kind, name):
    assert check(str(bundled(f"{kind}s")[name]), "--json")["kind"] == kind


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("ep: 1}", "stun: 4}", "11: knight's jab stuns for 4 ticks and takes only 4"),
        ("hit: 0.8", "hit: 0", "10: knight's jab never hits."),
        ("{hp: 20}", "{}", "14: knight's shoot does no damage."),
        (
            "requires: loaded",
            "requires: loded",
            "14: knight's shoot requires 'loded', which nothing grants. Did you mean 'loaded'?",
        ),
    ],
)
def test_warnings_about_a_warrior(check, old, new, warning):
    assert check("knight.yaml", "--json")["warnings"] == []
    [said] = check(edited("knight.yaml", old, new), "--json")["warnings"]
    assert said.startswith(f"knight.yaml:{warning}")


def test_a_tournament_warns_once_of_a_warrior_that_it_names_twice(check):
    edited("knight.yaml", "hit: 0.8", "hit: 0")
    assert check("duel.yaml", "--set", "sight=3", "--json")["warnings"] == [
        "duel.yaml:8: knight's jab never hits.",
        "--set sight=3: sight has no effect without a map.",
    ]


def test_a_tournaments_minds_are_loaded(check):
    assert "duel.yaml:9" in check(edited("duel.yaml", "wolf", "wolff"), status=2)


def test_the_manuals_examples(check):
    for name in PAGE.write_files():
        assert check(name, "--json")["warnings"] == []
    first = load_tournament("first.yaml").tournament
    assert load_tournament("first.json").tournament == first
    assert load_tournament("first.properties").tournament == first
    commands = [words[1:] for words in PAGE.commands() if words[0] == "check"]
    assert commands
    for command in commands:
        assert "a valid tournament" in check(*command)


def test_the_manuals_error_is_what_is_printed(check):
    [knight] = [each.text for each in PAGE.examples if each.file == "knight.yaml"]
    write("knight.yaml", knight.replace("100", "lots").replace("hit", "hitt", 1))
    assert check("knight.yaml", status=2) in PAGE.blocks("text")


def test_the_manual_names_every_key():
    models = [
        value
        for module in (warrior, army, tournament)
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Model)
        if value.__module__ == module.__name__
    ]
    keys = [key for model in models for key in model.model_fields]
    assert [key for key in keys if f"`{key}`" not in PAGE.text] == []


def test_a_python_mind_is_served_even_beside_a_folder_called_vbattle(tmp_path):
    (tmp_path / "vbattle").mkdir()
    (tmp_path / "vbattle/__init__.py").touch()
    done = subprocess.run([*_command_for("fencer"), "--help"], cwd=tmp_path, capture_output=True)
    assert b"--once" in done.stdout
