"""A stored run with many kinds of event and awkward names, and its frames as plain rows."""

import vbattle

FORMULA, QUOTED, PIKE = "=1+1", "O'Peña; --\\ %s :x", "=pike 🗡"

_PIKE = {
    "name": PIKE,
    "hp": 30,
    "ep": 20,
    "rest": {"ap": 4, "recover": 9},
    "states": ["armed"],
    "actions": {
        "O'thrust": {
            **{"kind": "offensive", "ap": 3, "ep": 4, "hit": 0.8, "recovery": 2},
            **{"damage": {"hp": 9, "ep": 2, "stun": 3}, "grants": ["blooded"]},
        }
    },
}
_ARMY = {
    "warriors": [{"pool": [_PIKE, "archer"], "count": 3}, "healer", "swordsman"],
    "reinforcements": {"warriors": ["spearman"], "points": 20, "income": 5, "limit": 2},
    "reward": {"damage_dealt": 0.01},
}
TOURNAMENT = {
    "name": "mixed",
    "seed": 2,
    "series": 2,
    "battles": 3,
    "map": "hill",
    "fog": True,
    "stop": {"ticks": 220},
    "objective": {"kind": "hold", "place": "flag", "ticks": 90},
    "factions": {
        FORMULA: _ARMY | {"mind": "veteran", "commander": "captain"},
        QUOTED: _ARMY | {"mind": "soldier", "commander": "captain"},
    },
}


def store_mixed_run(db):
    return vbattle.run(TOURNAMENT, db=db)


def records(frame):
    """A frame's rows as dicts, without the values that are missing."""
    cells = frame.astype(object).where(frame.notna(), None)
    return present(cells.to_dict("records"))


def present(rows):
    return [{name: value for name, value in row.items() if value is not None} for row in rows]
