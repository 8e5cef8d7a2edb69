"""The command `vbattle contest`, which groups the commands of a contest."""

import click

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

command = click.Group(
    help="Run a contest among people who do not trust each other.",
    commands=[
        *(init, serve, entrants, add, revoke, renew, update, enter, gateway, ladder, check, grade),
        *(site.link, site.rename, site.rounds, site.publish, site.name_round, site.delete_round),
        site.set_options,
    ],
)
