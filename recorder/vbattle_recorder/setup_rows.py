"""Setups as rows: each one's document, and the names that the views give to its codes."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from vbattle_recorder import tables
from vbattle_recorder.compression import inflate
from vbattle_recorder.connection import Connection, listed
from vbattle_recorder.event_arrays import NO_PROFILE, EventArrays, actors_of
from vbattle_recorder.inserts import insert_values, storable, upsert
from vbattle_recorder.tables import Table
from vbattle_recorder.warrior_states import SETTERS
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.events import state_names
from vbattle_schemas.files.warrior import Attack, Warrior

MAX_BYTES = 1 << 30
_KEYS_PER_QUERY = 500


def store_setups(connection: Connection, run_id: int, setups: Sequence[Setup]) -> dict[int, int]:
    """Store the setups that are new to a run, and return each one's key by its `id`."""
    keys, new = {}, {}
    for identity, setup in {id(setup): setup for setup in setups}.items():
        document = setup.model_dump_json().encode()
        keys[identity] = key = int.from_bytes(hashlib.sha256(document).digest()[:8], signed=True)
        new[key] = setup, document
    wanted = list(new)
    for first in range(0, len(wanted), _KEYS_PER_QUERY):
        some = listed(wanted[first : first + _KEYS_PER_QUERY])
        query = f"SELECT setup FROM setups WHERE run_id = ? AND setup IN {some}"
        for key in connection.column(query, run_id):
            del new[key]

    documents = [
        {"run_id": run_id, "setup": key, "document": zlib.compress(document, 1)}
        for key, (_, document) in new.items()
    ]
    upsert(connection, tables.setups, documents)
    _store_names(connection, run_id, {key: setup for key, (setup, _) in new.items()})
    return keys


def _store_names(connection: Connection, run_id: int, setups: dict[int, Setup]) -> None:
    rows: defaultdict[Table, list[tuple[Any, ...]]] = defaultdict(list)
    for key, setup in setups.items():
        rows[tables.setup_actors] += [
            (run_id, key, number, each.side, each.team, storable(each.faction), storable(each.name))
            for number, each in enumerate(actors_of(setup))
        ]
        rows[tables.setup_statuses] += _numbered((run_id, key), setup.status_names)
        for number, profile in enumerate(setup.profiles):
            place = run_id, key, number
            rows[tables.setup_profiles].append(
                (*place, storable(profile.name), int(has_reported_effects(profile)))
            )
            rows[tables.setup_counters] += [
                (*place, index, storable(name), counter.start)
                for index, (name, counter) in enumerate(profile.counters.items())
            ]
            rows[tables.setup_actions] += _numbered(place, profile.verbs)
    for table, values in rows.items():
        insert_values(connection, table, table.columns, values)


def _numbered(place: tuple[int, ...], names: Sequence[str]) -> list[tuple[Any, ...]]:
    return [(*place, number, storable(name)) for number, name in enumerate(names)]


def has_reported_effects(warrior: Warrior) -> bool:
    """Whether a warrior has statuses, armour or an area attack, which a report then adds up."""
    attacks = (action for action in warrior.actions.values() if isinstance(action, Attack))
    return bool(warrior.statuses or warrior.armour) or any(attack.area for attack in attacks)


def store_state_names(
    connection: Connection, run_id: int, arrays: EventArrays, keys: dict[int, int]
) -> None:
    """Name each set of states that a warrior held. There could be too many to name them all."""
    places = [(keys[id(each)], i) for each in arrays.setups for i in range(len(each.profiles))]
    held = {}
    for kind, column in SETTERS["states"].items():
        rows = arrays.rows_of(kind)
        masks, profiles = arrays.events[rows, column], arrays.slot_profiles[arrays.slots(rows)]
        pairs = (profiles << 32 | masks)[(masks > 0) & (profiles != NO_PROFILE)]
        for pair in set(pairs.tolist()):  # np.unique would import numpy.ma.
            profile, mask = divmod(pair, 1 << 32)
            names = state_names(arrays.profiles[profile].state_names, mask)
            held[*places[profile], mask] = " ".join(names)
    values = [(run_id, *key, storable(text)) for key, text in held.items()]
    named = [dict(zip(tables.setup_states.columns, each, strict=True)) for each in values]
    upsert(connection, tables.setup_states, named)


def load_setup(connection: Connection, run_id: int, key: int) -> Setup:
    """Raises ValueError if the setup is damaged or missing."""
    query = "SELECT document FROM setups WHERE run_id = ? AND setup = ?"
    return parse_setup(connection.value(query, run_id, key) or b"")


def parse_setup(document: bytes) -> Setup:
    """A setup as it is stored. Raises ValueError if it is damaged."""
    return Setup.model_validate_json(inflate(document, MAX_BYTES))
