"""The command `vbattle map`, which generates or converts a map, and writes it as text."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from vbattle.commands import _options as shared
from vbattle.commands._options import PATH, argument, option
from vbattle_schemas.errors import InputError, VBattleError


@click.command()
@argument(
    "name", "NAME", "A generator (field, fort, river, ruins or a plug-in), a bundled map or a file."
)
@option("--seed N", "The same seed gives the same map.", type=int)
@option("--width N", "The width, in cells.", type=int)
@option("--height N", "The height, in cells.", type=int)
@shared.set_option("A generator's option, such as density=0.4.")
@option("--output -o FILE", "A .yaml or .json file to write.", type=PATH)
@shared.encoding
def command(
    name: str,
    seed: int | None,
    width: int | None,
    height: int | None,
    overrides: Sequence[str],
    output: Path | None,
) -> None:
    """Generate a map, or convert one, and write it as text."""
    from vbattle_engine.maps.generators.registry import generator_names
    from vbattle_engine.maps.text import write_text
    from vbattle_runner.tournament.loader import load_map
    from vbattle_schemas.reading import printable, suggest

    flags = {"seed": seed, "width": width, "height": height}
    options = {key: value for key, value in flags.items() if value is not None}
    options |= dict(map(_parse_setting, overrides))
    if name in generator_names() or options:
        hexmap = load_map({**options, "generate": name})
    else:
        try:
            hexmap = load_map(name)
        except InputError as error:
            if hint := suggest(name, generator_names()):
                raise InputError(f"there is no generator or map {name!r}.{hint}") from error
            raise
    for notice in hexmap.notices:
        print(f"note: {printable(notice)}", file=sys.stderr)
    if output is None:
        print(write_text(hexmap), end="")
    elif output.suffix.lower() == ".json":
        _write(output, hexmap.model_dump_json(exclude={"notices"}) + "\n")
    else:
        _write(output, _within_yaml_limit(write_text(hexmap)))


def _parse_setting(text: str) -> tuple[str, Any]:
    from vbattle_schemas import coercion

    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise InputError(f"--set {text!r}: write it as KEY=VALUE, such as density=0.4.")
    return key.strip(), coercion.scalar(value.strip())


def _within_yaml_limit(text: str) -> str:
    from vbattle_schemas.reading.text_file import MEGABYTE

    if len(text.encode()) > MEGABYTE:
        raise InputError("--output: YAML files over 1 MB are not read, so name a .json file.")
    return text


def _write(path: Path, text: str) -> None:
    from vbattle_schemas.atomic_write import writing_output

    if path.suffix.lower() in (".tmx", ".tmj"):
        raise InputError(f"--output: Tiled's formats are not written; name {path.stem}.yaml.")
    try:
        with writing_output(path) as draft:
            draft.write_text(text, encoding="utf-8", newline="\n")
    except VBattleError as error:
        raise InputError(f"--output: {error}") from None
