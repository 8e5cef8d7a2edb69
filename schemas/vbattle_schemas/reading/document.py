"""A parsed file that remembers where each value came from."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from vbattle_schemas.errors import InputError
from vbattle_schemas.reading.json_format import parse_json
from vbattle_schemas.reading.problems import explain
from vbattle_schemas.reading.properties_format import parse_properties
from vbattle_schemas.reading.source import MAX_BYTES, MEGABYTE, Loc, ParseError, read_text
from vbattle_schemas.reading.wording import dotted, printable, shown
from vbattle_schemas.reading.yaml_format import parse_yaml

MAX_PROBLEMS = 20

_YAML = (parse_yaml, MEGABYTE)
_FORMATS = {".json": (parse_json, MAX_BYTES), ".properties": (parse_properties, MEGABYTE)}

ModelT = TypeVar("ModelT", bound=BaseModel)


class InvalidDocumentError(InputError):
    """All that is wrong with a document, each problem on a line that names its place."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        if len(self.problems) == 1:
            return self.problems[0]
        more = ["and more."] if len(self.problems) > MAX_PROBLEMS else []
        return "\n  ".join(["several problems:", *self.problems[:MAX_PROBLEMS], *more])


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
        """The data as a model. Raises an InputError that gives each problem's line and field."""
        try:
            return model.model_validate(self.data, context=context)
        except ValidationError as failure:
            raise InvalidDocumentError(*self._problems(model, failure)) from None

    def _problems(self, model: type[BaseModel], failure: ValidationError) -> list[str]:
        problems: dict[str, None] = {}
        for error, message in explain(model, failure):
            cause = getattr(error.get("ctx", {}).get("error"), "__cause__", None)
            if isinstance(cause, InvalidDocumentError):
                # They are in a file that this one names, and have their own places.
                problems |= dict.fromkeys(cause.problems)
            else:
                loc = error["loc"]
                path = self._as_written(loc)
                if error["type"] == "missing" and isinstance(loc[-1], str):
                    path = (*path, loc[-1])
                parts = (self.where(loc), dotted(path), message)
                problems[": ".join(part for part in parts if part)] = None
            if len(problems) > MAX_PROBLEMS:
                break
        return list(problems)

    def _as_written(self, loc: Loc) -> Loc:
        """Drops the steps that a model has and the file does not, as in `mind: wolf`."""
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


def read_document(path: str | Path) -> Document:
    """Reads a .json or .properties file, or anything else as YAML. It must hold keys and values."""
    parse, limit = _FORMATS.get(Path(path).suffix.lower(), _YAML)
    name, text = printable(str(path)), read_text(path, limit)
    if text.lstrip().startswith("```"):
        raise InvalidDocumentError(f"{name}:1: remove the Markdown fence (```) around the text.")
    try:
        data, lines = parse(text) if text.strip() else (None, {})
    except ParseError as error:
        raise InvalidDocumentError(f"{name}:{error.line}: {error}") from None
    if data is None:
        raise InvalidDocumentError(f"{name}: the file is empty.")
    if not isinstance(data, dict):
        raise InvalidDocumentError(f"{name}:1: should hold keys and values, not {shown(data)}.")
    data.pop("$schema", None)  # It is there for editors.
    places = {tuple(map(str, loc)): f"{name}:{line}" for loc, line in lines.items()}
    return Document(data, name, places)
