"""The reading of a compact turn, whose bouts are one flat list of values."""

from vbattle_broker.protocol.codec import Data

_FIGHTER = ("id", "team", "profile", "hp", "ep", "seen", "doing", "since", "due")
_REQUEST = ("actor", "reward")


def bouts_of(turn: Data) -> list[Data]:
    """A turn's bouts as objects, whichever form it has."""
    values, earlier = iter(turn.get("rows", ())), []

    def optional() -> Data:
        fields = next(values)
        if isinstance(fields, dict):
            earlier.append(fields)
        return earlier[fields] if isinstance(fields, int) else fields or {}

    def rows(keys: tuple[str, ...]) -> list[Data]:
        return [{key: next(values) for key in keys} | optional() for _ in range(next(values))]

    bouts: list[Data] = list(turn["bouts"])
    for id in values:
        bout = {"id": id, "tick": next(values), "fighters": rows(_FIGHTER)}
        bouts.append(bout | {"requests": rows(_REQUEST)} | optional())
    return bouts
