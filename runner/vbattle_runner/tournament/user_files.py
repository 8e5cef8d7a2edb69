"""The user's own files that a tournament's minds are made from."""

import ast
import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import JsonValue

from vbattle_runner.minds.user_code import split_reference
from vbattle_runner.play.plan import RunPlan


@dataclass
class UserFiles:
    """The absolute paths of the code, parameters and data that some minds need."""

    code: set[Path] = field(default_factory=set)
    """The Python files that the tournament names, and what they import from beside them."""
    parameters: set[Path] = field(default_factory=set)
    """The files that `load` names."""
    data: set[Path] = field(default_factory=set)
    """Any other file that is named by a mind's option, or by a string in its code."""

    def hashes(self, folder: Path) -> dict[str, str]:
        """A hash of each file, by its path from `folder`. Data is left out: a mind may write it."""
        hashes = {}
        for path in sorted(self.code | self.parameters):
            with suppress(OSError), path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256")
                hashes[_display_path(path, folder)] = digest.hexdigest()[:16]
        return hashes


def user_files(plans: Iterable[RunPlan], function: object = None) -> UserFiles:
    """The files that these plans' minds need, and that of a `function` named as `file.py:name`."""
    files = UserFiles()
    for plan in plans:
        for spec in (role.spec for role in plan.roles.all):
            if spec.load:
                files.parameters.update(files_named(spec.load, plan.loaded.folder))
            for text in [spec.use, *_strings(spec.options)] if spec.use else []:
                _add_named(files, text, plan.loaded.folder)
    if isinstance(function, str):
        _add_named(files, function, Path())
    return files


def files_named(name: str, *folders: Path) -> list[Path]:
    """The existing files that `name` means, from each of these folders."""
    paths = (os.path.abspath(folder / name.replace("\\", "/")) for folder in folders)  # noqa: PTH100
    # Path.is_file raises on a name that is too long.
    return [Path(path) for path in paths if os.path.isfile(path)]  # noqa: PTH113


def _add_named(files: UserFiles, text: str, folder: Path) -> None:
    """Add the file that this text names, if it names one."""
    for path in files_named(split_reference(text)[0], folder, Path()):
        if path.suffix == ".py":
            _add_code(files, path, path.resolve().parent)
        else:
            files.data.add(path)


def _add_code(files: UserFiles, path: Path, folder: Path) -> None:
    """Add a Python file and its imports. Parsing it finds the imports inside functions too."""
    if path in files.code:
        return
    files.code.add(path)
    try:
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
    except (OSError, SyntaxError, ValueError, RecursionError):
        return
    for node in nodes:
        modules = []
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules = [node.module]
        elif isinstance(node, ast.Constant) and isinstance(text := node.value, str):
            if not Path(text).is_absolute():
                files.data.update(files_named(text, path.parent, Path()))
            if text.isidentifier():
                files.data.update(files_named(f"{text}.py", folder))  # Perhaps for import_module.
        for module in modules:
            top = module.partition(".")[0]
            for neighbour in [*files_named(f"{top}.py", folder), *_package(folder / top)]:
                _add_code(files, neighbour, folder)


def _package(folder: Path) -> Iterator[Path]:
    for path in folder.rglob("*.py"):
        if all(part.isidentifier() for part in path.relative_to(folder).parts[:-1]):
            yield path


def _strings(value: JsonValue) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)


def _display_path(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else path.name
