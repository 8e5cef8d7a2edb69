"""The commands of `vbattle`: as Click describes them, and the long-running ones as processes."""

import json
import signal
import subprocess
from contextlib import contextmanager

import click

from tests.support.viewer_battles import vbattle


def subcommands(command):
    """The commands in a group, by name. Any other command has none."""
    if not isinstance(command, click.Group):
        return {}
    context = click.Context(command)
    return {word: command.get_command(context, word) for word in command.list_commands(context)}


def write(tournament, folder):
    file = folder / "tournament.json"
    file.write_text(json.dumps(tournament))
    return file


@contextmanager
def started(folder, *arguments, env=None):
    """Yields the process, whose stderr is in `errors`, a file. It is ended afterwards."""
    errors = folder / f"{arguments[0]}.log"
    with (
        errors.open("w") as log,
        subprocess.Popen(
            vbattle(*arguments), cwd=folder, env=env, stdout=subprocess.PIPE, stderr=log, text=True
        ) as process,
    ):
        process.errors = errors
        try:
            yield process
        finally:
            process.kill()


def stop(process):
    """Send SIGTERM, and check that the process exits cleanly."""
    process.send_signal(signal.SIGTERM)
    assert process.wait(30) == 0, process.errors.read_text()
    assert "Traceback" not in process.errors.read_text()
