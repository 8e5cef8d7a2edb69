"""The examples, outputs and shapes in the guide to reinforcement learning are true."""

import json
import re

import pytest

from tests.support.manual import Page, run_example
from vbattle import gym_env
from vbattle_rl.benchmarks import BENCHMARKS

PAGE = Page("docs/guides/reinforcement-learning.md")
BENCHMARKS_PAGE = Page("docs/guides/benchmarks.md")


@pytest.mark.parametrize(
    ("code", "shown"),
    list(zip(PAGE.blocks("python"), PAGE.blocks("text"), strict=True)),
    ids=["vector_env", "decision_env", "program", "own functions", "policy"],
)
def test_an_example_prints_what_is_shown(code, shown, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_example(code)
    assert capsys.readouterr().out == shown


def test_the_policy_plays_in_a_tournament(tmp_path, monkeypatch, vbattle):
    monkeypatch.chdir(tmp_path)
    PAGE.write_files()
    words = PAGE.commands()[0]
    assert "factions.red.mind=linear.py" in words
    results = json.loads(vbattle(*words, "--battles", "4", "--json"))
    assert (results["battles"], results["faults"]) == (4, [])


@pytest.mark.parametrize("name", BENCHMARKS)
def test_a_benchmark_s_shapes_and_features_are_given(name):
    env = gym_env(name)
    layout = env.layout
    shapes = {row[0]: row[3] for row in BENCHMARKS_PAGE.rows("Name")}
    assert shapes[f"`{name}`"] == f"{len(layout.features)}, {len(layout.actions)}"
    for feature in {*layout.features, *env.state_features}:
        assert f"`{re.sub(r'(?<=^is_).*|[0-9]+$', '', feature.rpartition('.')[2])}" in PAGE.text


def test_the_evaluation_prints_what_is_shown(capsys):
    [code], [shown] = BENCHMARKS_PAGE.blocks("python"), BENCHMARKS_PAGE.blocks("text")
    run_example(code)
    assert capsys.readouterr().out == shown
