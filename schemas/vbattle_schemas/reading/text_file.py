"""A file's text, and what the parsers of each format share."""

import logging
import os
import re
import unicodedata
from pathlib import Path

import chardet

from vbattle_schemas.errors import InputError
from vbattle_schemas.reading.messages import dotted, printable, suggest

MEGABYTE = 2**20
MAX_BYTES = 32 * MEGABYTE
MAX_DEPTH = 40
ODD_SPACES = "\u00a0\u2007\u2009\u202f\u3000"
SMART_QUOTES = "“”„‘’«»"  # noqa: RUF001

Loc = tuple[str | int, ...]
"""The keys and list indexes that lead to a value."""
Lines = dict[Loc, int]

ENCODING = "VBATTLE_ENCODING"
"""The variable that names the encoding of files that are not Unicode."""

_UNICODE = ["ascii", "utf-8", "utf-8-sig"]
_UNICODE += [f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-be", "-le")]
# Those that people's programs still save in. Each further one makes a short file more ambiguous.
_LEGACY = [f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))]
_LEGACY += ["big5hkscs", "euc_jp", "gb18030", "koi8-r", "mac_roman"]

_log = logging.getLogger(__name__)


class ParseError(Exception):
    """The text is not well formed. Whoever knows the file's name makes this an InputError."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def read_text(path: str | Path, limit: int = MAX_BYTES) -> str:
    """A file of at most `limit` bytes, with its line ends as \\n."""
    path = Path(path)
    name = printable(str(path))
    try:
        raw = read_past(path, limit)
    except FileNotFoundError:
        beside = (other.name for other in path.parent.glob("*"))
        raise InputError(f"{name}: no such file.{suggest(path.name, beside)}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{name}: cannot be read: {getattr(error, 'strerror', error)}.") from None
    if len(raw) > limit:
        raise InputError(f"{name}: larger than the limit of {limit / MEGABYTE:g} MB.")
    try:
        text = decode(raw, name)
    except ValueError as error:
        raise InputError(f"{name}: {error}. Save it as plain text, in UTF-8.") from None
    if "\0" in text:
        raise InputError(f"{name}: not a text file. Save it as plain text, in UTF-8.")
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def read_past(path: Path, limit: int) -> bytes:
    """A whole file, or just over `limit` bytes of it. One `read(limit)` would reserve them all."""
    pieces, size = [], 0
    with path.open("rb") as file:
        while size <= limit and (piece := file.read(MEGABYTE)):
            pieces.append(piece)
            size += len(piece)
    return b"".join(pieces)


def decode(raw: bytes, name: str) -> str:
    """Raises ValueError if it is no text. An encoding that had to be guessed is reported."""
    given = os.environ.get(ENCODING)
    encoding = chardet.detect(
        raw,
        max_bytes=len(raw) + 1,
        compat_names=False,
        include_encodings=_UNICODE + ([given] if given else _LEGACY),
        no_match_encoding=None,
    )["encoding"]
    try:
        text = raw.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        raise ValueError("not a text file, or cut short") from None
    if encoding and encoding not in _UNICODE and not given:
        _log.warning(
            f"{name}: not UTF-8, so its encoding is taken to be {encoding}. "
            "If any letter comes out wrong, give the right one with --encoding."
        )
    return text


def clean_key(key: str) -> str:
    return unicodedata.normalize("NFC", key.strip())


def unquoted(text: str, quotes: str = SMART_QUOTES) -> str | None:
    """What stands between a pair of quotes, if the whole text is one such pair."""
    match = re.fullmatch(f"[{quotes}]([^{quotes}]*)[{quotes}]", text)
    return match[1] if match else None


def note_line(lines: Lines, loc: Loc, line: int) -> None:
    """Records where a key or item stands, refusing a repeat and nesting past the limit."""
    if loc in lines:
        raise ParseError(line, f"{dotted(loc)}: duplicate key, first given on line {lines[loc]}.")
    check_depth(len(loc), line)
    lines[loc] = line


def check_depth(depth: int, line: int) -> None:
    if depth > MAX_DEPTH:
        raise ParseError(line, f"nested deeper than the limit of {MAX_DEPTH} levels.")
