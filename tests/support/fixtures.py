"""Fixtures that the tests of several packages use."""

import logging
import shutil
import sys

import pytest

from tests.support.files import SAMPLES
from vbattle.cli import main


@pytest.fixture
def vbattle(monkeypatch, capsys):
    """Runs a command, and returns its output or, if it is to fail, its error."""

    def call(words, *more, status=0):
        monkeypatch.setattr(sys, "argv", ["vbattle", *words.split(), *more])
        with pytest.raises(SystemExit) as caught:
            main()
        out, err = capsys.readouterr()
        assert caught.value.code == status, err
        return err if status else out

    return call


@pytest.fixture
def among_samples(tmp_path, monkeypatch):
    """The test runs in a folder of its own that holds a copy of the sample files."""
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def default_log_levels():
    """A command that runs in this process raises them, which a later test would notice."""
    yield
    for name in list(logging.root.manager.loggerDict):
        if name.startswith("vbattle"):
            logging.getLogger(name).setLevel(logging.NOTSET)
