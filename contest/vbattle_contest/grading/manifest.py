"""The mind that a submission describes, and whether grading would take it. It runs nothing."""

import ast
import json
import os
import re
import sys
import warnings
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from vbattle_contest.grading.sources import safe_path
from vbattle_contest.grading.unpacking import LONE_MIND, MANIFEST
from vbattle_launch.mind_process import split_command
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.army import Limits, MindRef, MindSpec
from vbattle_schemas.reading import printable, read_document, suggest
from vbattle_schemas.reading.text_file import MEGABYTE

_SCRIPT = re.compile(r"[^\s=-][^\s=]*\.(py|[cm]?js|ts|java|jar|go|pl|rb|sh)")


class _Faction(BaseModel):
    """All that grading reads of a faction."""

    mind: MindRef | None = None


class _Manifest(BaseModel):
    """All that grading reads of a submission's tournament."""

    factions: dict[str, _Faction]


def check_submission(project: Path) -> str:
    """Return the file, command or image that grading would start in an unpacked submission.

    Raises InputError if grading would skip it unstarted. The message has no path but the project's.
    """
    return _checked_mind(project).label


def mind_of(project: Path, limits: Limits) -> MindSpec:
    """Return the command or image to start, which gets these `limits`. Raises InputError."""
    spec = _checked_mind(project)
    if spec.image:
        return MindSpec(image=spec.image, limits=limits)
    if spec.command:
        return MindSpec(command=spec.command)
    # An entrant's Python is never imported here, where the seed is.
    options = spec.options | ({"load": spec.load} if spec.load else {})
    settings = [f"--set={key}={json.dumps(value)}" for key, value in options.items()]
    serve = [sys.executable, "-P", "-m", "vbattle", "mind"]
    return MindSpec(command=[*serve, *settings, "--", str(spec.use)])


def _checked_mind(project: Path) -> MindSpec:
    try:
        spec = _read_mind(project)
        if spec.command:
            program, *arguments = split_command(spec.command)
            if program.startswith("./"):
                _find_file(project, program)
            elif arguments and _SCRIPT.fullmatch(arguments[0]):
                _find_file(project, arguments[0])
        elif not spec.image and (file := re.match(r"(.*\.py)(:|$)", str(spec.use))):
            _check_syntax(_find_file(project, file[1]))
    except InputError as error:
        raise InputError(str(error).replace(f"{project}{os.sep}", "")) from None
    return spec


def _read_mind(project: Path) -> MindSpec:
    """Return the mind of the faction `mine`, or else of the first faction."""
    manifest = project / MANIFEST
    if not manifest.exists() and (project / LONE_MIND).exists():
        return MindSpec(use=LONE_MIND)
    if manifest.exists() and manifest.stat().st_size > MEGABYTE:
        raise InputError(f"{MANIFEST} is larger than 1 MB.")
    factions = read_document(manifest).validate(_Manifest).factions
    spec = (factions.get("mine") or next(iter(factions.values()), _Faction())).mind
    if spec is None or spec.remote:
        raise InputError(f"{MANIFEST} must give the faction 'mine' a mind that can be started.")
    return spec


def _find_file(project: Path, name: str) -> Path:
    safe_path(name)
    path = project / PurePosixPath(name)
    if not os.path.isfile(path):  # noqa: PTH113 (Path's raises if the name is too long.)
        hint = suggest(name, [each.name for each in project.iterdir()][:200])
        raise InputError(f"{MANIFEST} names {printable(name)}, which is not in the project.{hint}")
    return path


def _check_syntax(path: Path) -> None:
    if path.stat().st_size > MEGABYTE:
        return  # Its tree could fill the memory. The test battles will tell.
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise InputError(printable(f"{path}:{error.lineno or 1}: {error.msg}.")) from None
    except (ValueError, RecursionError, MemoryError):
        raise InputError(printable(f"{path} is not Python that can be read.")) from None
