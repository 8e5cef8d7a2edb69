"""The C types that annotations stand for."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "scalar", "record", "embedded", "array", "address", "function", "face", "container", "object"
]


@dataclass(frozen=True)
class Type:
    """A type, as far as the translator needs to know it."""

    kind: Kind
    name: str
    """The name of the scalar, record, face or container."""
    item: "Type | None" = None
    """What an array or a container holds, or what a function returns."""
    arguments: tuple["Type", ...] = ()
    raises: bool = False

    @property
    def cython_name(self) -> str:
        """The type as Cython spells it."""
        if self.kind == "container" and self.item and self.item.kind == "face":
            return f"{self.name}[{self.item.name}{', ...' if self.name == 'tuple' else ''}]"
        return self.name + {"record": "_p", "embedded": "_t"}.get(self.kind, "")

    @property
    def stored_name(self) -> str:
        """The type of a field or an array's item, where a truth value takes only a byte."""
        return "Flag" if self == BOOL else self.cython_name

    @property
    def is_pointer(self) -> bool:
        return self.kind in ("record", "address", "function")

    @property
    def is_c_only(self) -> bool:
        """Whether no Python object can hold a value of this type."""
        return self.is_pointer or self.kind in ("embedded", "array")

    @property
    def as_value(self) -> "Type":
        """The type that reading one gives: an embedded record gives a pointer to it."""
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
    return Type("array", f"Array_{item.stored_name}", item)


def exception_clause(result: Type) -> str:
    """The clause by which a C function with this result signals an exception."""
    if result.kind == "scalar":
        return "except -1" if result in (VOID, BOOL) else "except? -1"
    return "except? NULL" if result.is_pointer else "except *" if result.is_c_only else ""


def result_name(result: Type, raises: bool) -> str:
    """A C function's return type. A function that may raise returns a status in place of void."""
    return "int" if raises and result == VOID else result.cython_name
