"""The conformance cases: small tournaments, whose turns may be sent in awkward ways."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from vbattle_broker.protocol.codec import Data
from vbattle_runner.conformance.mind_under_test import ConformanceError, MindUnderTest

SEAT = {"remote": "candidate"}
_UNKNOWN_FIELDS = {"note": "not in this version", "values": [1, {"deep": None}]}
_KEYED_BY_NAME = {"legal", "seeds", "memory", "options", "actions", "terrains", "places"}


@dataclass(frozen=True)
class Case:
    """One conformance test, with the remedy to suggest to a mind that fails it."""

    name: str
    title: str
    remedy: str
    tournament: Data
    exchange: Callable[[MindUnderTest, Data], Data] = MindUnderTest.ask
    """Sends the mind a turn, and returns its reply."""
    is_basic: bool = False
    """Whether a mind that fails this case would fail the rest for the same reason."""
    is_last: bool = False
    """Whether the mind gets this case's goodbye. Without the others', one process plays all."""


def _tournament(warriors: Any = "duellist", faction: str = "mine", **fields: Any) -> Data:
    mine = {"warriors": [warriors], "mind": SEAT} | fields.pop("army", {})
    factions = {faction: mine, "rival": {"warriors": [warriors], "mind": "fencer"}}
    return {"seed": 1, "time": "none", "stop": {"ticks": 40}, "factions": factions} | fields


def _duellists(count: int) -> Data:
    return {"warrior": "duellist", "count": count}


def _with_unknown_fields(value: Any, keyed_by_name: bool = False) -> Any:
    if isinstance(value, list):
        return [_with_unknown_fields(item) for item in value]
    if not isinstance(value, dict):
        return value
    fields = {key: _with_unknown_fields(item, key in _KEYED_BY_NAME) for key, item in value.items()}
    return fields if keyed_by_name else {"from_the_future": _UNKNOWN_FIELDS} | fields


def _ask_with_unknown_fields(mind: MindUnderTest, turn: Data) -> Data:
    mind.send({"type": "weather"})
    mind.send(
        {"type": "weather", "instance": turn["instance"], "run": turn["run"]} | _UNKNOWN_FIELDS
    )
    return mind.ask(_with_unknown_fields(turn))


def _ask_in_parts(mind: MindUnderTest, turn: Data) -> Data:
    return mind.ask(turn, parts=3)


def _ask_twice(mind: MindUnderTest, turn: Data) -> Data:
    first, second = mind.ask(turn), mind.ask(turn)
    if first.get("orders") != second.get("orders"):
        raise ConformanceError(f"it gave other orders when turn {turn['turn']} came again.")
    return first


def _ask_after_leftovers(mind: MindUnderTest, turn: Data) -> Data:
    earlier = {"instance": "an-earlier-process", "run": "earlier"}
    mind.send({"type": "turn", **earlier, "turn": 9999, "seconds": None, "bouts": []})
    mind.send({"type": "goodbye", **earlier, "standings": []})
    return mind.ask(turn)


def _ask_with_errors(mind: MindUnderTest, turn: Data) -> Data:
    message = "this is only an example, sent by vbattle check"
    errors = [{"kind": "duplicate", "turn": turn["turn"] - 1, "message": message}]
    return mind.ask(turn | {"errors": errors} if turn.get("finish") else turn)


_NON_ASCII_WARRIOR = {
    "name": "Björn 武士",
    "hp": 50,
    "ep": 50,
    "rest": {"ap": 10, "recover": 20},
    "actions": {
        verb: {"kind": "offensive", "ap": 4, "ep": 2, "hit": 0.8, "damage": {"hp": 5}}
        for verb in ("épée", "удар", "斬る", "𐌰𐌽𐍃")
    },
}
_COMMANDED_ARMY = {
    "commander": SEAT,
    "units": [{"name": "scouts", "warriors": [_duellists(2)]}],
    "reinforcements": {"warriors": ["duellist"], "points": 10, "income": 5},
}

# Those without a map come first, since a mind that never outlives a run need not forget its map.
CASES = (
    Case(
        "duel",
        "plays a duel",
        "Start with any error that is shown above. Every turn needs a reply at its reply-to "
        "header, even one with no requests, and each request needs one of its legal verbs.",
        _tournament(battles=2, stop={"ticks": 200}),
        is_basic=True,
    ),
    Case(
        "lanes",
        "plays many battles at once",
        "A turn has many bouts. Keep each one's state by its `id`, from its `start` to its `end`.",
        _tournament(battles=100, lanes=64, swap_sides=True, stop={"ticks": 100}),
    ),
    Case(
        "unknown",
        "ignores unknown fields and message types",
        "Later engines may send more. Skip a message whose type you do not know, and have your "
        "JSON reader skip unknown fields.",
        _tournament(),
        _ask_with_unknown_fields,
    ),
    Case(
        "parts",
        "joins a turn that comes in parts",
        "A frame with the headers `part` and `parts` holds a piece of a message. "
        "Join the pieces' bytes, and decode them after the last.",
        _tournament(),
        _ask_in_parts,
    ),
    Case(
        "repeat",
        "answers a repeated turn as before",
        "Keep your last reply. When a turn has the `run` and `turn` of the last one, send that "
        "reply again without reading the turn.",
        _tournament(battles=2),
        _ask_twice,
    ),
    Case(
        "leftovers",
        "ignores what was meant for an earlier process",
        "Ignore a turn or a goodbye whose `instance` is not the one in your hello.",
        _tournament(),
        _ask_after_leftovers,
    ),
    Case(
        "names",
        "takes names and verbs outside ASCII",
        "Take verbs from the request's `legal`, read and write UTF-8, and count bytes, not "
        "characters, for content-length.",
        _tournament(_NON_ASCII_WARRIOR, "Żółć: «красные»"),
    ),
    Case(
        "fog",
        "plays on a map under fog",
        "No enemy may be in sight, or in reach: then `go` to a cell, `move` or `wait`. "
        "`fighters` lists only those that have changed, and an enemy counts only if it is `seen`.",
        _tournament(_duellists(3), map="glade", fog=True, sight=3, stop={"ticks": 150}),
    ),
    Case(
        "commander",
        "answers a commander's request",
        'A request with "unit": true is for a unit, which is no fighter and has other verbs. '
        "Null is always a legal answer to it. Recruits join `fighters` in mid-battle.",
        _tournament(_duellists(2), army=_COMMANDED_ARMY, map="glade", stop={"ticks": 60}),
    ),
    Case(
        "crowd",
        "takes a view of 200 warriors",
        "A long frame comes from the socket in many pieces. Read until you have content-length "
        "bytes, and set no limit on fighters or requests.",
        _tournament(
            _duellists(100),
            map={"generate": "field", "seed": 1, "width": 21, "height": 31, "depth": 5},
            stop={"ticks": 12},
        ),
    ),
    Case(
        "end",
        "finishes each series, and takes its leave",
        "Reply to a `finish` turn as to any other, print any `errors`, and start afresh at each "
        "`series`. At the goodbye, exit with status 0 or go on answering calls.",
        _tournament(map="glade", series=2, stop={"ticks": 12}),
        _ask_with_errors,
        is_last=True,
    ),
)
