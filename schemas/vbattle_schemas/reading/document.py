"""A parsed file that remembers where each value came from."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from vbattle_schemas.errors import InputError
from vbattle_schemas.reading.json_format import parse_json
from vbattle_schemas.reading.messages import dotted, printable, shown
from vbattle_schemas.reading.text_file import MAX_BYTES, MEGABYTE, Loc, ParseError, read_text
from vbattle_schemas.reading.validation_errors import explain

MAX_PROBLEMS = 20

_MAX_EXAMINED = 1000

ModelT = TypeVar("ModelT", bound=BaseModel)


class Problem(NamedTuple):
    """One mistake in a document: its "file:line", the keys that lead to it, and its cause."""

    place: str
    loc: Loc
    message: str

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.place, dotted(self.loc), self.message)))


class InvalidDocumentError(InputError):
    """An error that lists a document's problems, each on a line that names its place."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:MAX_PROBLEMS]]
        more = ["and more."] if len(self.problems) > MAX_PROBLEMS else []
        return lines[0] if len(lines) == 1 else "\n  ".join(["several problems:", *lines, *more])


@dataclass
class Document:
    """Plain data, the name of its source, and the "file:line" of its keys and items."""

    data: Any
    name: str
    places: dict[tuple[str, ...], str] = field(default_factory=dict)

    def where(self, loc: Loc) -> str:
        """The "file:line" of the value at `loc`, or of the nearest thing that holds it."""
        written = tuple(map(str, self._as_written(loc)))
        for length in range(len(written), -1, -1):
            if place := self.places.get(written[:length]):
                return place
        return self.name

    def validate(self, model: type[ModelT], context: Mapping[str, Any] | None = None) -> ModelT:
        """The data as a model. Raises InvalidDocumentError with each problem's line and field."""
        try:
            return model.model_validate(self.data, context=context)
        except ValidationError as failure:
            problems = islice(self._problems(model, failure), _MAX_EXAMINED)
            raise InvalidDocumentError(*dict.fromkeys(problems)) from None

    def _problems(self, model: type[BaseModel], failure: ValidationError) -> Iterator[Problem]:
        for error, message in explain(model, failure):
            loc = error["loc"]
            path = self._as_written(loc)
            # A validator may pass its value to another reader, which calls it by its key.
            key = str(loc[-1]) if loc else ""
            cause = getattr(error.get("ctx", {}).get("error"), "__cause__", None)
            if not isinstance(cause, InvalidDocumentError):
                if error["type"] == "missing" and isinstance(loc[-1], str):
                    path = (*path, key)
                yield Problem(self.where(loc), path, message.removeprefix(f"{key}: "))
                continue
            for problem in cause.problems:
                if problem.place == key:
                    whole = (*path, *problem.loc)
                    yield Problem(self.where(whole), whole, problem.message)
                else:
                    yield problem

    def _as_written(self, loc: Loc) -> Loc:
        """`loc` without the steps that the model has and the file omits, as in `mind: wolf`."""
        written: list[str | int] = []
        value: Any = self.data
        for part in loc:
            if part in _steps_into(value):
                value = value[part]
                written.append(part)
        return tuple(written)


def _steps_into(value: Any) -> Container[str | int]:
    if isinstance(value, list):
        return range(len(value))
    return value if isinstance(value, dict) else ()


def _malformed(place: str, message: str) -> InvalidDocumentError:
    return InvalidDocumentError(Problem(place, (), message))


def read_document(path: str | Path) -> Document:
    """Read a .json or .properties file, or any other as YAML.

    Raises InputError if it cannot be read, is malformed, or does not hold keys and values.
    """
    # YAML is slow to import, and many commands read no file.
    from vbattle_schemas.reading.properties_format import parse_properties
    from vbattle_schemas.reading.yaml_format import parse_yaml

    formats = {".json": (parse_json, MAX_BYTES), ".properties": (parse_properties, MEGABYTE)}
    parse, limit = formats.get(Path(path).suffix.lower(), (parse_yaml, MEGABYTE))
    name, text = printable(str(path)), read_text(path, limit)
    if text.lstrip().startswith("```"):
        raise _malformed(f"{name}:1", "remove the Markdown fence (```) around the text.")
    try:
        data, lines = parse(text) if text.strip() else (None, {})
    except ParseError as error:
        raise _malformed(f"{name}:{error.line}", str(error)) from None
    if data is None:
        raise _malformed(name, "the file is empty.")
    if not isinstance(data, dict):
        raise _malformed(f"{name}:1", f"should hold keys and values, not {shown(data)}.")
    data.pop("$schema", None)  # It is there for editors.
    places = {tuple(map(str, loc)): f"{name}:{line}" for loc, line in lines.items()}
    return Document(data, name, places)
