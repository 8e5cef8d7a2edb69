"""The script that measures everything at two sizes: that it leaves nothing out, and can fail."""

import inspect
import subprocess
import sys

import pytest

import vbattle
from tests.formats import surface
from tests.support.commands import subcommands
from tests.support.paths import ROOT
from vbattle.cli import program

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")

SQUARES = """
import sys
from benchmarks.scaling import __main__, jobs

jobs.add_job("squares", 200, "items", lambda n: lambda: sum(range(10 * n * n)))
jobs.add_job("square of bytes", 1200, "items", lambda n: lambda: b"x" * (n * n))
sys.exit(__main__.main())
"""


def commands(name, group):
    for word, command in subcommands(group).items():
        is_group = subcommands(command)
        yield from commands(f"{name} {word}", command) if is_group else [f"{name} {word}"]


def script(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)


def test_every_command_public_function_and_route_has_a_job():
    from benchmarks.scaling.__main__ import JOBS

    functions = [name for name in vbattle.__all__ if inspect.isroutine(getattr(vbattle, name))]
    routes = [line.split() for line in surface._routes() if "viewer: " in line and "?" not in line]
    wanted = {
        *commands("vbattle", program),
        *(f"vbattle.{name}" for name in functions),
        *(" ".join([*viewer, path]) for *viewer, _method, path in routes),
    }
    assert {"vbattle contest grade", "vbattle.frame", "viewer: /api/runs"} <= wanted
    assert wanted - {name for job in JOBS for name in job.covers} == set()


def test_every_job_that_needs_no_broker_runs_on_a_tiny_input():
    done = script("-m", "benchmarks.scaling", "--tiny", "--no-servers")
    assert done.returncode == 0, done.stderr
    assert len(done.stdout.splitlines()) > 100


def test_a_job_that_grows_as_the_square_fails():
    done = script("-c", SQUARES, "square", "--rounds", "1")
    assert done.returncode == 1, done.stderr
    assert "! squares: 200 items" in done.stdout and "! square of bytes" in done.stdout
