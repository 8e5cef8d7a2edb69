"""The commands of `vbattle contest` that do what the organiser's page does."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vbattle.commands import _options as shared
from vbattle.commands._contest_setup import which_entrant
from vbattle.commands._options import argument, flag, option
from vbattle.commands._output import print_json, print_lines
from vbattle_schemas.errors import InputError

if TYPE_CHECKING:
    from vbattle_contest.folder import Contest
    from vbattle_schemas.records.results import Run

which_round = argument("which", "ROUND", "The key or the name of a round or a ladder.")


@click.command()
@shared.contest_folder
@flag("--renew", "Make a new link, and disable the old one.")
def link(folder: Path, renew: bool) -> None:
    """Print the private link to the organiser's page."""
    from vbattle_contest.folder import Contest
    from vbattle_contest.site.settings import organiser_link

    print(organiser_link(Contest(folder), renew=renew))


@click.command("set")
@shared.contest_folder
@option("--deadline TIME", "When hand-ins close, such as 2027-03-01T17:00, or none.")
@option("--names aliases|real", "The names that the public sees.")
@option("--baselines MIND,...", "The built-in minds on the ladder, or none.")
def set_options(
    folder: Path, deadline: str | None, names: str | None, baselines: str | None
) -> None:
    """Set the deadline, the public names or the baselines, and print them. No restart is needed."""
    from vbattle_contest.folder import Contest
    from vbattle_contest.site import settings

    contest = Contest(folder)
    if names not in (None, "aliases", "real"):
        raise InputError("--names takes aliases or real.")
    closing = None if deadline in (None, "none") else _parse_time(str(deadline))
    if baselines is not None:
        minds = baselines.replace(",", " ").split()
        settings.set_baselines(contest, [] if minds == ["none"] else minds)
    if deadline is not None:
        settings.set_deadline(contest, closing)
    if names is not None:
        settings.set_real_names(contest, names == "real")
    now = contest.settings
    print(f"deadline   {now.deadline.astimezone().isoformat() if now.deadline else 'none'}")
    print(f"names      {'real' if now.real_names else 'aliases'}")
    print(f"baselines  {','.join(now.baselines) or 'none'}")
    if not now.real_names and settings.logins_spell_names(now):
        click.echo("This contest's logins, which are public, still spell real names.", err=True)


@click.command()
@shared.contest_folder
@which_entrant
@argument("name", "[NEW_NAME]", "Their real name, corrected.")
@option("--alias TEXT", "A new alias for them.")
def rename(folder: Path, who: str, name: str | None, alias: str | None) -> None:
    """Correct an entrant's name, or change their alias. Their login and results stay."""
    from vbattle_contest.admin.lookup import find_entrant
    from vbattle_contest.folder import Contest
    from vbattle_contest.site.settings import change_entrant

    if name is None and alias is None:
        raise InputError("give a new name, or --alias.")
    contest = Contest(folder)
    login = find_entrant(contest, who).login
    change_entrant(contest, login, name, alias)
    entrant = find_entrant(contest, login)
    print_lines([f"{login}  {entrant.name}  {entrant.alias or ''}".rstrip()])


@click.command()
@shared.contest_folder
@shared.as_json
def rounds(folder: Path, as_json: bool) -> None:
    """List the ladders and graded rounds, and whether each is public."""
    from vbattle_contest.folder import Contest
    from vbattle_contest.site.rounds import all_rounds, is_public, titles
    from vbattle_recorder.store import Store

    contest = Contest(folder)
    with Store(contest.database_url) as store:
        runs = all_rounds(store)
    names = titles(contest.settings, runs)
    rows = [
        run.model_dump(mode="json", include={"key", "started", "status"})
        | {"name": names[run.key], "public": is_public(contest.settings, run)}
        for run in runs
    ]
    if as_json:
        print_json({"rounds": rows})
        return
    for run in runs:
        seen_by = "public" if is_public(contest.settings, run) else "private"
        print(f"{run.key}  {run.started:%Y-%m-%d}  {run.status:8}  {seen_by:7}  {names[run.key]}")


@click.command()
@shared.contest_folder
@argument("which", "[ROUND]", "A key or a name. By default, the latest graded round.")
@flag("--undo", "Make it private again.")
def publish(folder: Path, which: str | None, undo: bool) -> None:
    """Show a graded round on the site: its scores, replays and seed, and to each entrant a log."""
    from vbattle_contest.site.rounds import change_round

    contest, run = _round(folder, which)
    change_round(contest, run, None, not undo)
    click.echo(f"Round {run.key} is {'private' if undo else 'public'}.", err=True)


@click.command()
@shared.contest_folder
@which_round
@argument("name", "NAME", "Its new name.")
def name_round(folder: Path, which: str, name: str) -> None:
    """Name a round or a ladder."""
    from vbattle_contest.site.rounds import change_round

    contest, run = _round(folder, which)
    change_round(contest, run, name, None)


@click.command()
@shared.contest_folder
@which_round
@flag("--force", "Delete one that was killed while it played.")
def delete_round(folder: Path, which: str, force: bool) -> None:
    """Delete a round or a ladder for good, with its logs and its file of grades."""
    from vbattle_contest.site import rounds

    contest, run = _round(folder, which)
    rounds.delete_round(contest, run, force=force)
    click.echo(f"Round {run.key} is deleted.", err=True)


def _round(folder: Path, which: str | None) -> tuple["Contest", "Run"]:
    from vbattle_contest.folder import Contest
    from vbattle_contest.site.rounds import find_round
    from vbattle_recorder.store import Store

    contest = Contest(folder)
    with Store(contest.database_url) as store:
        return contest, find_round(contest, store, which)


def _parse_time(text: str) -> datetime:
    """Read a time in this machine's zone, unless it has an offset. A day alone means its end."""
    try:
        has_time = len(text.strip()) > len("2027-03-01")
        return datetime.fromisoformat(text.strip() + ("" if has_time else "T23:59:59")).astimezone()
    except (ValueError, OverflowError):
        raise InputError("write --deadline like 2027-03-01T17:00, or as none.") from None
