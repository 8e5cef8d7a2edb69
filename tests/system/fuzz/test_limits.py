"""Input past the limits of docs/reference/limits.md is refused quickly, and in little memory."""

import json
import subprocess
import sys

import pytest

if sys.platform != "linux":
    pytest.skip("only Linux enforces a cap on memory", allow_module_level=True)

from tests.support.paths import ROOT
from tests.system.fuzz.bombs import BOMBS

MOST_SECONDS = 5  # Of processor time, which a busy machine does not stretch.


def test_every_bomb_is_refused(tmp_path):
    command = [sys.executable, "-m", "tests.system.fuzz.bombs", str(tmp_path)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    outcomes = [json.loads(line) for line in done.stdout.splitlines()]
    assert [name for name, _, _ in outcomes] == list(BOMBS)
    for name, seconds, message in outcomes:
        assert BOMBS[name][2] in message, name
        assert seconds < MOST_SECONDS, name
