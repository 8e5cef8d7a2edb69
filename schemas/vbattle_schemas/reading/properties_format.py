"""Java .properties with dotted keys. `--set` writes its keys and values the same way."""

import re
from collections.abc import Iterator
from typing import Any

from vbattle_schemas import coercion
from vbattle_schemas.reading.messages import dotted, shown
from vbattle_schemas.reading.text_file import (
    SMART_QUOTES,
    Lines,
    Loc,
    ParseError,
    clean_key,
    note_line,
    unquoted,
)
from vbattle_schemas.reading.yaml_format import parse_yaml

_ENTRY = re.compile(r"((?:[^\\=:\s]|\\.)*+)\s*[=:]?\s*(.*)")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_COMMENT = re.compile(r"\s(#(?!\d)|(?:!|;|//)(?=\s))")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
# Keys under these are names even when they are 0, 1, 2.
_NAMED_BY_USERS = {("factions",), ("actions",)}


def parse_properties(text: str) -> tuple[Any, Lines]:
    tree: dict[str, Any] = {}
    lines: Lines = {}
    branches: Lines = {}
    for line, entry in _entries(text):
        match = _ENTRY.fullmatch(entry)
        assert match, "every line has a key and a value, even if empty"
        try:
            loc = tuple(_unescaped(part) for part in split_key(match[1]))
            if loc[-1] != "description":
                _refuse_comment(match[2])
            value = parse_value(_unescaped(match[2]))
        except ParseError as error:
            raise ParseError(line, str(error)) from None
        note_line(lines, loc, line)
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
    """A number, truth value or text; or a list or mapping in YAML's brackets."""
    text = text.strip()
    for quotes in ('"', "'", SMART_QUOTES):
        if (inner := unquoted(text, quotes)) is not None:
            return inner
    if text[:1] + text[-1:] in ("[]", "{}"):
        # A file may have many such values, so each gets an allowance to suit its length.
        return parse_yaml(text, most_aliased=len(text))[0]
    return coercion.CommaText(text) if "," in text else coercion.scalar(text)


def _entries(text: str) -> Iterator[tuple[int, str]]:
    """Each entry with its first line, its continuation lines joined on."""
    first, pieces = 0, list[str]()
    for number, line in enumerate([*text.split("\n"), ""], 1):
        line = line.strip()
        if not pieces:
            if not line or line[0] in "#!":
                continue
            first = number
        if (len(line) - len(line.rstrip("\\"))) % 2:
            pieces.append(line[:-1])
        else:
            yield first, "".join([*pieces, line])
            pieces = []


def _refuse_comment(value: str) -> None:
    """Java takes it for part of the value, which is seldom what was meant."""
    is_enclosed = value[:1] + value[-1:] in ("[]", "{}", '""', "''")
    if not is_enclosed and (comment := _COMMENT.search(value)):
        raise ParseError(
            1,
            f"a comment needs a line of its own, starting with #. If {comment[1]} is part of the "
            "value, put the value in quotes.",
        )


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        if code == "u":
            raise ParseError(1, "\\u needs four hexadecimal digits. Write a path with /.")
        return chr(int(code[1:], 16)) if len(code) > 1 else _CONTROLS.get(code, code)

    # Java escapes a character past U+FFFF as two surrogates, which a round trip joins.
    units = _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass")
    return units.decode("utf-16", "replace")


def _value_and_keys(loc: Loc, first: int, line: int) -> ParseError:
    key = dotted(loc)
    hint = f" Name the mind with {key}.use." if loc[-1] in ("mind", "commander") else ""
    return ParseError(line, f"{key}: has both a value and keys under it (see line {first}).{hint}")


def _with_lists(tree: Any, loc: Loc) -> Any:
    if not isinstance(tree, dict):
        return tree
    tree = {key: _with_lists(value, (*loc, key)) for key, value in tree.items()}
    indexes = [str(index) for index in range(len(tree))]
    if tree and tree.keys() == set(indexes) and loc not in _NAMED_BY_USERS:
        return [tree[index] for index in indexes]
    return tree
