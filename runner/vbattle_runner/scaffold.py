"""`vbattle init`: the scaffold of a project, with a mind, a warrior, a tournament and schemas."""

from pathlib import Path

import vbattle_minds
from vbattle_schemas import json_schemas
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import suggest

STARTERS = Path(vbattle_minds.__file__).with_name("starters")
MIND_FILES = {
    "python": "mind.py",
    "javascript": "mind.js",
    "java": "src/Mind.java",
    "go": "mind.go",
}
"""Each language, and the file that holds its mind's logic."""

_SPELLINGS = {"py": "python", "js": "javascript", "node": "javascript", "golang": "go"}


def language_named(name: str) -> str:
    """The key of MIND_FILES that a name such as "JS" means. Raises InputError if none."""
    language = _SPELLINGS.get(name.lower(), name.lower())
    if language not in MIND_FILES:
        raise InputError(
            f"--language: there is no starter in {name!r}.{suggest(language, MIND_FILES)} "
            f"The languages are {', '.join(MIND_FILES)}."
        )
    return language


def write_project(folder: Path, language: str) -> list[str]:
    """Write a starter project, and return its files' names.

    If any of those files exists already, this writes nothing and raises InputError.
    """
    files = _files(language)
    try:
        taken = [name for name in files if _is_taken(folder, name)]
        if taken:
            raise InputError(
                f"nothing was written, since {folder} already has {', '.join(taken)}. "
                "Name a new folder."
            )
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as file:
                file.write(content)
    except OSError as error:
        raise InputError(f"cannot write in {folder}: {error.strerror}") from error
    return list(files)


def _files(language: str) -> dict[str, bytes]:
    starter = STARTERS / language
    files = {
        path.relative_to(starter).as_posix(): path.read_bytes()
        for path in sorted(starter.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    files |= {path.name: path.read_bytes() for path in sorted(STARTERS.glob("*.yaml"))}
    return files | {
        f"schemas/{name}": text.encode() for name, text in json_schemas.render().items()
    }


def _is_taken(folder: Path, name: str) -> bool:
    """Whether something is in the way of this file, or of the folder that it goes in."""
    path = folder / name
    if path.parent != folder and path.parent.is_file():
        return True
    return path.exists() or path.is_symlink()
