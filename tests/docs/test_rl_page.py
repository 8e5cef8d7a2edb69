"""The examples and the shapes in docs/guides/reinforcement-learning.md are true."""

import re

import pytest

import vbattle
from tests.support.paths import ROOT
from vbattle_rl.benchmarks import BENCHMARKS

PAGE = (ROOT / "docs/guides/reinforcement-learning.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL), ids=len)
def test_an_example_runs(code, capsys):
    exec(code, {"__name__": "example"})
    assert capsys.readouterr().out


@pytest.mark.parametrize("name", BENCHMARKS)
def test_a_benchmarks_shapes_and_features_are_given(name):
    layout = vbattle.gym_env(name).layout
    shapes = f"| {len(layout.features)}, {len(layout.actions)} |"
    assert any(line.startswith(f"| `{name}`") and shapes in line for line in PAGE.splitlines())
    for feature in layout.features:
        assert f"`{re.sub(r'(?<=^is_).*|[0-9]+$', '', feature.rpartition('.')[2])}" in PAGE
