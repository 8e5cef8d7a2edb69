from pathlib import Path

import pytest

from vbattle_schemas.errors import InputError

ROOT = Path(__file__).parents[2]
SAMPLES = Path(__file__).parent / "samples"


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def edited(name, old, new):
    """Writes a sample into the current folder, with one change."""
    assert old in sample(name)
    return write(name, sample(name).replace(old, new, 1))


def refusal(read, *arguments):
    with pytest.raises(InputError) as caught:
        read(*arguments)
    return str(caught.value)
