"""The errors that a command shows as a message, without a traceback."""

import importlib
from types import ModuleType


class VBattleError(Exception):
    """Something failed for a reason that the user can act on. Exit status 1."""


class InputError(VBattleError):
    """A file, flag or name is wrong. The message names the place and the cause. Exit status 2."""


def require(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise VBattleError(
            f"this needs {module}, which comes with the '{extra}' extra. "
            f'In the vBattle checkout, run: pip install ".[{extra}]"'
        ) from error
