"""The C types that annotations stand for."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "scalar", "record", "embedded", "array", "address", "function", "face", "container", "object"
]


@dataclass(frozen=True)
class Type:
    """A type as the translator knows it."""

    kind: Kind
    name: str
    """Of the scalar, record, face or container."""
    item: "Type | None" = None
    """What an array or a container holds, or what a function returns."""
    arguments: tuple["Type", ...] = ()
    raises: bool = False

    @property
    def spelling(self) -> str:
        """Its name in Cython."""
        if self.kind == "container" and self.item and self.item.kind == "face":
            return f"{self.name}[{self.item.name}{', ...' if self.name == 'tuple' else ''}]"
        return self.name + {"record": "_p", "embedded": "_t"}.get(self.kind, "")

    @property
    def stored(self) -> str:
        """Its name as a field or an item, where a truth value takes only a byte."""
        return "Flag" if self == BOOL else self.spelling

    @property
    def is_pointer(self) -> bool:
        return self.kind in ("record", "address", "function")

    @property
    def is_hidden(self) -> bool:
        """Whether Python has no way to hold it."""
        return self.is_pointer or self.kind in ("embedded", "array")

    @property
    def as_value(self) -> "Type":
        """Reading an embedded record gives a pointer to it."""
        return Type("record", self.name) if self.kind == "embedded" else self


OBJECT = Type("object", "object")
VOID = Type("scalar", "void")
BOOL = Type("scalar", "bint")
INT = Type("scalar", "int")
BYTE = Type("scalar", "Byte")
ADDRESS = Type("address", "Address")

NAMED = {
    "int": INT,
    "bool": BOOL,
    "float": Type("scalar", "double"),
    "Address": ADDRESS,
    **{name: Type("scalar", name) for name in ("Byte", "Short", "Unsigned", "Long", "Bits")},
    "Single": Type("scalar", "Single"),
    **{name: Type("container", name) for name in ("list", "tuple", "dict", "set", "str", "bytes")},
}


def array_of(item: Type) -> Type:
    return Type("array", f"Array_{item.stored}", item)


def exception_clause(result: Type) -> str:
    """How a C function that returns this says that it has raised."""
    if result.kind == "scalar":
        return "except -1" if result in (VOID, BOOL) else "except? -1"
    return "except? NULL" if result.is_pointer else "except *" if result.is_hidden else ""


def result_spelling(result: Type, raises: bool) -> str:
    """One that may raise returns a status in place of nothing."""
    return "int" if raises and result == VOID else result.spelling
