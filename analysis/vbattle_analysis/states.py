"""Each warrior's state over time, read off a replay's events."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass, fields
from itertools import groupby
from typing import Any

from vbattle_schemas.events import describe_all
from vbattle_schemas.records.results import Replay


@dataclass
class _WarriorRow:
    """One warrior's state, as the columns of its row."""

    profile: str
    alive: bool = True
    hp: int = 0
    ep: int = 0
    column: int | None = None
    row: int | None = None
    action: str = ""
    target: int | None = None
    states: str = ""


STATE_COLUMNS = ("tick", "actor", "faction", "name", *(field.name for field in fields(_WarriorRow)))


def state_rows(replay: Replay) -> Iterator[tuple[Any, ...]]:
    """Rows of STATE_COLUMNS: how each tick ended for each warrior that acted or changed in it."""
    setup = replay.setup
    warriors: dict[int, _WarriorRow] = {}
    events = describe_all(setup, (row.tolist() for row in replay.events))
    for tick, together in groupby(events, lambda event: event["tick"]):
        touched = set()
        for event in together:
            actor = event.get("target" if event["kind"] == "heal" else "actor", -1)
            if event["kind"] == "enter":
                warriors[actor] = _WarriorRow(setup.profiles[event["profile"]].name)
            if actor in warriors and _apply(event, warriors[actor]):
                touched.add(actor)
        for actor in sorted(touched):
            seat = setup.seats[actor]
            yield tick, actor, setup.sides[seat.side].faction, seat.name, *astuple(warriors[actor])


def _apply(event: dict[str, Any], state: _WarriorRow) -> bool:
    """Update a warrior's state from an event, and return whether the event bears on it."""
    match event["kind"]:
        case "enter" | "arrive":
            state.column, state.row = event.get("cell", (None, None))
        case "declare":
            state.action, state.target = event.get("verb", ""), event.get("target")
        case "stun":
            state.action, state.target = "stunned", None
        case "recover":
            state.action, state.target = "recovering", None
        case "complete" | "cancel":
            state.action, state.target = "", None
        case "death":
            state.alive, state.action, state.target = False, "", None
        case "heal" | "damage":
            pass
        case _:
            return False
    state.hp, state.ep = event.get("hp", state.hp), event.get("ep", state.ep)
    if "states" in event:
        state.states = " ".join(event["states"])
    return True
