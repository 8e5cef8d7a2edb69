"""`vbattle init`: the projects that it writes, and what it refuses."""

import json
import shlex

import jsonschema
import pytest
from ruamel.yaml import YAML

from tests.support.starter_projects import vbattle
from vbattle_runner.scaffold import MIND_FILES, language_named, write_project
from vbattle_runner.tournament.check_file import check
from vbattle_schemas.errors import InputError


def test_the_printed_command_plays_the_python_mind_from_another_folder(tmp_path):
    made = vbattle("init", "my minds/première", cwd=tmp_path)
    program, *arguments = shlex.split(made.stdout.splitlines()[-1])
    played = vbattle(*arguments, "--json", "--strict", cwd=tmp_path)
    assert program == "vbattle"
    results = json.loads(played.stdout)
    assert (results["battles"], results["faults"]) == (1000, [])
    assert {each["faction"] for each in results["standings"]} == {"mine", "fencer"}


@pytest.mark.parametrize("language", MIND_FILES)
def test_a_project_is_valid_and_names_its_schemas(tmp_path, language):
    names = write_project(tmp_path, language)
    assert {MIND_FILES[language], "README.md", "Dockerfile"} <= set(names)
    assert len((tmp_path / MIND_FILES[language]).read_text().splitlines()) <= 50
    for name in ("warrior.yaml", "tournament.yaml"):
        text = (tmp_path / name).read_text()
        schema = tmp_path / text.splitlines()[0].removeprefix("# yaml-language-server: $schema=")
        jsonschema.validate(YAML(typ="safe").load(text), json.loads(schema.read_text()))
        assert check(str(tmp_path / name)).warnings == []


@pytest.mark.parametrize("name", ["warrior.yaml", "schemas"])
def test_nothing_is_written_if_anything_is_in_the_way(tmp_path, name):
    (tmp_path / name).write_text("precious")
    with pytest.raises(InputError, match=f"already has {name}"):
        write_project(tmp_path, "go")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "file").touch()
    refused = vbattle("init", "file", cwd=tmp_path)
    assert (refused.returncode, "cannot write in file" in refused.stderr) == (2, True)


def test_languages_are_known_by_their_usual_names():
    assert [language_named(name) for name in ("JS", "Go")] == ["javascript", "go"]
    with pytest.raises(InputError, match="Did you mean 'python'"):
        language_named("pyton")
