"""The search space: the options of a mind that are tuned, each as a gene from 0 to 1."""

import inspect
import logging
import math
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from pydantic import JsonValue, PydanticUserError, TypeAdapter
from pydantic.fields import FieldInfo

from vbattle_runner.minds.factory import CODE_OPTIONS
from vbattle_schemas import coercion
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.army import MindSpec
from vbattle_schemas.reading import printable, suggest
from vbattle_schemas.reading.messages import shortened
from vbattle_schemas.reading.properties_format import parse_value
from vbattle_schemas.reading.text_file import ParseError
from vbattle_world.mind import Mind

logger = logging.getLogger(__name__)

Options = dict[str, JsonValue]

_WIDEST = 1000
"""Declared bounds that are further apart guard against nonsense, and are no range to search."""
_LOGARITHMIC_RATIO = 100
_DIGITS = 4
_FORMS = "write NAME=LOW..HIGH, NAME=LOW..HIGH:STEP, or choices, as in NAME=a,b,c"


@dataclass(frozen=True)
class Range:
    """The values of a numeric option, from `low` to `high` inclusive. A `step` of 0 means any.

    A positive range whose ends differ by a factor of 100 or more has a logarithmic scale.
    """

    low: float
    high: float
    step: float = 0

    def value(self, gene: float) -> JsonValue:
        """Return the value that a gene stands for, rounded so that people can read it."""
        low, high, step = self.low, self.high, self.step
        if step and not self._is_logarithmic:  # Each value gets an equal share of the genes.
            number = low + step * min(math.floor(gene * (self._steps + 1)), self._steps)
        elif step:
            number = low + step * min(round((low * (high / low) ** gene - low) / step), self._steps)
        elif self._is_logarithmic:
            number = float(f"{low * (high / low) ** gene:.{_DIGITS}g}")
        else:
            number = round(low + gene * (high - low), _DIGITS - math.ceil(math.log10(high - low)))
        number = min(max(float(f"{number:.15g}"), low), high)
        return round(number) if step and step % 1 == low % 1 == 0 else float(number)

    def gene(self, value: object) -> float:
        """Return the gene of the nearest value, or the middle gene if `value` is no number."""
        if not isinstance(value, int | float):
            return 0.5
        number = min(max(value, self.low), self.high)
        if self._is_logarithmic:
            return math.log(number / self.low) / math.log(self.high / self.low)
        if self.step:
            return min(((number - self.low) / self.step + 0.5) / (self._steps + 1), 1)
        return (number - self.low) / (self.high - self.low)

    @property
    def _steps(self) -> int:
        return math.floor((self.high - self.low) / self.step + 1e-9)

    @property
    def _is_logarithmic(self) -> bool:
        return self.low > 0 and self.high >= _LOGARITHMIC_RATIO * self.low

    def __str__(self) -> str:
        return f"{self.low:.15g}..{self.high:.15g}" + (f":{self.step:.15g}" if self.step else "")


@dataclass(frozen=True)
class Choice:
    """The values of an option that is one of a list. Its methods are those of a Range."""

    values: Sequence[JsonValue]

    def value(self, gene: float) -> JsonValue:
        return self.values[min(int(gene * len(self.values)), len(self.values) - 1)]

    def gene(self, value: Any) -> float:
        return (self.values.index(value) + 0.5) / len(self.values) if value in self.values else 0.5

    def __str__(self) -> str:
        return ",".join(map(str, self.values))


class SearchSpace:
    """The `parameters` that are tuned, by dotted name, and the genes to `start` from."""

    def __init__(
        self, mind_class: type[Mind] | None, options: Options, tune: Sequence[str]
    ) -> None:
        """Take the parameters from `tune`, or else from the bounds that the class declares.

        `mind_class` is None for a remote mind. Raises InputError if there is nothing to tune.
        """
        fields = mind_class.Options.model_fields if mind_class and mind_class.Options else {}
        self._options = options
        named = dict(_parse_tune(text, fields) for text in tune)
        self.parameters = named or _declared_parameters(fields)
        if not self.parameters:
            raise InputError(
                "this mind declares no option with a range: name one to tune, as in caution=0..2"
            )
        known = _defaults(mind_class, fields) | options
        self.start = [each.gene(_lookup(known, name)) for name, each in self.parameters.items()]

    def values(self, genes: Sequence[float]) -> Options:
        """Return the value of each parameter, by its dotted name."""
        pairs = zip(self.parameters.items(), genes, strict=True)
        return {name: parameter.value(gene) for (name, parameter), gene in pairs}

    def options(self, values: Options) -> Options:
        """Return all the mind's options, with these values set at their dotted names."""
        options = deepcopy(self._options)
        for name, value in values.items():
            *path, last = name.split(".")
            inner: Any = options
            for key in path:
                inner = inner.setdefault(key, {})
                if not isinstance(inner, dict):
                    raise InputError(f"cannot tune {printable(name)}: {printable(key)} has no keys")
            inner[last] = value
        return options


def _declared_parameters(fields: Mapping[str, FieldInfo]) -> dict[str, Range | Choice]:
    parameters = {}
    for name, field in fields.items():
        values = _declared_values(field)
        if isinstance(values, Range) and values.high - values.low > _WIDEST:
            logger.info("%s has too wide a range to be tuned by default: name it to tune it", name)
        elif values:
            parameters[name] = values
    return parameters


def _declared_values(field: FieldInfo) -> Range | Choice | None:
    schema = _schema(field)
    if schema.get("type") == "boolean":
        return Choice([False, True])
    if len(schema.get("enum", ())) > 1:
        return Choice(schema["enum"])
    low = schema.get("minimum", schema.get("exclusiveMinimum"))
    high = schema.get("maximum", schema.get("exclusiveMaximum"))
    if low is None or high is None:
        return None
    step = int(schema.get("type") == "integer")
    margin = step or (high - low) / 1000
    low += margin * ("minimum" not in schema)
    high -= margin * ("maximum" not in schema)
    return Range(low, high, step) if low < high else None


def _schema(field: FieldInfo | None) -> dict[str, Any]:
    try:
        adapter = TypeAdapter[Any](field.rebuild_annotation() if field else Any)
        return adapter.json_schema(mode="serialization")
    except PydanticUserError:  # Such as for a function.
        return {}


def _parse_tune(text: str, fields: Mapping[str, FieldInfo]) -> tuple[str, Range | Choice]:
    name, equals, values = (part.strip() for part in text.partition("="))
    top = name.partition(".")[0]
    try:
        if top in (*MindSpec.model_fields, *CODE_OPTIONS) or not all(name.split(".")):
            raise ValueError("that is not an option that can be tuned")
        if fields and top not in fields:
            hint = suggest(top, fields) or f" It has: {', '.join(fields)}."
            raise ValueError(f"the mind has no such option.{hint}")
        if equals:
            return name, _parse_values(values, _schema(fields.get(name)).get("type") == "integer")
        if name in fields and (declared := _declared_values(fields[name])):
            return name, declared
        raise ValueError(f"the mind declares no range for it: {_FORMS}")
    except (ValueError, ParseError) as error:
        raise InputError(f"cannot tune {shortened(text)}: {error}") from None


def _parse_values(text: str, is_integer: bool) -> Range | Choice:
    first, dots, rest = text.partition("..")
    if not dots:
        words = [word.strip() for word in text.split(",")]
        if len(words) < 2 or not all(words):
            raise ValueError(_FORMS)
        return Choice([coercion.untyped(parse_value(word)) for word in words])
    last, colon, step_text = rest.partition(":")
    try:
        low, high, step = float(first), float(last), float(step_text if colon else is_integer)
    except ValueError:
        raise ValueError(_FORMS) from None
    if not (-1e12 <= low <= high - 1e-12 <= 1e12 and low < high):
        raise ValueError("the low end comes first, and both are numbers within 1e12 of 0")
    if colon and not 1e-12 <= step <= high - low:
        raise ValueError("a step is above 0, and fits between the ends")
    return Range(low, high, step)


def _defaults(mind_class: type[Mind] | None, fields: Mapping[str, FieldInfo]) -> dict[str, Any]:
    if fields or mind_class is None or not inspect.isfunction(mind_class.__init__):
        return {name: field.default for name, field in fields.items()}
    parameters = inspect.signature(mind_class.__init__).parameters
    return {name: parameter.default for name, parameter in parameters.items()}


def _lookup(options: Any, name: str) -> Any:
    for key in name.split("."):
        options = options.get(key) if isinstance(options, dict) else None
    return options
