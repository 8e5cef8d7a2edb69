"""The command `vbattle contest`, which groups the commands of a contest."""

import typer

from vbattle.commands import _contest_play, _contest_setup

command = typer.Typer(
    no_args_is_help=True, help="Run a contest among people who do not trust each other."
)
command.command()(_contest_setup.init)
command.command()(_contest_setup.serve)
command.command()(_contest_setup.entrants)
command.command()(_contest_setup.add)
command.command()(_contest_setup.revoke)
command.command()(_contest_setup.renew)
command.command()(_contest_setup.update)
# Options after the file are the program's own.
command.command(context_settings={"allow_interspersed_args": False})(_contest_play.enter)
command.command()(_contest_play.ladder)
command.command()(_contest_play.grade)
