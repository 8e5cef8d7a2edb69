# build: core
"""An encoder that writes JSON or MessagePack by the same calls.

In JSON every value is followed by a comma, which closing its list or map takes back. The functions
are inline, so that a Writer on the stack can stay in registers.
"""

from vbattle_core.language import Array, Bits, Byte, Long, Pool, Record, Text, bit_pattern, inline

_QUOTE = 0x22
_COMMA = 0x2C
_MINUS = 0x2D
_ZERO = 0x30
_COLON = 0x3A
_BACKSLASH = 0x5C
_LETTER_A = 0x61
_SHORT = 1 << 15
_INT = 1 << 31


class EarlierMap(Record):
    """Where a map of a compact turn was written, and its number among the turn's maps."""

    start: int
    length: int
    number: int


class Writer(Record):
    """The bytes written so far, and the state of their encoding."""

    data: Array[Byte]
    pool: Pool
    is_json: bool
    count_at: int  # The start of the open map. In MessagePack, the byte that counts its keys.
    is_compact: bool
    earlier_maps: Array[EarlierMap]  # By their hash.
    maps: int


@inline
def write_encoded(writer: Writer, value: Text) -> None:
    """A value that is in the writer's encoding already."""
    _put(writer, value)
    _end_value(writer)


@inline
def write_key(writer: Writer, key: Text) -> None:
    """One of the protocol's own keys, which are short and need no escapes."""
    if not writer.data.make_room(writer.pool, len(key) + 3):
        return
    if writer.is_json:
        writer.data.append(_QUOTE)
        writer.data.extend(key)
        writer.data.extend(b'":')
    else:
        writer.data[writer.count_at] += 1
        writer.data.append(0xA0 + len(key))
        writer.data.extend(key)


@inline
def merge_map(writer: Writer, encoded: Array[Byte]) -> None:
    """Add to the open map the pairs of an encoded map, which has from 1 to 15 of them."""
    if writer.is_json:
        write_encoded(writer, encoded[1 : len(encoded) - 1])
    elif len(writer.data):
        writer.data[writer.count_at] += encoded[0] & 15
        write_encoded(writer, encoded[1:])


@inline
def write_string_key(writer: Writer, key: Array[Byte]) -> None:
    """Any string, as a key of the open map."""
    write_table_key(writer, key)
    if len(writer.data) and not writer.is_json:
        writer.data[writer.count_at] += 1


@inline
def write_table_key(writer: Writer, key: Array[Byte]) -> None:
    """Any string, as a key of the open table, whose keys have been counted already."""
    write_string(writer, key)
    if len(writer.data) and writer.is_json:
        writer.data[len(writer.data) - 1] = _COLON


@inline
def write_string(writer: Writer, text: Text) -> None:
    """Any string, given in UTF-8."""
    if not writer.is_json:
        _write_length(writer, len(text), 0xA0, 32, 0xDA)
        _put(writer, text)
    elif writer.data.make_room(writer.pool, 6 * len(text) + 3):
        writer.data.append(_QUOTE)
        for byte in text:
            if byte < 0x20 or byte in (_QUOTE, _BACKSLASH):
                writer.data.extend(b"\\u00")
                writer.data.append(_ZERO + (byte >> 4))
                writer.data.append((_ZERO if byte & 15 < 10 else _LETTER_A - 10) + (byte & 15))
            else:
                writer.data.append(byte)
        writer.data.extend(b'",')


@inline
def write_integer(writer: Writer, number: Long) -> None:
    if writer.is_json:
        _write_digits(writer, number)
        _end_value(writer)
    elif -32 <= number < 128:
        _put_bytes(writer, number, 1)
    else:
        size = 2 if -_SHORT <= number < _SHORT else 4 if -_INT <= number < _INT else 8
        _put_bytes(writer, 0xD1 if size == 2 else 0xD2 if size == 4 else 0xD3, 1)
        _put_bytes(writer, number, size)


@inline
def write_integer_field(writer: Writer, key: Text, number: Long) -> None:
    write_key(writer, key)
    write_integer(writer, number)


@inline
def write_float(writer: Writer, number: float, digits: Array[Byte]) -> None:
    """`digits` is the number as JSON, and may be empty if the number is whole."""
    if not writer.is_json:
        _put_bytes(writer, 0xCB, 1)
        _put_bytes(writer, bit_pattern(number), 8)
    elif len(digits):
        write_encoded(writer, digits)
    else:
        _write_digits(writer, int(number))
        write_encoded(writer, b".0")


@inline
def write_bool(writer: Writer, value: bool) -> None:
    if writer.is_json:
        write_encoded(writer, b"true" if value else b"false")
    else:
        _put_bytes(writer, 0xC3 if value else 0xC2, 1)


@inline
def write_null(writer: Writer) -> None:
    write_encoded(writer, b"null" if writer.is_json else b"\xc0")


@inline
def open_map(writer: Writer, max_keys: int) -> int:
    """Begin a map of up to 255 keys. Returns what `close_map` needs."""
    outer = writer.count_at
    _put(writer, b"{" if writer.is_json else b"\x80" if max_keys < 16 else b"\xde\x00\x00")
    writer.count_at = max(len(writer.data) - 1, 0)
    return outer


@inline
def open_table(writer: Writer, length: int) -> int:
    """Begin a map of any known length, for `write_table_key`. Returns what `close_map` needs."""
    if writer.is_json:
        _put(writer, b"{")
    else:
        _write_length(writer, length, 0x80, 16, 0xDE)
    return writer.count_at


@inline
def close_map(writer: Writer, outer: int) -> None:
    writer.count_at = outer
    _close(writer, b"},")


@inline
def open_list(writer: Writer, length: int) -> None:
    if writer.is_json:
        _put(writer, b"[")
    else:
        _write_length(writer, length, 0x90, 16, 0xDC)


@inline
def close_list(writer: Writer) -> None:
    _close(writer, b"],")


@inline
def _close(writer: Writer, bracket: Text) -> None:
    if writer.is_json and len(writer.data):
        if writer.data[len(writer.data) - 1] == _COMMA:
            writer.data.resize(len(writer.data) - 1)
        _put(writer, bracket)


@inline
def _end_value(writer: Writer) -> None:
    if writer.is_json:
        _put(writer, b",")


@inline
def _put(writer: Writer, text: Text) -> None:
    if writer.data.make_room(writer.pool, len(text)):
        writer.data.extend(text)


@inline
def _put_bytes(writer: Writer, bits: Bits, size: int) -> None:
    """The low `size` bytes of a number, big-endian."""
    for byte in range(size if writer.data.make_room(writer.pool, size) else 0):
        writer.data.append(bits >> 8 * (size - 1 - byte) & 0xFF)


@inline
def _write_length(writer: Writer, length: int, short: int, limit: int, longer: int) -> None:
    """MessagePack's header, in its short form below a limit, or else with 2 or 4 bytes."""
    if length < limit:
        _put_bytes(writer, short + length, 1)
    else:
        _put_bytes(writer, longer if length < 0x10000 else longer + 1, 1)
        _put_bytes(writer, length, 2 if length < 0x10000 else 4)


@inline
def _write_digits(writer: Writer, number: Long) -> None:
    if not writer.data.make_room(writer.pool, 20):
        return
    if number < 0:
        writer.data.append(_MINUS)
    rest: Bits = abs(number)
    if rest < 10:  # Most are.
        writer.data.append(_ZERO + rest)
    else:
        writer.data.resize(_append_digits(writer.data, rest))


def _append_digits(data: Array[Byte], rest: Bits) -> int:
    """Returns the new length. There must be room."""
    first, end = len(data), len(data) + 1
    power: Bits = 10
    while rest >= power:
        end += 1
        power *= 10
    data.resize(end)
    for place in range(end - 1, first - 1, -1):
        data[place] = _ZERO + rest % 10
        rest //= 10
    return end
