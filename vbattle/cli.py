"""The `vbattle` program, which gathers the commands and turns errors into messages."""

import importlib
import io
import logging
import os
import pkgutil
import sys
from functools import partial
from typing import Any

import click

import vbattle.commands
from vbattle.commands._start_up import importing, on_large_stack
from vbattle_schemas.errors import InputError, VBattleError

_INTERRUPTED = 130  # The status by which a shell knows of Ctrl+C.


class _Program(click.Group):
    """The modules of `vbattle.commands` as commands. Each is imported only when it is wanted."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(vbattle.commands.__path__)
        return [module.name for module in modules if not module.name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        names = self.list_commands(ctx)
        with importing():
            # A mistyped name is compared with them all.
            for name in [cmd_name] if cmd_name in names else names:
                self.add_command(importlib.import_module(f"vbattle.commands.{name}").command, name)
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)


@click.group(cls=_Program)
@click.version_option(
    package_name="vbattle", message="vbattle %(version)s", help="Show the version."
)
def program() -> None:
    """A discrete-event battle simulator for game-AI research and contests."""


def _show_log_messages() -> None:
    """Show vBattle's own progress messages on stderr, and only the warnings of libraries."""
    logging.basicConfig(format="%(message)s")
    for part in ("broker", "contest", "evolution", "gui", "launch", "recorder", "rl", "runner"):
        logging.getLogger(f"vbattle_{part}").setLevel(logging.INFO)


def main() -> None:
    """Run a command, and exit with 0 for success, 1 for a failure or 2 for bad input."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name may not fit its encoding.
    _show_log_messages()
    # pydantic would search every installed package for plug-ins, which vBattle does not use.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    try:
        on_large_stack(partial(program, prog_name="vbattle"))
    except VBattleError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
