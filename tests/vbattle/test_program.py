"""What all the commands share: finding one, refusing a bad value, and stopping."""

import click
import pytest
from click.testing import CliRunner

import vbattle
from tests.support.commands import subcommands
from vbattle.cli import program
from vbattle.commands import delete


def invoke(*words):
    return CliRunner().invoke(program, words, prog_name="vbattle", catch_exceptions=False)


def bounded_numbers(command, words=()):
    for each in command.params:
        if isinstance(each.type, click.FloatRange):
            yield (*words, each.opts[0])
    for word, below in subcommands(command).items():
        yield from bounded_numbers(below, (*words, word))


def test_the_version_is_the_package_s():
    assert invoke("--version").stdout == f"vbattle {vbattle.__version__}\n"


def test_a_mistyped_command_is_told_the_nearest():
    program.commands.clear()  # As in a new process.
    done = invoke("reprot")
    assert done.exit_code == 2
    assert "Did you mean" in done.stderr and "'report'" in done.stderr


@pytest.mark.parametrize("words", list(bounded_numbers(program)), ids=" ".join)
def test_nan_is_outside_every_range(words):
    done = invoke(*words, "nan")
    assert done.exit_code == 2
    assert f"'{words[-1]}': nan is not a number" in done.stderr


def test_ctrl_c_ends_a_command_with_the_shell_s_status_for_it(monkeypatch):
    def interrupted(**_):
        raise KeyboardInterrupt

    monkeypatch.setattr(delete.command, "callback", interrupted)
    assert invoke("delete", "run").exit_code == 130
