"""The command `vbattle contest`, which groups the commands of a contest."""

import typer

from vbattle.commands import _contest_site as site
from vbattle.commands._contest_play import check, enter, grade, ladder
from vbattle.commands._contest_setup import (
    add,
    entrants,
    gateway,
    init,
    renew,
    revoke,
    serve,
    update,
)

command = typer.Typer(
    no_args_is_help=True, help="Run a contest among people who do not trust each other."
)
for each in (init, serve, entrants, add, revoke, renew, update):
    command.command()(each)
# Options after the file are the program's own.
command.command(context_settings={"allow_interspersed_args": False})(enter)
command.command()(gateway)
command.command()(ladder)
command.command()(check)
command.command()(grade)
for one in (site.link, site.rename, site.rounds, site.publish, site.name_round, site.delete_round):
    command.command()(one)
command.command("set")(site.set_options)
