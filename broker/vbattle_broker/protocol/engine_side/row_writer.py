# build: core
"""The writing of a bout, fighter or request: as a map, or as a row of a compact turn.

A row is the values of its required fields, and then its optional fields as one map. The calls are
`open_row`, `write_column` for each required field, `open_optional`, the other keys and `close_row`.
"""

from vbattle_broker.protocol.engine_side.writer import (
    EarlierMap,
    Writer,
    close_list,
    close_map,
    open_list,
    open_map,
    write_integer,
    write_key,
    write_null,
)
from vbattle_core.language import Array, Byte, Long, Text, Unsigned, inline

EARLIER_MAPS = 128
"""The size of a writer's cache of maps."""


@inline
def open_row(writer: Writer, max_keys: int) -> int:
    """Returns what `close_row` needs."""
    return writer.count_at if writer.is_compact else open_map(writer, max_keys)


@inline
def write_column(writer: Writer, key: Text) -> None:
    """The key of a required field, whose value comes next."""
    if not writer.is_compact:
        write_key(writer, key)


@inline
def write_integer_column(writer: Writer, key: Text, number: Long) -> None:
    write_column(writer, key)
    write_integer(writer, number)


@inline
def open_rows(writer: Writer, key: Text, count: int) -> None:
    """Begin a required field that is a list of rows."""
    if writer.is_compact:
        write_integer(writer, count)
    else:
        write_key(writer, key)
        open_list(writer, count)


@inline
def close_rows(writer: Writer) -> None:
    if not writer.is_compact:
        close_list(writer)


@inline
def open_optional(writer: Writer) -> None:
    """Begin a row's optional fields, of which there are at most 15."""
    if writer.is_compact:
        open_map(writer, 15)


@inline
def close_row(writer: Writer, outer: int) -> None:
    """In a compact turn, an empty map becomes null, and a repeated one becomes its number."""
    start = writer.count_at
    is_empty: bool = len(writer.data) == start + 1
    close_map(writer, outer)
    if not writer.is_compact or len(writer.data) <= start:
        return
    if is_empty:
        writer.data.resize(start)
        write_null(writer)
        return
    encoded = writer.data[start:]
    earlier = writer.earlier_maps[_hash(encoded) % EARLIER_MAPS]
    if _is_same(writer.data, earlier, encoded):
        writer.data.resize(start)
        write_integer(writer, earlier.number)
    else:
        earlier.start, earlier.length, earlier.number = start, len(encoded), writer.maps
        writer.maps += 1


def _hash(encoded: Array[Byte]) -> Unsigned:
    """Weak but quick. A collision only makes the turn a little longer."""
    total: Unsigned = 0
    for index in range(len(encoded)):
        weight: Byte = index & 127 | 1
        total += encoded[index] * weight
    return total


def _is_same(data: Array[Byte], earlier: EarlierMap, encoded: Array[Byte]) -> bool:
    if earlier.length != len(encoded):
        return False
    other = data[earlier.start :]
    differences: Byte = 0
    for index in range(len(encoded)):
        differences |= encoded[index] ^ other[index]
    return differences == 0
