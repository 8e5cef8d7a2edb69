"""The types and built-in operations of compiled modules. docs/project/core.md explains their use.

Only the type checker reads these definitions. The build replaces each use with C.
`int` is a 32-bit integer, `float` a double, and `bool` a byte.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Annotated, Any, ParamSpec, Protocol, TypeAlias, TypeVar, overload

_P = ParamSpec("_P")
_T = TypeVar("_T")
_R = TypeVar("_R", bound="Record")

Byte: TypeAlias = int
"""8 bits, unsigned."""
Short: TypeAlias = int
"""16 bits, signed."""
Unsigned: TypeAlias = int
"""32 bits, unsigned."""
Long: TypeAlias = int
"""64 bits, signed."""
Bits: TypeAlias = int
"""64 bits, unsigned. Its arithmetic wraps."""
Single: TypeAlias = float
"""A 32-bit float."""

Embedded: TypeAlias = Annotated[_T, "embedded"]
"""A field that holds a record itself, where others point to one."""
Writable: TypeAlias = Annotated[_T, "writable"]
"""A field of a face that Python may assign to."""
Callback: TypeAlias = Callable[_P, _T]
"""A pointer to a face's `with_gil` function. Unlike a Callable, it may raise."""


class Record:
    """A C struct. A variable, argument or field of its type is a pointer, and None is null."""


class Face:
    """A Python object that may hold records: a Cython extension type."""


class Address:
    """A pointer to anything. `cast` makes one from a record or a face, and turns it back."""


class Pool(Record):
    """A set of allocations that are freed together. A `Memory` owns each pool.

    When an allocation fails, the pool and those that it was made under are *exhausted*.
    """


class Block(Record):
    """The memory from which arrays are carved in turn. With no `start` it only measures."""

    start: Address | None
    used: Long


class Array(Protocol[_T]):
    """A pointer, a length and a capacity. Assigning or slicing one shares its items.

    Records lie in it end to end, unless its items are `SomeRecord | None`, which are pointers.
    """

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[_T]: ...
    @overload
    def __getitem__(self, index: int) -> _T: ...
    @overload
    def __getitem__(self, index: slice) -> "Array[_T]": ...
    def __setitem__(self, index: int, value: _T) -> None: ...

    def allocate(self, pool: Pool, length: Long) -> None:
        """Point at `length` new zeroed items, or raise MemoryError."""

    def try_allocate(self, pool: Pool, length: Long) -> bool:
        """`allocate` for code that cannot raise: it returns False, and exhausts the pool."""

    def make_room(self, pool: Pool, extra: Long) -> bool:
        """Make room for `extra` more items, which may move the rest. Fails as `try_allocate`."""

    def shrink(self, pool: Pool) -> None:
        """Give back the room beyond the items, which may move them."""

    def carve(self, block: Block, length: int) -> None:
        """Point at the next `length` items of a block."""

    def carve_list(self, block: Block, capacity: int) -> None:
        """Point at room for `capacity` items in a block, and keep the present length."""

    def share(self, address: Bits, length: int) -> None:
        """Point at memory that something else owns, such as a NumPy array."""

    def room(self) -> int:
        """How many more items fit."""

    def append(self, value: _T) -> None:
        """Add an item at the end. There must be room, as for `add` and `extend`."""

    def add(self) -> _T:
        """Append an uninitialised record, and return it to be filled in."""

    def extend(self, other: "Array[_T] | bytes") -> None: ...
    def pop(self) -> _T: ...
    def resize(self, length: int) -> None: ...
    def clear(self) -> None: ...
    def fill(self, value: _T) -> None: ...
    def zero(self) -> None: ...

    def copy_from(self, other: "Array[_T]") -> None:
        """Overwrite the first items with all of another array's. The two may overlap."""

    def find_nonzero(self, flags: "Array[bool] | Array[Byte]") -> None:
        """Replace the items with the indices of the set flags. There must be room for all."""

    def find_equal(self, numbers: "Array[int]", wanted: int) -> None:
        """As `find_nonzero`, with the indices of the numbers that equal `wanted`."""

    def prefetch(self) -> None:
        """Start fetching the items into the processor's cache."""

    def to_bytes(self) -> bytes:
        """A copy of the items' memory. Only a face may call it."""


Text: TypeAlias = Array[Byte] | bytes
"""Bytes to be read: an array, or a literal."""


def new(pool: Pool, kind: type[_R]) -> _R:
    """Allocate a record of zeros, or raise MemoryError."""
    raise NotImplementedError


def on_stack(kind: type[_R]) -> _R:
    """A record that lasts until the function returns. Its fields start undefined."""
    raise NotImplementedError


def empty_array() -> Array[Any]:
    raise NotImplementedError


def size_of(kind: type[Record]) -> Long:
    """The size of a record's struct, in bytes."""
    raise NotImplementedError


def start_of(items: Array[Any]) -> Address:
    """The address of an array's first item."""
    raise NotImplementedError


def bytes_of(record: Record | Address, length: int) -> Array[Byte]:
    """The memory that starts at a record."""
    raise NotImplementedError


def view_of(data: bytes) -> Array[Byte]:
    """The memory of a bytes variable, for as long as that is kept. Only in a face."""
    raise NotImplementedError


def address_of(array: Any) -> Bits:
    """Where the items of a contiguous NumPy array begin. Only in a face."""
    raise NotImplementedError


def copy_record(to: _R, source: _R) -> None:
    raise NotImplementedError


def clear_record(record: Record) -> None:
    raise NotImplementedError


def open_pool(parent: Pool | None) -> Pool:
    """Make an empty pool, or raise MemoryError. `Memory` calls it, and `close_pool`."""
    raise NotImplementedError


def close_pool(pool: Pool) -> None:
    """Free a pool, and all that was allocated from it."""
    raise NotImplementedError


def check_pool(pool: Pool) -> None:
    """Raise MemoryError if a pool, or any that it was made under, is exhausted."""
    raise NotImplementedError


def lowest_bit(bits: Bits) -> int:
    """The position of the lowest bit that is set. There must be one."""
    raise NotImplementedError


def square_root(number: float) -> float:
    raise NotImplementedError


def rint(number: float) -> float:
    """The nearest whole number. Halves go to the even one, as with `round`."""
    raise NotImplementedError


def bit_pattern(number: float) -> Bits:
    """A double as IEEE 754 lays it out."""
    raise NotImplementedError


def prefetch(memory: Record | Address | None) -> None:
    """Start fetching a line into the processor's cache."""
    raise NotImplementedError


def load_shared(field: int) -> int:
    """Read a field that another thread writes, and see all that it wrote before."""
    raise NotImplementedError


def store_shared(field: int, value: int) -> None:
    """Write a field that another thread reads with `load_shared`."""
    raise NotImplementedError


def swap_shared(field: int, expected: int, value: int) -> bool:
    """Compare and swap: store a value if the field has the expected one, and say if it had."""
    raise NotImplementedError


def yield_processor() -> None:
    """Let the operating system run another thread."""
    raise NotImplementedError


def released_gil() -> AbstractContextManager[None]:
    """A context in which a face calls the core without the GIL."""
    raise NotImplementedError


def inline(function: _T) -> _T:
    """Urge the C compiler to copy a core function into its callers."""
    return function


def internal(function: _T) -> _T:
    """Hide a face's function from Python. Other faces call it directly."""
    return function


def with_gil(function: _T) -> _T:
    """Let the core call a face's function, through a Callback."""
    return function
