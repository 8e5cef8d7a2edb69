"""What a user may write to describe a map."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, Field, JsonValue, model_validator

from vbattle_schemas.fields import Cell, Model, Name
from vbattle_schemas.files.hexmap import MAX_MAP_SIDE, MAX_PLACES, Stagger, Terrain

Length = Annotated[int, Field(ge=1, le=MAX_MAP_SIDE)]


def _with_text_keys(value: Any) -> Any:
    """YAML reads a key such as `1` as a number."""
    return {str(key): item for key, item in value.items()} if isinstance(value, dict) else value


def _as_area(value: Any) -> Any:
    if not isinstance(value, list | tuple):
        return value
    return {"cells": [value] if value and isinstance(value[0], int) else value}


class Area(Model):
    """Some cells: a list, a rectangle or a disc."""

    cells: list[Cell] | None = None
    first: Cell | None = Field(None, alias="from")
    last: Cell | None = Field(None, alias="to")
    around: Cell | None = None
    radius: Annotated[int, Field(ge=0, le=MAX_MAP_SIDE)] = 1

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        shapes = sum(shape is not None for shape in (self.cells, self.first, self.around))
        if shapes != 1 or (self.first is None) != (self.last is None):
            raise ValueError("give a list of cells, or from and to, or around and radius")
        return self


class MapOverrides(Model):
    """The keys that may be added to a map of any form."""

    name: Name | None = None
    terrains: dict[Name, Terrain] = {}
    places: Annotated[
        dict[Name, Annotated[Area, BeforeValidator(_as_area)]], Field(max_length=MAX_PLACES)
    ] = {}
    starts: list[Name] | None = None


class Symbol(Model):
    """What a character of a grid stands for."""

    terrain: Name = "plain"
    place: Name | None = None


SymbolRef = Annotated[
    Symbol, BeforeValidator(lambda value: {"terrain": value} if isinstance(value, str) else value)
]


def _as_block(value: Any) -> Any:
    is_rows = isinstance(value, list) and all(isinstance(row, str) for row in value)
    return "\n".join(value) if is_rows else value


class TextSpec(MapOverrides):
    """A map that is typed as a grid of characters."""

    grid: Annotated[str, BeforeValidator(_as_block)]
    legend: Annotated[dict[str, SymbolRef], BeforeValidator(_with_text_keys)] = {}
    stagger: Stagger | None = None
    origin: Cell = (0, 0)


class FileSpec(MapOverrides):
    """A map that is read from a file."""

    file: str
    tiles: Annotated[dict[str, Name], BeforeValidator(_with_text_keys)] = {}


class GeneratorSpec(MapOverrides):
    """A generated map. Any key that is not listed here is one of the generator's own options."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, JsonValue]

    generate: Name
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 1
    width: Length = 25
    height: Length | None = None
    sides: int = 2
    depth: Length | None = None
    flag: Annotated[int, Field(ge=0, le=MAX_MAP_SIDE)] = 1
