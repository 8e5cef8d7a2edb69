"""The rulebook: a file of rules, and how it is read, checked and written."""

import math
import operator
import re
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Field, PlainSerializer, PlainValidator

from vbattle_minds.rule_based.actions import ACTIONS, ALWAYS_POSSIBLE
from vbattle_minds.rule_based.measures import MEASURES, SquadSituation
from vbattle_schemas import coercion
from vbattle_schemas.fields import KEYWORD, REAL, WHOLE, Model
from vbattle_schemas.reading import read_document, suggest
from vbattle_schemas.reading.messages import shown

MAX_RULES = 200
MAX_CONDITIONS = 20

_SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TYPESET = str.maketrans({"≤": "<=", "≥": ">="})
_CONDITION = re.compile(r"([^<>=]+)([<>]=?)([^<>=]+)")


class Condition(NamedTuple):
    """A comparison of a measure with a threshold, such as `odds < 0.4`."""

    measure: str
    sign: str
    threshold: float

    def implies(self, other: "Condition") -> bool:
        """Whether the other condition holds whenever this one does."""
        if (self.measure, self.sign[0]) != (other.measure, other.sign[0]):
            return False
        return self == other or bool(_SIGNS[other.sign](self.threshold, other.threshold))

    def __str__(self) -> str:
        return f"{self.measure} {self.sign} {repr(float(self.threshold)).removesuffix('.0')}"


def _one_of(word: str, words: list[str], kind: str) -> str:
    if word not in words:
        hint = suggest(word, words) or f" Use one of: {', '.join(words)}."
        raise ValueError(f"there is no {kind} {shown(word)}.{hint}")
    return word


def _read_condition(text: str) -> Condition:
    if re.search(r"\bor\b", text, re.IGNORECASE):
        raise ValueError("a rule has no 'or': write a rule for each case.")
    match = _CONDITION.fullmatch(text.translate(_TYPESET))
    if match is None:
        raise ValueError(
            f"{shown(text)} is not a condition. Write a measure, one of < <= > >=, and a number, "
            "as in 'odds < 0.4', and join conditions with 'and'."
        )
    measure = _one_of(coercion.keyword(match[1]), list(MEASURES), "measure")
    threshold = coercion.number(match[3].strip())
    if isinstance(threshold, str) or not math.isfinite(threshold):
        raise ValueError(f"{measure} is compared with a number, not with {shown(threshold)}.")
    if MEASURES[measure].high < 1 < threshold:
        raise ValueError(f"{measure} is at most 1. Did you mean {threshold:g}%?")
    return Condition(measure, match[2], threshold)


def _read_conditions(value: Any) -> tuple[Condition, ...]:
    texts = value if isinstance(value, list) else [value]
    for text in texts:
        if not isinstance(text, str):
            raise ValueError(f"should be conditions, such as 'odds < 0.4', not {shown(text)}.")
    parts = [part.strip() for text in texts for part in re.split(r"(?i)\band\b", text)]
    if len(parts) > MAX_CONDITIONS:
        raise ValueError(f"may have at most {MAX_CONDITIONS} conditions.")
    return tuple(map(_read_condition, parts))


def _listed(conditions: tuple[Condition, ...]) -> list[str]:
    return list(map(str, conditions))


class Rule(Model):
    """Some conditions, and the action to take when they hold."""

    when: Annotated[
        tuple[Condition, ...], PlainValidator(_read_conditions), PlainSerializer(_listed)
    ] = ()
    """All of these must hold."""
    do: Annotated[str, AfterValidator(lambda do: _one_of(do, list(ACTIONS), "action")), KEYWORD]
    credit: Annotated[float, Field(ge=-1e9, le=1e9), REAL] = 0
    """How well battles have gone after the rule fired."""
    fired: Annotated[int, Field(ge=0, lt=2**53), WHOLE] = 0
    """How many firings its credit rests on."""

    def holds(self, squad: SquadSituation) -> bool:
        for measure, sign, threshold in self.when:
            if not _SIGNS[sign](squad.measure(measure), threshold):
                return False
        return True

    def hides(self, later: "Rule") -> bool:
        """Whether this rule keeps a later one from ever firing."""
        is_wider = all(any(its.implies(own) for its in later.when) for own in self.when)
        return is_wider and (self.do == later.do or self.do in ALWAYS_POSSIBLE)

    @property
    def conditions(self) -> str:
        return " and ".join(_listed(self.when))

    def __str__(self) -> str:
        return f"when {self.conditions}, {self.do}" if self.when else self.do


class Book(Model):
    """A rulebook: rules in order of priority."""

    rules: Annotated[list[Rule], Field(min_length=1, max_length=MAX_RULES)]
    """A squad follows the first rule that holds and can be done."""

    def as_json(self) -> dict[str, Any]:
        """The rulebook as the parameters of `rules`."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def as_yaml(self) -> str:
        """The rulebook as a person would write it."""
        lines = ["rules:"]
        for rule in self.rules:
            keys = [f"when: {rule.conditions}"] if rule.when else []
            keys += [f"do: {rule.do}"]
            keys += [f"credit: {rule.credit:.3f}", f"fired: {rule.fired}"] if rule.fired else []
            lines.append("  - " + "\n    ".join(keys))
        return "\n".join([*lines, ""])


@cache
def default_rulebook() -> Book:
    """The rules that a commander follows until it loads others."""
    return read_document(Path(__file__).with_name("default.yaml")).validate(Book)
