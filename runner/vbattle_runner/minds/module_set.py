"""One copy of the Python modules in a user's folder, apart from every other copy.

The modules keep their plain names, but stand in `sys.modules` only while their set is active.
Their `import` statements activate it, so two folders may each have a `tactics.py`.
"""

import builtins
import hashlib
import importlib
import importlib.util
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.metadata import packages_distributions
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar

Sources = dict[str, bytes]
"""Each file as it was first read, by its path, so that an edit cannot change a run halfway."""

_switch_lock = threading.RLock()


class ModuleSet(MetaPathFinder):
    """The modules that have been imported from one folder, and the finder that imports them.

    The standard library and installed packages are never part of a set, wherever they lie.
    """

    _active: ClassVar["ModuleSet | None"] = None

    def __init__(self, folder: Path, sources: Sources) -> None:
        self._folder, self._sources = folder, sources
        self._builtins = vars(builtins) | {"__import__": self._import}
        self._files: dict[Path, ModuleType] = {}
        self._modules: dict[str, ModuleType] = {}
        self._hidden: dict[str, ModuleType] = {}  # Others of the same names, while it is active.
        self._is_own: dict[str, bool] = {}  # By top-level name.

    def load(self, path: Path) -> ModuleType:
        """Run a file of the folder as a module, once. Its name need not be importable."""
        if path not in self._files:
            source = self.source(str(path))
            name = f"{path.stem}_{hashlib.sha256(bytes(path) + source).hexdigest()[:8]}"
            module = sys.modules[name] = self._modules[name] = ModuleType(name)
            module.__file__ = str(path)
            with _switch_lock, self.active():
                self.execute(module, str(path))
            self._files[path] = module
        return self._files[path]

    def source(self, path: str) -> bytes:
        """A file's content, as it was when the run first read it."""
        if path not in self._sources:
            self._sources[path] = Path(path).read_bytes()
        return self._sources[path]

    def execute(self, module: ModuleType, path: str) -> None:
        """Run a file's code in a module, whose imports then go through this set."""
        vars(module)["__builtins__"] = self._builtins
        exec(_compiled(self.source(path), path), vars(module))

    @contextmanager
    def active(self) -> Iterator[None]:
        """Have this set's modules in `sys.modules` for the length of a `with` block."""
        before = ModuleSet._active
        activate(self)
        try:
            yield
        finally:
            activate(before)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not self._owns(name):
            return None
        spec = PathFinder.find_spec(name, path or self._search_path())
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(self, name, spec.origin)
        elif spec and not spec.origin:  # A folder with no __init__.py would look for itself anew.
            spec.submodule_search_locations = list(spec.submodule_search_locations or ())
        return spec

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Any = (),
        level: int = 0,
    ) -> ModuleType:
        if name == "importlib" and not level:
            return self._importlib()
        if not (level or name in self._modules or self._owns(name)):
            return builtins.__import__(name, globals, locals, fromlist, level)
        with _switch_lock, self.active():  # Or another thread could switch sets in mid-import.
            module = builtins.__import__(name, globals, locals, fromlist, level)
        if fromlist == []:  # So C code calls it, such as pickle's, and then reads sys.modules.
            activate(self)
        return module

    def _importlib(self) -> ModuleType:
        """A copy of importlib whose `import_module` does not bypass our `__import__`."""

        def import_module(name: str, package: str | None = None) -> ModuleType:
            return self._import(importlib.util.resolve_name(name, package), fromlist=["__name__"])

        module = ModuleType("importlib")
        vars(module).update(vars(importlib), import_module=import_module)
        return module

    def _search_path(self) -> list[str]:
        """The folder, and then any within it that have been put on `sys.path`."""
        entries = (Path(entry).resolve() for entry in sys.path)
        below = [e for e in entries if self._folder in e.parents and "site-packages" not in e.parts]
        return [str(self._folder), *map(str, below)]

    def _owns(self, name: str) -> bool:
        top = name.partition(".")[0]
        if top not in self._is_own:
            self._is_own[top] = False  # For now, so that the search skips this finder.
            self._is_own[top] = self._has(top)
            if self._is_own[top] and ModuleSet._active is self:
                self._hidden |= _pop_modules({top})
            elif not self._is_own[top] and top not in sys.modules:
                return self._is_own.pop(top)  # Its folder may yet be put on the path.
        return self._is_own[top]

    def _has(self, top: str) -> bool:
        if top in sys.stdlib_module_names or top.startswith(("__", "vbattle")):
            return False
        own = PathFinder.find_spec(top, self._search_path())
        if own is None:
            return False
        if top not in sys.modules and importlib.util.find_spec(top) is None:
            return True
        return own.origin is not None and top not in _installed()

    def _names(self) -> set[str]:
        return {top for top, is_own in self._is_own.items() if is_own}

    def _enter(self) -> None:
        self._hidden = _pop_modules(self._names())
        sys.modules.update(self._modules)
        sys.meta_path.insert(0, self)

    def _leave(self) -> None:
        sys.meta_path.remove(self)
        self._modules |= _pop_modules(self._names())
        sys.modules.update(self._hidden)


def activate(modules: ModuleSet | None) -> None:
    """Put this set's modules in `sys.modules`, in place of the active set's.

    With None, `sys.modules` is as the program that called vBattle would have it.
    """
    with _switch_lock:
        if modules is ModuleSet._active:
            return
        if ModuleSet._active:
            ModuleSet._active._leave()
        ModuleSet._active = modules
        if modules:
            modules._enter()


class _Loader(SourceFileLoader):
    """A loader that runs a source file through its ModuleSet."""

    def __init__(self, modules: ModuleSet, name: str, path: str) -> None:
        super().__init__(name, path)
        self._modules = modules

    def exec_module(self, module: ModuleType) -> None:
        self._modules.execute(module, self.path)


def _pop_modules(packages: set[str]) -> dict[str, ModuleType]:
    """Remove these packages and their submodules from `sys.modules`, and return them."""
    present = packages & sys.modules.keys()
    has_submodules = any(hasattr(sys.modules[name], "__path__") for name in present)
    names = (
        [n for n in list(sys.modules) if n.partition(".")[0] in present]
        if has_submodules
        else present
    )
    return {name: sys.modules.pop(name) for name in names}


@lru_cache(1024)
def _compiled(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


@cache
def _installed() -> frozenset[str]:
    return frozenset(packages_distributions())
