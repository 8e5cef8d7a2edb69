"""Finds the classes and functions that a tournament names as `file.py:Name` or `module:Name`."""

import hashlib
import importlib
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from vbattle_runner.minds.errors import describe_error
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import suggest


def split_reference(reference: str) -> tuple[str, str]:
    """The file or module, and the name in it, which may be empty."""
    source, colon, name = reference.rpartition(":")
    return (source, name) if colon and name.isidentifier() else (reference, "")


def import_source(source: str, folder: Path) -> ModuleType:
    try:
        if source.endswith(".py"):
            return _import_file(folder / source.replace("\\", "/"))
        return importlib.import_module(source)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{source} cannot be loaded: {describe_error(error)}") from error


def find(reference: str, folder: Path) -> Any:
    source, name = split_reference(reference)
    if not name:
        raise InputError(f"'{reference}' should be a file and a name in it, as in code.py:name.")
    module = import_source(source, folder)
    if not hasattr(module, name):
        names = [each for each in vars(module) if not each.startswith("_")]
        raise InputError(f"{source} has no '{name}'.{suggest(name, names)}")
    return getattr(module, name)


def _import_file(path: Path) -> ModuleType:
    if not path.is_file():
        hint = suggest(path.name, [other.name for other in path.parent.glob("*.py")])
        raise InputError(f"there is no file {path}.{hint}")
    path = path.resolve()
    source = path.read_bytes()
    # Named by place and content: two files may share a name, and an edited one is read anew.
    name = f"{path.stem}_{hashlib.sha256(bytes(path) + source).hexdigest()[:8]}"
    if name not in sys.modules:
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # So that it can import its neighbours.
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        try:
            exec(compile(source, path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
