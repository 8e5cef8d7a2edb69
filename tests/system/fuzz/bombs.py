"""Small inputs that would take gigabytes or minutes, were it not for the limits.

`python -m tests.system.fuzz.bombs FOLDER` reads each under a cap on memory, and reports.
"""

import base64
import gzip
import json
import resource
import sys
import time
import zlib
from functools import partial
from pathlib import Path

import msgpack
import zstandard

from tests.support.scripted_channel import ScriptedChannel
from tests.support.tiled_maps import layer, tmx
from tests.system.fuzz import seeds, targets
from vbattle_broker.transport import MAX_BODY_BYTES
from vbattle_recorder import record_codec
from vbattle_schemas.errors import InputError

MEMORY_BYTES = 1 << 30
MIB = 1 << 20


def aliases(levels, separator):
    lists = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, levels)]
    return separator.join(["a0: &a0 [x]", *lists])


def entities():
    nested = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 9}">' for n in range(1, 12))
    return f'<!DOCTYPE map [<!ENTITY e0 "x">{nested}]>' + tmx("&e11;")


def zeros(compression, mebibytes):
    if compression == "zstd":
        packer = zstandard.ZstdCompressor().compressobj()
        return b"".join([*(packer.compress(bytes(MIB)) for _ in range(mebibytes)), packer.flush()])
    packer = zlib.compressobj()
    first, block = (packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    return first + block * (mebibytes - 1)


def zipped_layers(compression, packed, count=1):
    text = base64.b64encode(packed).decode()
    data = f'<data encoding="base64" compression="{compression}">{text}</data>'
    return tmx(f"<layer>{data}</layer>" * count, 1000, 1000)


def tiled_json(key, item, count):
    head = '"orientation":"hexagonal","tilewidth":9,"tileheight":9,"width":1,"height":1'
    return f'{{{head},"layers":[{{"{key}":[{item * count}0]}}]}}'


def replay_with(key, item, count):
    start = f'"{key}":['.encode()
    return gzip.compress(seeds.replays()[0].replace(start, start + item * count, 1), 1)


def tables(count):
    empty = {"choices": ["rest"], "rows": []}
    return json.dumps({"version": 1, "tables": dict.fromkeys(map(str, range(count)), empty)})


def reply(body, _):
    """Raises what an entrant is told of its reply."""
    scripted = ScriptedChannel(is_entrant=True)
    scripted.channel.send()
    starts = range(0, len(body), MAX_BODY_BYTES)
    for part, at in enumerate(starts, 1):
        headers = {"part": str(part), "parts": str(len(starts))}
        scripted.channel.receive(body[at : at + MAX_BODY_BYTES], headers, 0)
    scripted.channel.send()
    raise InputError(str(scripted.sent[-1].get("errors")))


def reply_with(key, value):
    return msgpack.packb({"type": "reply", "turn": 3, key: value})


def batch(data, _):
    record_codec.unpack(data)


YAML, JSON, PROPERTIES, XML, TILED_JSON, TEXT_MAP, REPLAY, LEARNER, ROSTER = (
    targets.TARGETS[name].read
    for name in (
        *("yaml", "json", "properties", "tiled-xml", "json-map"),
        *("text-map", "replay", "learner", "roster"),
    )
)

# The reader, a maker of the input, and words that the refusal must have.
BOMBS = {
    "YAML aliases": (YAML, partial(aliases, 12, "\n"), "aliases repeat over the limit"),
    "YAML nesting": (YAML, lambda: "[" * 900_000, "nested deeper than the limit"),
    "aliases on many lines": (
        PROPERTIES,
        lambda: "".join(f"k{n} = {{{aliases(6, ', ')}}}\n" for n in range(3000)),
        "aliases repeat over the limit",
    ),
    "JSON nesting": (JSON, lambda: "[" * 900_000, "nested deeper than the limit"),
    "JSON lists": (JSON, lambda: '{"a":[' + "[]," * 10**7 + "0]}", "limit of 2,000,000 values"),
    "JSON mistakes": (JSON, lambda: '{"tags":[' + "null," * 300_000 + "0]}", "too many to list"),
    "XML entities": (XML, entities, "entity and attribute declarations are not read"),
    "XML nesting": (XML, lambda: tmx("<group>" * 10**6), "nested over 64"),
    "XML objects": (XML, lambda: tmx("<object/>" * 3_000_000), "limit of 250,000"),
    "XML points": (XML, lambda: tmx(f'<polygon points="{"0,0 " * 7 * 10**6}"/>'), "limit of 250,"),
    "a zlib layer": (XML, lambda: zipped_layers("zlib", zeros("zlib", 2048)), "holds more than"),
    "a zstd layer": (XML, lambda: zipped_layers("zstd", zeros("zstd", 1200)), "holds more than"),
    "many layers": (
        XML,
        lambda: zipped_layers("zstd", zstandard.compress(bytes(4_000_000)), 9000),
        "limit of 32,000,000 positions",
    ),
    "a vast Tiled map": (XML, lambda: tmx(layer([1]), 10**9, 10**9), "the limit is 1000×1000"),
    "Tiled objects": (TILED_JSON, partial(tiled_json, "objects", "{},", 10**7), "limit of 250,"),
    "Tiled mistakes": (TILED_JSON, partial(tiled_json, "data", "null,", 4 * 10**6), "layers.0"),
    "a vast grid": (TEXT_MAP, lambda: ("." * 5000 + "\n") * 5000, "the limit is 1000×1000"),
    "a zipped replay": (
        REPLAY,
        lambda: b"\x1f\x8b\x08" + bytes(7) + zeros("", 2048)[2:],
        "256 MiB",
    ),
    "a replay's notes": (REPLAY, partial(replay_with, "notes", b"{},", 10**7), "5,000,000 values"),
    "a replay's events": (REPLAY, partial(replay_with, "events", b"0,", 2**24 + 1), "cut short"),
    "a long replay": (REPLAY, partial(replay_with, "events", b"0,", 10**8), "5,000,000 events"),
    "a zipped batch": (batch, lambda: zeros("zstd", 2048), "limit of 256 MiB"),
    "a batch's list": (
        batch,
        lambda: zstandard.compress(b"\xdd\x04\0\0\0" + b"\x90" * 2**26, 1),
        "exceeds max_array_len",
    ),
    "a learner's tables": (LEARNER, partial(tables, 20_000), "at most 1000 items"),
    "a roster": (ROSTER, lambda: "name\n" + "\n".join(map(str, range(150_000))), "at most 1000"),
    "a long reply": (reply, lambda: reply_with("more", "x" * 17 * MIB), "over the limit"),
    "a reply's lists": (
        reply,
        lambda: reply_with("more", [[[]] * 4000] * 4000),
        "2,000,000 values",
    ),
    "a reply's JSON": (reply, lambda: "[" + "[]," * 5 * MIB + "0]", "2,000,000 values"),
    "a reply's promises": (reply, lambda: b"\xdd\0\x1e\0\0" * 1000 + bytes(2 * MIB), "MessagePack"),
    "a reply's notes": (reply, lambda: reply_with("notes", [{}] * 900_000), "for each request"),
    "stored memory": (reply, lambda: reply_with("store", {"a": "\0" * 4 * MIB}), "is limited to"),
}


def main(folder):
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    cap = pages * resource.getpagesize() + MEMORY_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    for name, (read, make, _) in BOMBS.items():
        data, message = make(), "it was accepted"
        began = time.process_time()
        try:
            read(data.encode() if isinstance(data, str) else data, folder)
        except (InputError, MemoryError) as error:
            message = repr(error) if isinstance(error, MemoryError) else str(error)
        print(json.dumps([name, round(time.process_time() - began, 2), message]), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
