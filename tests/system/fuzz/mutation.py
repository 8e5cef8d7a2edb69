"""Changes to an input that keep its syntax, and so get past the parser."""

import copy
import json
import re

import msgpack

EDGES = [0, 1, 2, 3, 7, 30, 31, 100, 251, 1001, 30_000, 100_000, 1_000_000, 100_000_000]
NUMBERS = [
    *EDGES,
    *(-1, -2, -1_000_000, 2_000_000_000, 0.5, 1e-320, 1e308, float("inf"), float("nan"), 10**400),
    *(sign * 2**bits + nudge for bits in (31, 32, 63, 64) for sign in (1, -1) for nudge in (-1, 0)),
]
TEXTS = ["", " ", "a" * 300, "\0", "\ud800", "\x1b[2J", "²", "٣", "1,5", "9e999", "80%", "a\nb"]
VALUES = [*NUMBERS, *TEXTS, None, True, [], {}, [[]], [None], [1, 2], {"0": 1}, {"": {}}]

_TOKEN = re.compile(rb"-?\d+(?:\.\d+)?|[A-Za-z_]+")


def mutate_text(data, random):
    """Replace one word or number, with another of the same text or with an awkward value."""
    tokens = list(_TOKEN.finditer(data))
    if not tokens:
        return data
    token = random.choice(tokens)
    if token[0][-1:].isdigit():
        new = str(random.choice(NUMBERS)).encode()
    elif random.random() < 0.6:
        new = random.choice(tokens)[0]
    else:
        new = json.dumps(random.choice(VALUES)).encode()
    return data[: token.start()] + new + data[token.end() :]


def mutate_data(data, random):
    """Change one value of a JSON or MessagePack document. Anything else is changed as text."""
    for load, dump in (json.loads, _as_json), (msgpack.unpackb, msgpack.packb):
        try:
            return dump(_mutate_tree(load(data), random))
        except (ValueError, TypeError, OverflowError, RecursionError):
            continue
    return mutate_text(data, random)


def _as_json(tree):
    return json.dumps(tree, separators=(",", ":")).encode()


def _slots(holder):
    """A few items of each list, so that a long one does not draw every change."""
    keys = holder if isinstance(holder, dict) else range(0, len(holder), 1 + len(holder) // 97)
    for key in keys:
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _slots(holder[key])


def _mutate_tree(tree, random):
    root = [tree]
    slots = list(_slots(root))
    (holder, key), (donor, its_key) = random.choice(slots), random.choice(slots)
    value, draw = holder[key], random.random()
    if draw < 0.1 and holder is not root:
        del holder[key]
    elif draw < 0.2 and isinstance(holder, list):
        holder.insert(key, copy.deepcopy(value))
    elif draw < 0.35:
        holder[key] = copy.deepcopy(donor[its_key])
    elif draw < 0.9 and type(value) in (int, float):
        holder[key] = random.choice([value + 1, value - 1, random.choice(NUMBERS)])
    elif isinstance(value, str) and value.startswith("{"):
        holder[key] = mutate_data(value.encode(), random).decode()
    elif isinstance(value, bytes) and value:
        at = random.randrange(len(value))
        holder[key] = value[:at] + random.randbytes(1) + value[at + 1 :]
    else:
        holder[key] = random.choice(VALUES)
    return root[0]
