"""Decompression that cannot be made to fill the memory."""

import zlib

_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


def inflate(data: bytes, limit: int) -> bytes:
    """Undo zlib or gzip. Raises ValueError if the data is damaged or exceeds `limit` bytes."""
    inflater = zlib.decompressobj(_ZLIB_OR_GZIP)
    try:
        plain = inflater.decompress(data, limit + 1)
    except zlib.error as error:
        raise ValueError("its compressed data is damaged") from error
    if len(plain) > limit:
        raise ValueError(f"it unpacks to more than the limit of {limit >> 20} MiB")
    if not inflater.eof:
        raise ValueError("it is cut short")
    return plain
