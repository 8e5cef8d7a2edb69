"""Picks out the inputs of the Dockerfile's slow steps, so that no other edit repeats those steps.

Run from the top of the source: python deploy/split_source.py FOLDER
"""

import shutil
import sys
import tomllib
from pathlib import Path

EXTRAS = ("broker", "postgres", "view", "contest")


def write_requirements(folder: Path) -> None:
    """Write what the build needs to build.txt, and what the program needs to run.txt."""
    settings = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))
    project = settings["project"]
    extras = [each for extra in EXTRAS for each in project["optional-dependencies"][extra]]
    libraries = [each for each in extras if not each.startswith("vbattle[")]
    folder.mkdir(parents=True)
    (folder / "build.txt").write_text("\n".join(settings["build-system"]["requires"]))
    (folder / "run.txt").write_text("\n".join(project["dependencies"] + libraries))


def copy_compiled(folder: Path) -> None:
    """Copy what `setup.py build_ext` reads."""
    shutil.copytree("core", folder / "core")
    modules = Path().glob("*/vbattle_*/**/*.py")
    compiled = [path for path in modules if path.read_bytes().startswith(b"# build:")]
    for path in [Path("setup.py"), *Path().glob("*/vbattle_*/py.typed"), *compiled]:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder / path)


if __name__ == "__main__":
    write_requirements(Path(sys.argv[1], "requirements"))
    copy_compiled(Path(sys.argv[1], "compiled"))
