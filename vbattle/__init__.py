"""vBattle's public API. Each name is imported on first use, so that commands start quickly."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vbattle_schemas.errors import InputError as InputError
    from vbattle_schemas.errors import VBattleError as VBattleError

_EXPORTS = {
    "InputError": "vbattle_schemas.errors",
    "VBattleError": "vbattle_schemas.errors",
}
__all__ = [*_EXPORTS]


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'vbattle' has no attribute {name!r}")
    return getattr(importlib.import_module(_EXPORTS[name]), name)
