"""Tiled maps for tests: small ones that are written as text, and real ones from other projects."""

import base64
import gzip
import json
import struct
import zlib

import pytest
import zstandard

from tests.support.paths import ROOT

REAL_MAPS = ROOT.parent / "shared" / "tiled"
"""The real maps are other people's, so they stay outside the repository."""
TRUTH = json.loads((REAL_MAPS / "truth.json").read_text()) if REAL_MAPS.is_dir() else {}
"""The true cells and edges of each real map, by its file."""
needs_real_maps = pytest.mark.skipif(
    not TRUTH, reason=f"there is no folder of real Tiled maps at {REAL_MAPS}"
)

STAGGERS = {
    "odd-r": ("y", "odd"),
    "even-r": ("y", "even"),
    "odd-q": ("x", "odd"),
    "even-q": ("x", "even"),
}
TILES = '<tile id="1" type="forest"/><tile id="2" class="Water"/><tile id="3" type="sand"/>'
TILESET = f'<tileset firstgid="1" name="land" tilecount="8">{TILES}</tileset>'
COMPRESSORS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def tmx(body, width=4, height=1, stagger="odd-r", tileset=TILESET, more=""):
    axis, index = STAGGERS[stagger]
    return (
        f'<map orientation="hexagonal" width="{width}" height="{height}" tilewidth="40" '
        f'tileheight="40" hexsidelength="20" staggeraxis="{axis}" staggerindex="{index}" {more}>'
        f"{tileset}{body}</map>"
    )


def layer(gids, more=""):
    csv = ",".join(map(str, gids))
    return f'<layer name="ground" {more}><data encoding="csv">{csv}</data></layer>'


def packed(gids, compression):
    return base64.b64encode(COMPRESSORS[compression](struct.pack(f"<{len(gids)}I", *gids))).decode()


def packed_layer(gids, compression):
    text = packed(gids, compression)
    data = f'<data encoding="base64" compression="{compression}">\n {text}\n</data>'
    return f'<layer name="ground">{data}</layer>'
