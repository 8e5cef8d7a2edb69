"""The decoding of a layer's tiles."""

import base64
import zlib
from collections.abc import Iterator

import numpy as np
import zstandard
from numpy.typing import NDArray

from vbattle_engine.maps.errors import MapError
from vbattle_engine.maps.tiled.model import Layer

Gids = NDArray[np.uint32]

GID_MASK = 0x0FFF_FFFF
"""The four bits above these flip and turn a tile's picture."""
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


def flattened(layers: list[Layer], x: float = 0, y: float = 0) -> Iterator[Layer]:
    """Every layer from the bottom up, hidden or not, with the offsets of its groups added in."""
    for layer in layers:
        left, top = x + layer.offsetx, y + layer.offsety
        yield layer.model_copy(update={"offsetx": left, "offsety": top})
        yield from flattened(layer.layers, left, top)


def decode(layer: Layer, data: str | list[int], width: int, height: int) -> Gids:
    """The global tile ids of a layer or of one of its chunks, by row and column."""
    count = width * height
    if isinstance(data, list):
        gids = _from_numbers(data)
    elif layer.encoding == "base64":
        gids = _from_base64(data, layer.compression, count)
    elif layer.encoding in (None, "", "csv"):
        gids = _from_numbers(data.replace(",", " ").split())
    else:
        raise MapError(f"unknown encoding {layer.encoding!r}")
    if len(gids) != count:
        raise MapError(f"it holds {len(gids)} tiles, but {width}×{height} needs {count}")
    return (gids & np.uint32(GID_MASK)).reshape(height, width)


def _from_numbers(numbers: list[int] | list[str]) -> Gids:
    try:
        # Some exporters write a flipped tile as a negative number.
        gids = np.array([int(number) for number in numbers], dtype=np.int64)
    except (ValueError, OverflowError) as error:
        raise MapError(f"a tile is not a 32-bit number: {str(error)[:100]}") from None
    if len(gids) and not -(2**31) <= gids.min() <= gids.max() < 2**32:
        raise MapError("a tile is not a 32-bit number")
    return gids.astype(np.uint32)


def _from_base64(text: str, compression: str | None, count: int) -> Gids:
    size = 4 * count
    try:
        raw = base64.b64decode("".join(text.split()), validate=True)
        if compression in ("zlib", "gzip"):
            raw = zlib.decompressobj(_ZLIB_OR_GZIP).decompress(raw, size + 1)
        elif compression == "zstd":
            raw = zstandard.ZstdDecompressor().stream_reader(raw).read(size + 1)
        elif compression:
            raise MapError(f"unknown compression {compression!r}")
    except (ValueError, zlib.error, zstandard.ZstdError) as error:
        raise MapError(f"its data is damaged: {error}") from None
    if len(raw) > size:
        raise MapError(f"it holds more than the {count} tiles that its size allows")
    return np.frombuffer(raw, dtype="<u4", count=len(raw) // 4)
