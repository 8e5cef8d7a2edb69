"""The parser of Java .properties with dotted keys. `--set` uses the same keys and values."""

import re
from collections.abc import Iterator
from typing import Any

from vbattle_schemas import coercion
from vbattle_schemas.reading.messages import dotted, shown
from vbattle_schemas.reading.text_file import (
    ODD_SPACES,
    SMART_QUOTES,
    Lines,
    Loc,
    ParseError,
    clean_key,
    record_line,
    unquoted,
)
from vbattle_schemas.reading.yaml_format import parse_yaml

_ESCAPE = re.compile(r"\\.")
_CONTINUED = re.compile(r"^(?![#!])(?:(?:[^\\\n]|\\.)*+\\\n)++.*", re.MULTILINE)
_BEFORE_SEPARATOR = re.compile(r"^[^=:\n]+", re.MULTILINE)
_COMMENT = re.compile(r"\s(#(?!\d)|(?:!|;|//)(?=\s))")
# Keys under these are names even when they are 0, 1, 2.
_NAMED_BY_USERS = {("factions",), ("actions",)}


def parse_properties(text: str) -> tuple[Any, Lines]:
    """The data, nested by the dots in its keys, and the line of each key. Raises ParseError."""
    tree: dict[str, Any] = {}
    lines: Lines = {}
    branches: Lines = {}
    for line, raw_key, raw_value in _entries(text):
        try:
            loc = tuple(_unescaped(part) for part in split_key(raw_key))
            if loc[-1] != "description":
                _refuse_comment(raw_value)
            value = parse_value(_unescaped(raw_value))
        except ParseError as error:
            raise ParseError(line, str(error)) from None
        record_line(lines, loc, line)
        branch = tree
        for depth, key in enumerate(loc[:-1], 1):
            if loc[:depth] in lines:
                raise _value_and_keys(loc[:depth], lines[loc[:depth]], line)
            branches.setdefault(loc[:depth], line)
            branch = branch.setdefault(key, {})
        if loc in branches:
            raise _value_and_keys(loc, branches[loc], line)
        branch[loc[-1]] = value
    return _with_lists(tree, ()) if tree else None, branches | lines


def split_key(key: str) -> list[str]:
    """The parts of `a.0.b` or `a[0].b`. A dot within a name is written `\\.`."""
    parts = re.split(r"(?<!\\)\.", re.sub(r"\[(\d+)\]", r".\1", key))
    if not all(part.strip() for part in parts):
        raise ParseError(1, f"the key {shown(key)} needs a name on each side of every dot.")
    return [clean_key(part.replace("\\.", ".")) for part in parts]


def parse_value(text: str) -> Any:
    """A number, truth value or text, or a list or mapping in YAML's brackets. Raises ParseError."""
    text = text.strip()
    for quotes in ('"', "'", SMART_QUOTES):
        if (inner := unquoted(text, quotes)) is not None:
            return inner
    if text[:1] + text[-1:] in ("[]", "{}"):
        # A file may have many such values, so each gets an allowance to suit its length.
        return parse_yaml(text, most_aliased=len(text))[0]
    return coercion.CommaText(text) if "," in text else coercion.scalar(text)


def _entries(text: str) -> Iterator[tuple[int, str, str]]:
    """Each entry's first line, key and value. The key and the value keep their escapes."""
    import javaproperties  # Slow to import, and few runs need it.

    # An escaped dot or # means something here that it does not in Java, so escapes must survive.
    text = _ESCAPE.sub(lambda escape: javaproperties.escape(escape[0]), _plain_layout(text))
    for line, element in enumerate(javaproperties.parse(text), 1):
        if isinstance(element, javaproperties.KeyValue):
            yield line, element.key, element.value


def _plain_layout(text: str) -> str:
    """The same entries on the same lines, with no continuations and no odd spaces around keys."""
    text = "\n".join(line.strip() for line in text.split("\n"))
    # javaproperties would take quadratic time to join them: seconds for an entry of 30 KB.
    text = _CONTINUED.sub(lambda m: m[0].replace("\\\n", "") + "\n" * m[0].count("\n"), text)
    return _BEFORE_SEPARATOR.sub(lambda m: re.sub(f"[{ODD_SPACES}]", " ", m[0]), text)


def _refuse_comment(value: str) -> None:
    """Refuse a comment after a value, which Java would take for part of the value."""
    is_enclosed = value[:1] + value[-1:] in ("[]", "{}", '""', "''")
    if not is_enclosed and (comment := _COMMENT.search(value)):
        raise ParseError(
            1,
            f"a comment needs a line of its own, starting with #. If {comment[1]} is part of the "
            "value, put the value in quotes.",
        )


def _unescaped(text: str) -> str:
    import javaproperties

    try:
        return re.sub("[\ud800-\udfff]", "\ufffd", javaproperties.unescape(text))
    except javaproperties.InvalidUEscapeError:
        raise ParseError(1, "\\u needs four hexadecimal digits. Write a path with /.") from None


def _value_and_keys(loc: Loc, first: int, line: int) -> ParseError:
    key = dotted(loc)
    hint = f" Name the mind with {key}.use." if loc[-1] in ("mind", "commander") else ""
    return ParseError(line, f"{key}: has both a value and keys under it (see line {first}).{hint}")


def _with_lists(tree: Any, loc: Loc) -> Any:
    """The tree with a list for each mapping whose keys are 0, 1, 2 and so on."""
    if not isinstance(tree, dict):
        return tree
    tree = {key: _with_lists(value, (*loc, key)) for key, value in tree.items()}
    indexes = [str(index) for index in range(len(tree))]
    if tree and tree.keys() == set(indexes) and loc not in _NAMED_BY_USERS:
        return [tree[index] for index in indexes]
    return tree
