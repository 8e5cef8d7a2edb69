"""Small programs go through the translator, Cython and the C compiler, and are then run."""

import shutil
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES

import pytest

from tests.support.paths import ROOT

STACK = '''\
# build: core
"""A stack of numbers."""

from vbattle_core.language import Array, Record

LIMIT = 3 * 2


class Stack(Record):
    numbers: Array[int]
    below: "Stack | None"


def total(stack: Stack | None) -> float:
    if stack is None:
        return 0
    found = 0
    for number in stack.numbers[1:]:
        found += number
    return found / LIMIT + total(stack.below)
'''
FACE = '''\
# build: face
"""Shows a stack to Python."""

from vbattle_core.language import Face, new
from vbattle_core.memory import Memory
from vbattle_toy.stack import LIMIT, Stack, total


class Numbers(Face):
    _memory: Memory
    _record: Stack

    def __init__(self) -> None:
        self._memory = Memory()
        self._record = new(self._memory.pool, Stack)
        self._record.numbers.allocate(self._memory.pool, LIMIT)

    def put(self, index: int, number: int) -> float:
        self._record.numbers[index] = number
        return total(self._record)
'''
USE = """
from vbattle_toy.face import Numbers
numbers = Numbers()
print(numbers.put(0, 100), numbers.put(5, 3))
for index in -1, 6:
    try:
        numbers.put(index, 1)
    except IndexError:
        print("refused")
"""


@pytest.fixture
def project(tmp_path):
    built = shutil.ignore_patterns("*.so", "__pycache__")
    shutil.copytree(ROOT / "core", tmp_path / "core", ignore=built)
    shutil.copy(ROOT / "setup.py", tmp_path)
    (tmp_path / "toy/vbattle_toy").mkdir(parents=True)
    for name, text in {
        "__init__.py": "",
        "py.typed": "",
        "stack.py": STACK,
        "face.py": FACE,
    }.items():
        (tmp_path / "toy/vbattle_toy" / name).write_text(text)
    return tmp_path


def python(project, *arguments):
    line = [sys.executable, *arguments]
    return subprocess.run(line, cwd=project, capture_output=True, text=True)


def build(project):
    return python(project, "setup.py", "-q", "build_ext", "--inplace")


def use(project):
    return python(project, "-c", f"import sys; sys.path[:0] = ['core', 'toy']\n{USE}").stdout


def edit(project, old, new):
    (project / "toy/vbattle_toy/stack.py").write_text(STACK.replace(old, new))


def test_a_face_calls_the_core_and_follows_a_change_to_its_records(project):
    leftover = project / f"toy/vbattle_toy/stack{EXTENSION_SUFFIXES[0]}"
    leftover.touch()
    assert build(project).returncode == 0
    assert use(project) == "0.0 0.5\nrefused\nrefused\n"
    assert not leftover.exists()
    edit(project, "    numbers: Array", "    moves_the_rest: Array[int]\n    numbers: Array")
    assert build(project).returncode == 0
    assert use(project) == "0.0 0.5\nrefused\nrefused\n"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("numbers: Array[int]", "numbers: list[int]", "stack.py:10: a record holds only C types"),
        ("found = 0", "found = len(str(LIMIT))", "stack.pxi:17:"),
    ],
)
def test_a_python_object_in_the_core_is_an_error_with_its_line(project, old, new, message):
    edit(project, old, new)
    built = build(project)
    assert built.returncode != 0
    assert message in built.stderr
