"""A mind's error as text: the traceback of what it raised, or the value that it returned."""

import re
import reprlib
import traceback

from vbattle_schemas.files.army import without_passwords

_OUR_FRAMES = re.compile(
    r"vbattle_runner|vbattle_broker|mind_calls|<frozen importlib|contextlib\.py$"
)


def describe_error(error: BaseException) -> str:
    """The traceback of an error, from the user's own code down, without passwords."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not _OUR_FRAMES.search(frame.filename)]
    lines = [*traceback.format_list(own), *traceback.format_exception_only(error)]
    return "it raised an error:\n" + without_passwords("".join(lines).rstrip())


def describe_value(value: object) -> str:
    """A short `repr` of anything at all."""
    printer = reprlib.Repr()
    printer.maxother = printer.maxstring = 120
    printer.maxdict, printer.maxlevel = 5, 3
    try:
        return printer.repr(value)
    except (Exception, SystemExit):  # Such as for a number with more digits than Python will print.
        return f"a value of type {type(value).__name__}"
