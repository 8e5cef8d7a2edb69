"""vBattle's public API. Each name in `__init__.pyi` is imported on first use, for a quick start."""

import ast
import importlib
from pathlib import Path
from typing import Any

# lazy-loader does the same, but only for names that come from the package's own modules.
_MODULES = {
    alias.name: str(line.module)
    for line in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(line, ast.ImportFrom)
    for alias in line.names
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("vbattle")
    if name not in _MODULES:
        raise AttributeError(f"module 'vbattle' has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
