"""The decoding of text files, and the helpers that the parsers of each format share."""

import logging
import os
import re
import unicodedata
from pathlib import Path

from vbattle_schemas.errors import InputError
from vbattle_schemas.reading.messages import dotted, printable, shown, suggest

MEGABYTE = 2**20
MAX_BYTES = 32 * MEGABYTE
MAX_DEPTH = 40
ODD_SPACES = "\u00a0\u2007\u2009\u202f\u3000"
SMART_QUOTES = "“”„‘’«»"  # noqa: RUF001

Loc = tuple[str | int, ...]
"""The keys and list indexes that lead to a value."""
Lines = dict[Loc, int]

ENCODING = "VBATTLE_ENCODING"
"""The environment variable that names the encoding of files that are not Unicode."""

_UNICODE = ["ascii", "utf-8", "utf-8-sig"]
_UNICODE += [f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-be", "-le")]
# Those that people's programs still save in. Each further one makes a short file more ambiguous.
_LEGACY = [f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))]
_LEGACY += ["big5hkscs", "euc_jp", "gb18030", "koi8-r", "mac_roman"]
_LEGACY += ["iso8859-9"]  # Without it, chardet takes one Turkish file in eight for cp1252.
# These turn the accents of cp1252 into other likely letters, so a wrong guess is easy to miss.
_WESTERN_LOOKALIKES = ("cp1250", "cp1257")
_CLOSE_CONFIDENCE = 0.75

_log = logging.getLogger(__name__)


class ParseError(Exception):
    """A syntax error on a line. The caller, which knows the file, makes it an InputError."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def read_text(path: str | Path, limit: int = MAX_BYTES) -> str:
    """The text of a file, with its line ends as \\n.

    Raises InputError if the file is missing, unreadable, not text, or over `limit` bytes.
    """
    path = Path(path)
    name = printable(str(path))
    try:
        raw = read_limited(path, limit)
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


def read_limited(path: Path, limit: int) -> bytes:
    """A whole file, or just over `limit` bytes of it. One `read(limit)` would reserve them all."""
    pieces, size = [], 0
    with path.open("rb") as file:
        while size <= limit and (piece := file.read(MEGABYTE)):
            pieces.append(piece)
            size += len(piece)
    return b"".join(pieces)


def decode(raw: bytes, name: str) -> str:
    """The text of the file `name`, with a warning if its encoding had to be guessed.

    Raises ValueError if the bytes are not text, and InputError if they fit two encodings alike.
    """
    given = os.environ.get(ENCODING) or None
    if not given and raw.isascii() and b"\0" not in raw:
        return raw.decode()
    import chardet  # Slow to import.

    guesses = chardet.detect_all(
        raw,
        ignore_threshold=True,
        max_bytes=len(raw) + 1,
        prefer_superset=not given,
        compat_names=False,
        include_encodings=_UNICODE + ([given] if given else _LEGACY),
        no_match_encoding=given,
    )
    encoding = guesses[0]["encoding"] or "utf-8"
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError:
        raise ValueError("not a text file, or cut short") from None
    if given or encoding in _UNICODE or text.isascii():
        return text
    confidence = {guess["encoding"]: guess["confidence"] for guess in guesses}
    is_close = confidence.get("cp1252", 0) > _CLOSE_CONFIDENCE * confidence[encoding]
    if is_close and encoding in _WESTERN_LOOKALIKES:
        for western, word in zip(raw.decode("cp1252").split(), text.split(), strict=False):
            if western != word:
                raise InputError(
                    f"{name}: not UTF-8, and it could be in cp1252 ({shown(western)}) or "
                    f"{encoding} ({shown(word)}). Give one with --encoding, or save it as UTF-8."
                )
    _log.warning(
        f"{name}: not UTF-8, so its encoding is taken to be {encoding}. "
        "If any letter comes out wrong, give the right one with --encoding."
    )
    return text


def clean_key(key: str) -> str:
    """A key without surrounding spaces, and the same however its accents were typed."""
    return unicodedata.normalize("NFC", key.strip())


def unquoted(text: str, quotes: str = SMART_QUOTES) -> str | None:
    """What stands between a pair of quotes, if the whole text is one such pair."""
    match = re.fullmatch(f"[{quotes}]([^{quotes}]*)[{quotes}]", text)
    return match[1] if match else None


def record_line(lines: Lines, loc: Loc, line: int) -> None:
    """Record the line of a key or item. Raises ParseError if it is repeated or too deep."""
    if loc in lines:
        raise ParseError(line, f"{dotted(loc)}: duplicate key, first given on line {lines[loc]}.")
    check_depth(len(loc), line)
    lines[loc] = line


def check_depth(depth: int, line: int) -> None:
    """Raise ParseError if a value is nested past the limit."""
    if depth > MAX_DEPTH:
        raise ParseError(line, f"nested deeper than the limit of {MAX_DEPTH} levels.")
