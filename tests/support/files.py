"""Helpers for tests that read, edit and write small input files."""

from pathlib import Path

import pytest

from tests.support.paths import ROOT
from vbattle_schemas.errors import InputError

SAMPLES = ROOT / "tests/support/sample_files"


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def edited(name, old, new):
    """Write a sample into the current folder with one change, and return its name."""
    assert old in sample(name)
    return write(name, sample(name).replace(old, new, 1))


def refusal(read, *arguments):
    """The message of the InputError that `read(*arguments)` must raise."""
    with pytest.raises(InputError) as caught:
        read(*arguments)
    return str(caught.value)
