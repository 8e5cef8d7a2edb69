"""Text with styles, which only a terminal shows."""

import shutil
import sys
import textwrap
from typing import NamedTuple

from rich.cells import chop_cells

from vbattle_schemas.reading import printable


class Span(NamedTuple):
    """Some text, and its style as Rich names it."""

    text: str
    style: str = ""


def escaped(words: str, style: str = "") -> Span:
    """A span that may quote the user's text, with any control codes escaped."""
    return Span(printable(words), style)


def terminal_width() -> int:
    return shutil.get_terminal_size().columns


def folded(text: str, width: int) -> list[str]:
    """The text in lines of at most so many cells, broken between words where that is possible."""
    lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
    return [part for line in lines for part in chop_cells(line, width)]


def print_spans(*spans: Span) -> None:
    """Print spans one after another, and end the line."""
    if not sys.stdout.isatty():
        print("".join(span.text for span in spans))
        return
    # These take a fortieth of a short run's time to import.
    from rich.console import Console
    from rich.text import Text

    Console().print(Text.assemble(*spans), soft_wrap=True)


def print_note(words: str) -> None:
    """Print a dim paragraph that fits the terminal."""
    print_spans(Span("\n".join(folded(printable(words), terminal_width())), "dim"))
