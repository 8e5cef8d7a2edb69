"""`vbattle check`."""

import json
from dataclasses import asdict
from typing import Annotated, Any

import typer


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A path, or a bundled name.")],
    overrides: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Override a field of a tournament."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Validate a warrior, map or tournament, and warn of likely mistakes."""
    from vbattle_arena.checking import check
    from vbattle_schemas.reading import printable

    checked = check(file, overrides or ())
    if as_json:
        print(json.dumps(asdict(checked)))
        return
    lines = [
        f"{file}: a valid {checked.kind}, {checked.name}",
        *(f"  {key}: {_in_words(value)}" for key, value in checked.summary.items()),
        *(f"notice: {notice}" for notice in checked.notices),
        *(f"warning: {warning}" for warning in checked.warnings),
    ]
    print("\n".join(map(printable, lines)))


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{key} ({item})" for key, item in value.items()]
    if isinstance(value, list):
        value = ", ".join(value)
    return f"{value:,}" if isinstance(value, int) else value or "none"
