"""The YAML reader, built on the parser's events so that it keeps lines and stops at limits."""

import copy
import re
import warnings
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from vbattle_schemas import coercion
from vbattle_schemas.reading.messages import dotted, printable, shown
from vbattle_schemas.reading.text_file import (
    ODD_SPACES,
    SMART_QUOTES,
    Lines,
    Loc,
    ParseError,
    check_depth,
    clean_key,
    record_line,
    unquoted,
)

MAX_ALIASED_VALUES = 100_000

_TEXT_TAG = "tag:yaml.org,2002:str"
_PLAIN_TAGS = {
    f"tag:yaml.org,2002:{name}" for name in ("int", "float", "bool", "null", "map", "seq")
}
# Odd spaces and tabs where they can only be layout. A tab in an indent has no one width.
_ODD_LAYOUT = re.compile(
    rf"^[ {ODD_SPACES}]+|(?<=[-:,\[{{])[ \t{ODD_SPACES}]+"
    rf"|(?<![ \t{ODD_SPACES}])[ \t{ODD_SPACES}]++(?=#|$)",
    re.MULTILINE,
)


def parse_yaml(text: str, most_aliased: int = MAX_ALIASED_VALUES) -> tuple[Any, Lines]:
    """The data, and the line of each key and item.

    Raises ParseError, also if aliases stand for more than `most_aliased` values.
    """
    text = _ODD_LAYOUT.sub(lambda spaces: " " * len(spaces[0]), text)
    try:
        with warnings.catch_warnings(action="ignore"):
            builder = _Builder(YAML(typ="safe", pure=True).parse(text), most_aliased)
            return builder.document(), builder.lines
    except MarkedYAMLError as error:
        raise _parse_error(error, text.split("\n")) from None
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise ParseError(line, f"remove the control character U+{error.character:04X}.") from None
    except (AssertionError, ValueError, OverflowError) as error:
        # The parser has no error of its own for an unknown %YAML version or a \U past Unicode.
        raise ParseError(1, f"not valid YAML: {printable(str(error))}.") from None


def _parse_error(error: MarkedYAMLError, lines: list[str]) -> ParseError:
    index = min(error.problem_mark.line, len(lines) - 1)
    line, problem = lines[index], printable(error.problem)
    if "\t" in line and ("\\t" in problem or re.match(r" *\t", line)):
        return ParseError(index + 1, "YAML does not allow a tab here. Use spaces.")
    if any(quote in line for quote in SMART_QUOTES):
        return ParseError(index + 1, f'not valid YAML: {problem}. Replace smart quotes with ".')
    hint = ""
    if "flow" in (error.context or "") or "quoted" in (error.context or ""):
        hint = f" Check the bracket or quote opened on line {error.context_mark.line + 1}."
    elif "simple key" in (error.context or ""):
        index, hint = error.context_mark.line, " Write `key: value`, with a space after the colon."
    elif "mapping values" in problem or "block end" in problem:
        hint = " Check the indentation and the colons up to here, and quote text that holds ': '."
    elif "escape" in problem:
        hint = " Write a path with / or in single quotes."
    return ParseError(index + 1, f"not valid YAML: {problem}.{hint}")


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


class _Builder:
    """A builder of plain data from the parser's events."""

    def __init__(self, stream: Iterator[Any], most_aliased: int) -> None:
        self.lines: Lines = {}
        self._stream = stream
        self._anchors: dict[str, Any] = {}
        self._aliased, self._most_aliased = 0, most_aliased

    def document(self) -> Any:
        data = None
        for event in self._stream:
            if isinstance(event, events.NodeEvent):
                if data is None:
                    self.lines[()] = _line(event)
                    data = self._value(event, ())
                elif getattr(event, "value", None) != "":
                    raise ParseError(_line(event), "a second document starts here, after ---.")
        return data

    def _until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := next(self._stream), end):
            yield event

    def _value(self, event: Any, loc: Loc) -> Any:
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self._anchors:
                raise ParseError(
                    _line(event), f"no anchor {shown(event.anchor)} comes before this."
                )
            self._count_aliased(self._anchors[event.anchor], len(loc), _line(event))
            return copy.deepcopy(self._anchors[event.anchor])
        if event.tag and event.tag != _TEXT_TAG and event.tag not in _PLAIN_TAGS:
            raise ParseError(_line(event), f"the tag {shown(event.tag)} is not supported.")
        value: Any
        if isinstance(event, events.MappingStartEvent):
            value = self._mapping(loc)
        elif isinstance(event, events.SequenceStartEvent):
            value = []
            for item in self._until(events.SequenceEndEvent):
                record_line(self.lines, (*loc, len(value)), _line(item))
                value.append(self._value(item, (*loc, len(value))))
        elif event.style or event.tag == _TEXT_TAG:
            value = event.value
        elif (value := unquoted(event.value)) is None:
            value = coercion.scalar(event.value.strip())
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _mapping(self, loc: Loc) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        last_end = None
        for key_event in self._until(events.MappingEndEvent):
            line = _line(key_event)
            if not isinstance(key_event, events.ScalarEvent):
                raise ParseError(line, "a key must be plain text.")
            key = clean_key(unquoted(key_event.value) or key_event.value)
            event = next(self._stream)
            # `{hit: 0,8}` is valid YAML for {hit: 0, 8: null}.
            follows_comma = key_event.start_mark.index - 1 == last_end
            if follows_comma and key[:1].isdigit() and getattr(event, "value", None) == "":
                raise ParseError(
                    line,
                    f"{dotted((*loc, [*mapping][-1]))}: a comma ends a value inside braces. "
                    "Write a decimal comma as a point (0.8), and thousands as 1_000.",
                )
            record_line(self.lines, (*loc, key), line)
            mapping[key] = self._value(event, (*loc, key))
            last_end = event.end_mark.index
        return self._merged(mapping, loc) if "<<" in mapping else mapping

    def _merged(self, mapping: dict[str, Any], loc: Loc) -> dict[str, Any]:
        bases = mapping.pop("<<")
        merged: dict[str, Any] = {}
        for base in reversed(bases) if isinstance(bases, list) else [bases]:
            if not isinstance(base, dict):
                raise ParseError(self.lines[*loc, "<<"], f"<< merges keys, not {shown(base)}.")
            merged |= base
        return merged | mapping

    def _count_aliased(self, value: Any, depth: int, line: int) -> None:
        """Count the values that an alias stands for against the limit, before copying them."""
        check_depth(depth, line)
        self._aliased += 1 + (len(value) // 100 if isinstance(value, str) else 0)
        if self._aliased > self._most_aliased:
            raise ParseError(
                line, f"aliases repeat over the limit of {self._most_aliased:,} values."
            )
        if isinstance(value, dict | list):
            for item in value.values() if isinstance(value, dict) else value:
                self._count_aliased(item, depth + 1, line)
