"""The command `vbattle check`, which validates a file, or tests a mind against the protocol."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

import click

from vbattle.commands import _options as shared
from vbattle.commands._options import argument, option
from vbattle.commands._output import print_json, print_lines, reserved_stdout
from vbattle.commands._start_up import importing
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.garbage_collection import relaxed_gc


@click.command()
@argument("file", "[FILE]", "A file, or a bundled file's name.")
@shared.tournament_set
@option(
    "--mind MIND",
    'Check a mind instead: a command such as "node main.js", remote:NAME, or mind.py.',
)
@shared.broker_option("The broker for --mind. By default, none is needed.")
@option(
    "--timeout SECONDS",
    "How long a mind may take to answer. It has six times as long to start.",
    type=shared.NumberRange(0.1, 86400),
    default=10,
)
@shared.encoding
@shared.as_json
def command(
    file: str | None,
    overrides: Sequence[str],
    mind: str | None,
    broker: str | None,
    timeout: float,
    as_json: bool,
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
    with importing():
        from vbattle_runner.conformance.runner import check_conformance

    results = []
    with (
        reserved_stdout(True) as printing,
        closing(check_conformance(mind, broker, seconds)) as cases,
    ):
        for result in cases:
            results.append(result)
            if not as_json:
                with printing():
                    print_lines(result.lines())
    failed = [result.case for result in results if result.outcome == "failed"]
    with printing():
        if as_json:
            print_json({"passed": not failed, "cases": results})
        elif not failed:
            print(f"The mind passes all {len(results)} cases.")
    if failed:
        raise VBattleError(
            f"the mind fails {len(failed)} of {len(results)} cases: {', '.join(failed)}"
        )


def _check_file(file: str, overrides: Sequence[str], as_json: bool) -> None:
    with importing():
        from vbattle_runner.tournament.check_file import check
        from vbattle_runner.tournament.loader import build_validators

        build_validators()

    with reserved_stdout(True) as printing, relaxed_gc():
        checked = check(file, overrides)
    lines = [
        f"{file}: a valid {checked.kind}, {checked.name}",
        *(f"  {key}: {_describe_value(value)}" for key, value in checked.summary.items()),
        *(f"notice: {notice}" for notice in checked.notices),
        *(f"warning: {warning}" for warning in checked.warnings),
    ]
    with printing():
        if as_json:
            print_json(checked)
        else:
            print_lines(lines)


def _describe_value(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{key} ({item})" for key, item in value.items()]
    if isinstance(value, list):
        value = ", ".join(value)
    return f"{value:,}" if isinstance(value, int) else value or "none"
