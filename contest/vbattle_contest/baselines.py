"""Baselines: built-in minds that stand on a ladder beside the entrants."""

from vbattle_minds import BUILT_IN
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.army import MindSpec
from vbattle_schemas.reading import suggest
from vbattle_schemas.reading.messages import shown

_PREFIX = "built-in "  # No login has a space.


def faction_of(baseline: str) -> str:
    """Return the name under which a baseline plays."""
    return _PREFIX + baseline


def is_baseline(faction: str) -> bool:
    return faction.startswith(_PREFIX)


def minds_of(faction: str) -> dict[str, MindSpec]:
    """Return a baseline's minds by slot. It is written `MIND` or `MIND+COMMANDER`.

    Raises InputError unless they are built in.
    """
    names = faction.removeprefix(_PREFIX).split("+", 1)
    for name in names:
        if name not in BUILT_IN:
            raise InputError(f"{shown(name)} is not a built-in mind.{suggest(name, BUILT_IN)}")
    slots = zip(("mind", "commander"), names, strict=False)
    return {slot: MindSpec(use=name) for slot, name in slots}
