"""Pydantic's validation errors, reworded for someone who is editing a file."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from vbattle_schemas.reading.messages import closest, printable, shown, suggest
from vbattle_schemas.reading.size_limits import errors_of
from vbattle_schemas.reading.text_file import Loc

_WANTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a finite number",
    "bool": "true or false",
    "string": "text",
    "list": "a list",
    "tuple": "a list",
    "dict": "keys and values",
    "model": "keys and values",
}
_BOUNDS = {"ge": "at least", "gt": "more than", "le": "at most", "lt": "less than"}


def explain(model: type[BaseModel], failure: ValidationError) -> Iterator[tuple[ErrorDetails, str]]:
    """Each error with its message. A key that is missing because it is misspelt counts once."""
    errors = errors_of(failure)
    misspelt = {
        (*error["loc"][:-1], closest(str(error["loc"][-1]), _keys_at(model, error["loc"][:-1])))
        for error in errors[:1000]
        if error["type"] == "extra_forbidden"
    }
    for error in errors:
        if error["type"] != "missing" or error["loc"] not in misspelt:
            yield error, _message(model, error)


def _message(model: type[BaseModel], error: ErrorDetails) -> str:
    kind, loc, value = error["type"], error["loc"], error["input"]
    context = error.get("ctx", {})
    if kind == "extra_forbidden":
        return _unknown_key(str(loc[-1]), _keys_at(model, loc[:-1]))
    if kind == "missing":
        return "is required." if isinstance(loc[-1], str) else "has too few items."
    key = context.get("discriminator", "").strip("'")  # Tells a union's members apart.
    if kind == "union_tag_not_found":
        near = closest(key, map(str, value)) if isinstance(value, dict) else None
        return f"needs a '{key}'." + (f" Is {shown(near)} a misspelling?" if near else "")
    if kind == "union_tag_invalid":
        return f"{key} {_not_one_of(value.get(key), context['expected_tags'])}"
    if kind == "literal_error":
        return _not_one_of(value, context["expected"])
    if kind == "value_error":
        message = "\n".join(map(printable, str(context["error"]).split("\n")))
        return message if message.endswith((".", "?")) else f"{message}."
    if kind in ("too_short", "string_too_short"):
        least = context["min_length"]
        return "cannot be empty." if least == 1 else f"needs at least {least} entries."
    if kind in ("too_long", "string_too_long"):
        unit = "entries" if kind == "too_long" else "characters"
        return f"may have at most {context['max_length']:,} {unit}."
    for bound, words in _BOUNDS.items():
        if bound in context:
            limit = f"{context[bound]:,}".removesuffix(".0")
            return f"should be {words} {limit}, not {shown(value)}.{_percent_hint(context, value)}"
    if wanted := _WANTED.get(kind.split("_")[0]):
        hint = " Put it in quotes." if wanted == "text" and isinstance(value, bool) else ""
        return f"should be {wanted}, not {shown(value)}.{hint}"
    return f"{printable(error['msg'])}."


def _unknown_key(key: str, keys: list[str]) -> str:
    if key.partition(":")[0] in keys:
        return "unknown key. Put a space after the colon."
    listing = f" The keys here are {', '.join(keys)}." if keys else ""
    return f"unknown key.{suggest(key, keys) or listing}"


def _not_one_of(value: Any, expected: str) -> str:
    options = re.findall(r"'([^']*)'", expected) or [expected]
    return f"should be one of {', '.join(options)}, not {shown(value)}." + suggest(
        str(value), options
    )


def _percent_hint(context: dict[str, Any], value: Any) -> str:
    is_percentage = context.get("le") == 1 and isinstance(value, int | float) and value <= 100
    return f" Did you mean {value:g}%?" if is_percentage else ""


def _keys_at(model: type[BaseModel], loc: Loc) -> list[str]:
    """The keys of the model that pydantic was validating at `loc`."""
    kinds: list[Any] = [model]
    for part in loc:
        kinds = [inner for kind in kinds for inner in _step(kind, part)]
    return [key for kind in kinds for key in getattr(kind, "model_fields", ())]


def _step(kind: Any, part: str | int) -> list[Any]:
    """The types that one key or index leads to from `kind`."""
    if get_origin(kind) in (list, dict, tuple):
        return _alternatives(get_args(kind)[-1 if get_origin(kind) is dict else 0])
    fields = getattr(kind, "model_fields", {})
    if part in fields:
        return _alternatives(fields[part].annotation)
    # In a union, the part is the tag or the name of the member that was tried.
    is_tag = any(part in get_args(field.annotation) for field in fields.values())
    return [kind] if is_tag or part == getattr(kind, "__name__", None) else []


def _alternatives(kind: Any) -> list[Any]:
    """The members of a union, without their annotations."""
    origin = get_origin(kind)
    if origin is Annotated:
        return _alternatives(get_args(kind)[0])
    if origin in (None, list, dict, tuple):
        return [kind]
    return [inner for member in get_args(kind) for inner in _alternatives(member)]
