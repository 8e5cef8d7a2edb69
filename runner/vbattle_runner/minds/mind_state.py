"""The state of a series' minds: saving it for a checkpoint, and restoring it on resuming."""

import json
from collections.abc import Mapping
from typing import Any

from vbattle_runner.minds.errors import reported
from vbattle_runner.tournament.setup_builder import MindRole
from vbattle_schemas.errors import VBattleError
from vbattle_world.mind import Mind


class UnsavableError(VBattleError):
    """The error for a mind that would not be the same if it loaded what it saved."""


def save_minds(minds: Mapping[MindRole, Mind]) -> str:
    """The minds' parameters and memories, as JSON. Raises UnsavableError."""
    return json.dumps({_name(role): _save(role, mind) for role, mind in minds.items()})


def load_minds(minds: Mapping[MindRole, Mind], state: str) -> None:
    """Bring fresh minds to the state that `save_minds` returned."""
    saved = json.loads(state)
    for role, mind in minds.items():
        with reported(f"the mind of {role.faction} cannot load what it saved"):
            parameters, memory = json.loads(saved[_name(role)])
            _update_in_place(mind.memory, memory)
            mind.load(parameters)


def _name(role: MindRole) -> str:
    return f"{role.faction}/{role.path}"


def _save(role: MindRole, mind: Mind) -> str:
    failure = f"the mind of {role.faction} cannot be saved"
    with reported(failure, UnsavableError):
        parameters = mind.save()
        if parameters is None or type(mind).load is Mind.load:
            problem = "it needs both save() and load(), or `stateless = True`"
        elif not _is_plain(mind.memory):
            problem = "its memory has a value that JSON would change, such as a tuple"
        else:
            return json.dumps([parameters, mind.memory])
    raise UnsavableError(f"{failure}: {problem}")


def _is_plain(value: Any) -> bool:
    if type(value) is dict:
        return all(type(key) is str and _is_plain(each) for key, each in value.items())
    if type(value) is list:
        return all(map(_is_plain, value))
    return value is None or isinstance(value, str | int | float)


def _update_in_place(old: Any, new: Any) -> Any:
    """Make `old` equal `new` in place, since `__init__` may have kept hold of a part of it."""
    if isinstance(old, dict) and isinstance(new, dict):
        items = {key: _update_in_place(old.get(key), value) for key, value in new.items()}
        old.clear()
        old.update(items)
    elif isinstance(old, list) and isinstance(new, list):
        old[:] = [*map(_update_in_place, old, new), *new[len(old) :]]
    else:
        return new
    return old
