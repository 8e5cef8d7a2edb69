"""The running of a PDDL solver, which is always a separate program that works on files."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from functools import lru_cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from vbattle_schemas.errors import VBattleError

PlanStep = tuple[str, ...]
"""An action and its arguments, such as ("move", "first", "start", "gate-1")."""

DOMAIN = files(__package__).joinpath("domain.pddl").read_text(encoding="utf-8")
_PYPERPLAN = ("-m", "pyperplan", "-l", "error", "-s", "gbf", "-H", "hff", "{domain}", "{problem}")
_MAX_PLAN_BYTES = 1 << 20


class NoPlanError(Exception):
    """There is no plan to follow. The message says why."""


class SolverError(NoPlanError):
    """The solver crashed or ran out of time, so a plan may exist."""


def solve(problem: str, command: str | None, seconds: float) -> tuple[PlanStep, ...]:
    """A plan by `command`, or else by pyperplan. Raises NoPlanError if none comes in `seconds`.

    Each process solves a problem only once. Raises VBattleError if the solver cannot be started.
    """
    answer = _run_solver(problem, command, seconds)
    if isinstance(answer, NoPlanError):
        raise type(answer)(*answer.args)
    return answer


def read_plan(text: str) -> tuple[PlanStep, ...]:
    """The steps of a plan file, one to a line in brackets. Comments and times are ignored."""
    actions = [re.search(r"\(([^()]+)\)", line.partition(";")[0]) for line in text.splitlines()]
    return tuple([tuple(action[1].lower().split()) for action in actions if action])


@lru_cache(maxsize=4096)
def _run_solver(
    problem: str, command: str | None, seconds: float
) -> tuple[PlanStep, ...] | NoPlanError:
    """A plan, or why there is none. Failures are cached too, since a time-out costs most of all."""
    if command is None and find_spec("pyperplan") is None:
        raise VBattleError("planner needs pyperplan, which comes with the 'plan' extra")
    words = [sys.executable, *_PYPERPLAN] if command is None else shlex.split(command)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        paths = {
            "{domain}": folder / "domain.pddl",
            "{problem}": folder / "problem.pddl",
            "{plan}": folder / "problem.pddl.soln",  # Where pyperplan puts it unasked.
        }
        paths["{domain}"].write_text(DOMAIN, encoding="utf-8")
        paths["{problem}"].write_text(problem, encoding="utf-8")
        for slot, path in paths.items():
            words = [word.replace(slot, str(path)) for word in words]
        try:
            finished = subprocess.run(
                words,
                cwd=folder if command is None else None,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env=os.environ | {"PYTHONHASHSEED": "0"},  # Its search follows the order of sets.
                timeout=seconds,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return SolverError(f"the solver found no plan in {seconds:g} seconds")
        except OSError as error:
            raise VBattleError(f"the solver {words[0]!r} did not start: {error.strerror}") from None
        if paths["{plan}"].is_file():
            with paths["{plan}"].open(encoding="utf-8", errors="replace") as plan:
                return read_plan(plan.read(_MAX_PLAN_BYTES))
    if finished.returncode:
        last_line = finished.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200]
        return SolverError(f"the solver failed with status {finished.returncode}: {last_line!r}")
    return NoPlanError("the solver found no plan")
