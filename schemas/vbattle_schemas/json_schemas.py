"""The generator of the JSON Schemas: `python -m vbattle_schemas.json_schemas schemas/json`."""

import ast
import inspect
import json
import sys
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from vbattle_schemas import coercion
from vbattle_schemas.files.tournament import Tournament
from vbattle_schemas.files.warrior import KIND_SPELLINGS, Warrior
from vbattle_schemas.messages import live
from vbattle_schemas.messages.protocol import FromEngine, FromMind

_WHOLE_TEXT = r"^[-+]?\d[\d_ ]*((\.\d+)?[eE]\+?\d+)?$"
_REAL_TEXT = r"^[-+]?(\d[\d_ ]*[.,]?\d*|\.\d+)([eE][-+]?\d+)? ?%?$"


class DescribingGenerator(GenerateJsonSchema):
    """A schema generator that describes each field by its docstring.

    pydantic's `use_attribute_docstrings` would instead parse the source at every start.
    """

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        generated = super().model_schema(schema)
        model: type[BaseModel] = schema["cls"]
        for name, field in model.model_fields.items():
            if docstring := _docstring_of(model, name):
                generated["properties"][field.alias or name]["description"] = docstring
        return generated


def _docstring_of(model: type[BaseModel], field: str) -> str | None:
    owner = next(each for each in model.__mro__ if field in inspect.get_annotations(each))
    return _docstrings_in(owner.__module__).get((owner.__name__, field))


@cache
def _docstrings_in(module: str) -> dict[tuple[str, str], str]:
    """The docstrings of a module's fields, by class and field."""
    docstrings = {}
    for node in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(node, ast.ClassDef):
            for statements in pairwise(node.body):
                match statements:
                    case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        docstrings[node.name, name] = inspect.cleandoc(text)
    return docstrings


class ExactGenerator(DescribingGenerator):
    """A schema generator for what programs write, where each value has one form."""

    def generate(self, schema: core_schema.CoreSchema, mode: Any = "validation") -> JsonSchemaValue:
        return {"$schema": self.schema_dialect, **super().generate(schema, mode)}


class LenientGenerator(ExactGenerator):
    """A schema generator for what people write, which accepts the usual spellings of a value."""

    def generate(self, schema: core_schema.CoreSchema, mode: Any = "validation") -> JsonSchemaValue:
        generated = super().generate(schema, mode)
        generated["properties"]["$schema"] = {"type": "string"}
        return generated

    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchemaValue:
        return super().int_schema(schema) | {"type": ["integer", "string"], "pattern": _WHOLE_TEXT}

    def float_schema(self, schema: core_schema.FloatSchema) -> JsonSchemaValue:
        return super().float_schema(schema) | {"type": ["number", "string"], "pattern": _REAL_TEXT}

    def bool_schema(self, schema: core_schema.BoolSchema) -> JsonSchemaValue:
        return {"enum": [True, False, "yes", "no", "on", "off"]}

    def literal_schema(self, schema: core_schema.LiteralSchema) -> JsonSchemaValue:
        words = [
            form
            for word in schema["expected"]
            for form in (word, word.replace("_", "-"), *KIND_SPELLINGS.get(word, ()))
        ]
        return {"enum": list(dict.fromkeys(words))}

    def function_before_schema(
        self, schema: core_schema.BeforeValidatorFunctionSchema
    ) -> JsonSchemaValue:
        generated = super().function_before_schema(schema)
        is_name = schema["function"]["function"] is coercion.name
        return generated | {"type": ["string", "number"]} if is_name else generated


SCHEMAS: dict[str, tuple[Any, type[ExactGenerator]]] = {
    "warrior": (Warrior, LenientGenerator),
    "tournament": (Tournament, LenientGenerator),
    "from-engine": (FromEngine, ExactGenerator),
    "from-mind": (FromMind, ExactGenerator),
    "live-request": (live.Request, ExactGenerator),
    "live-report": (live.Report, ExactGenerator),
}
"""Each schema's name, the model or union that it describes, and how strictly."""


def render() -> dict[str, str]:
    """The text of each schema, by the name of its file."""
    return {
        f"{name}.schema.json": json.dumps(
            TypeAdapter(model).json_schema(schema_generator=generator), indent=2
        )
        + "\n"
        for name, (model, generator) in SCHEMAS.items()
    }


def main(arguments: list[str]) -> None:
    if len(arguments) != 1 or arguments[0].startswith("-"):
        sys.exit("usage: python -m vbattle_schemas.json_schemas DIR")
    folder = Path(arguments[0])
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in render().items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
