"""The loader of the user's classes and functions, named as `file.py:Name` or `module:Name`."""

import importlib
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import Any

from vbattle_runner.minds.errors import reported
from vbattle_runner.minds.module_set import ModuleSet, Sources, activate
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import suggest


def split_reference(reference: str) -> tuple[str, str]:
    """Split `source:name` into the file or module, and the name, which may be empty."""
    source, colon, name = reference.rpartition(":")
    return (source, name) if colon and name.isidentifier() else (reference, "")


class UserCode:
    """One fresh copy of the user's files, each loaded when it is first named."""

    def __init__(self, folder: Path, sources: Sources | None = None) -> None:
        """Paths start from `folder`."""
        self._folder, self._sources = folder, {} if sources is None else sources
        self._sets: dict[Path, ModuleSet] = {}
        self._working_folder: Path | None = None  # If the code has changed it.

    def module(self, source: str) -> ModuleType:
        """Load a `.py` file, or import a module. Raises InputError if that fails."""
        path = self._file(source) if source.endswith(".py") else None
        with self.running(), reported(f"{source} cannot be loaded", InputError):
            if path is None:
                return importlib.import_module(source)
            if path.parent not in self._sets:
                self._sets[path.parent] = ModuleSet(path.parent, self._sources)
            return self._sets[path.parent].load(path)

    def find(self, reference: str) -> Any:
        """The object that `source:name` refers to. Raises InputError if there is none."""
        source, name = split_reference(reference)
        if not name:
            raise InputError(
                f"'{reference}' should be a file and a name in it, as in code.py:name."
            )
        module = self.module(source)
        if not hasattr(module, name):
            names = [each for each in vars(module) if not each.startswith("_")]
            raise InputError(f"{source} has no '{name}'.{suggest(name, names)}")
        return getattr(module, name)

    @contextmanager
    def running(self) -> Iterator[None]:
        """A context in which libraries can import this code, in the code's working folder."""
        original = Path.cwd()
        with ExitStack() as stack:
            stack.enter_context(chdir(self._working_folder or original))
            if self._sets:
                stack.enter_context([*self._sets.values()][-1].active())
            yield
            self._working_folder = None if Path.cwd() == original else Path.cwd()

    def keep_in_its_folder(self, owner: object, *methods: str) -> None:
        """If the code has changed the working folder, wrap these methods to run in that folder."""
        for name in methods if self._working_folder else ():
            setattr(owner, name, _in_folder(self._working_folder, getattr(owner, name)))

    def _file(self, source: str) -> Path:
        path = self._folder / source.replace("\\", "/")
        if str(path.resolve()) not in self._sources and not path.is_file():
            hint = suggest(path.name, [other.name for other in path.parent.glob("*.py")])
            raise InputError(f"there is no file {path}.{hint}")
        return path.resolve()


@contextmanager
def undisturbed() -> Iterator[None]:
    """Restore the working folder and `sys.modules` afterwards, whatever minds have done."""
    original = Path.cwd()
    try:
        yield
    finally:
        os.chdir(original)
        activate(None)


def _in_folder(folder: Any, method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*arguments: Any) -> Any:
        with chdir(folder):
            return method(*arguments)

    return call
