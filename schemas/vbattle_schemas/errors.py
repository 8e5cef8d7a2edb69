"""The errors that a command shows as a message, without a traceback."""

import importlib
from types import ModuleType


class VBattleError(Exception):
    """A failure with a cause that the user can act on. A command exits with status 1."""


class InputError(VBattleError):
    """A wrong file, flag or name, with its place and cause. A command exits with status 2."""


def require(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an extra, or raise a VBattleError on how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise VBattleError(
            f"this needs {module}, which comes with the '{extra}' extra. "
            f'In the vBattle checkout, run: pip install ".[{extra}]"'
        ) from error
