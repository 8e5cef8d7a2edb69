"""The connection file, by which a run or a contest tells a mind where to play."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import printable, read_text
from vbattle_schemas.reading.text_file import MEGABYTE

_KEYS = ("VBATTLE_BROKER", "VBATTLE_REQUESTS", "VBATTLE_REPLIES")


def format_variables(variables: Mapping[str, str], comments: Iterable[str] = ()) -> str:
    """The text of a file of variables, under some comments.

    There are no quotes, so that `docker run --env-file` can read it as well as a shell.
    """
    lines = [f"# {' '.join(comment.splitlines())}".rstrip() for comment in comments]
    lines += [f"{key}={value}" for key, value in variables.items()]
    return "".join(f"{line}\n" for line in lines)


def read_connection(path: str | Path) -> dict[str, str]:
    """The three variables that tell a mind where to play.

    Raises InputError if one is missing. The error never quotes the file, which holds a password.
    """
    pairs = (line.partition("=") for line in read_text(path, MEGABYTE).split("\n"))
    found = {key.strip(): value.strip() for key, _, value in pairs}
    for key in _KEYS:
        if not found.get(key):
            raise InputError(f"{printable(str(path))}: not a connection file: it has no {key}.")
    return {key: found[key] for key in _KEYS}
