"""The command `vbattle check`, which validates a file, or tests a mind against the protocol."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vbattle.commands._options import AsJson, EncodingOption, TournamentSetOption
from vbattle.commands._output import reserved_stdout
from vbattle_schemas.errors import InputError, VBattleError

if TYPE_CHECKING:
    from vbattle_runner.conformance import CaseResult


def command(
    file: Annotated[
        str | None, typer.Argument(metavar="FILE", help="A file, or a bundled file's name.")
    ] = None,
    overrides: TournamentSetOption = None,
    mind: Annotated[
        str | None,
        typer.Option(
            "--mind",
            metavar="MIND",
            help='Check a mind instead: a command such as "node main.js", remote:NAME, or mind.py.',
        ),
    ] = None,
    broker: Annotated[
        str | None,
        typer.Option(
            envvar="VBATTLE_BROKER",
            metavar="URL",
            help="The broker for --mind. By default, a temporary one.",
        ),
    ] = None,
    timeout: Annotated[
        float,
        typer.Option(
            min=0.1,
            max=86400,
            metavar="SECONDS",
            help="How long a mind may take to answer. It has six times as long to start.",
        ),
    ] = 10,
    encoding: EncodingOption = None,
    as_json: AsJson = False,
) -> None:
    """Validate a warrior, map, tournament or other file, or test a mind against the protocol."""
    if file is not None and mind is None:
        _check_file(file, overrides, as_json)
    elif mind is not None and file is None and not overrides:
        _check_mind(mind, broker, timeout, as_json)
    else:
        raise InputError(
            'give either FILE, with any --set, or --mind MIND, as in --mind "node main.js".'
        )


def _check_mind(mind: str, broker: str | None, seconds: float, as_json: bool) -> None:
    from contextlib import closing

    from vbattle_runner.conformance import check_conformance

    results = []
    with (
        reserved_stdout(True) as printing,
        closing(check_conformance(mind, broker, seconds)) as cases,
    ):
        for result in cases:
            results.append(result)
            if not as_json:
                with printing():
                    print(_describe_case(result))
    failed = [result.case for result in results if result.outcome == "failed"]
    with printing():
        if as_json:
            print(json.dumps({"passed": not failed, "cases": [asdict(each) for each in results]}))
        elif not failed:
            print(f"The mind passes all {len(results)} cases.")
    if failed:
        raise VBattleError(
            f"the mind fails {len(failed)} of {len(results)} cases: {', '.join(failed)}"
        )


def _describe_case(result: "CaseResult") -> str:
    from vbattle_schemas.reading import printable

    mark = {"passed": "ok", "failed": "FAILED", "skipped": "skipped"}[result.outcome]
    details = f"Problem: {result.problem}\nTo fix it: {result.remedy}" if result.problem else ""
    lines = [f"{mark:8}{result.case:11}{result.title}"]
    lines += [f"{'':8}{line}" for line in details.splitlines()]
    return "\n".join(map(printable, lines))


def _check_file(file: str, overrides: list[str] | None, as_json: bool) -> None:
    from vbattle_runner.tournament.check_file import check
    from vbattle_schemas.reading import printable

    with reserved_stdout(True) as printing:
        checked = check(file, overrides or ())
    lines = [
        f"{file}: a valid {checked.kind}, {checked.name}",
        *(f"  {key}: {_describe_value(value)}" for key, value in checked.summary.items()),
        *(f"notice: {notice}" for notice in checked.notices),
        *(f"warning: {warning}" for warning in checked.warnings),
    ]
    with printing():
        print(json.dumps(asdict(checked)) if as_json else "\n".join(map(printable, lines)))


def _describe_value(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{key} ({item})" for key, item in value.items()]
    if isinstance(value, list):
        value = ", ".join(value)
    return f"{value:,}" if isinstance(value, int) else value or "none"
