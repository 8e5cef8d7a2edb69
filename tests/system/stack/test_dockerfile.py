"""Carries out the Dockerfile's steps in a folder that stands for the image's root."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.paths import ROOT
from tests.support.services import missing

NEEDS_A_CONTAINER = ("apt-get ", "useradd ")


def instructions():
    text = re.sub(r"(?m)^#.*\n", "", (ROOT / "Dockerfile").read_text()).replace("\\\n", " ")
    return [line.split(maxsplit=1) for line in text.splitlines() if line]


def is_ignored(path):
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    return any(
        path.match(line.removeprefix("**/")) if line.startswith("**/") else path == ROOT / line
        for line in lines
        if line and not line.startswith("#")
    )


def copy(sources, target):
    for source in (ROOT / name for name in sources):
        assert not is_ignored(source)
        if source.is_dir():
            shutil.copytree(
                source,
                target,
                ignore=lambda folder, names: [n for n in names if is_ignored(Path(folder, n))],
                dirs_exist_ok=True,
            )
        else:
            target.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target)


def reuse_the_compiled_core(folder):
    """Copy in the checkout's build, dated in the future so that it is not compiled again."""
    later = time.time() + 86_400
    for built in [*ROOT.glob("build/cython"), *ROOT.glob("build/lib.*")]:
        copied = shutil.copytree(built, folder / "build" / built.name)
        for file in [*copied.rglob("*.c"), *copied.rglob("*.so")]:
            os.utime(file, (later + (file.suffix == ".so"),) * 2)


def build(root, *, skipping=()):
    """Returns the entry point, and the folder and the environment that it starts in.

    The stages share the root, since each works in folders of its own.
    """
    for word, rest in instructions():
        rest = rest.replace("/opt/", f"{root}/opt/").replace("/home/", f"{root}/home/")
        if word == "FROM":
            path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
            env = {k: v for k, v in os.environ.items() if not k.startswith("VBATTLE_")}
            env["PATH"] = path
        elif word == "WORKDIR":
            folder = Path(rest)
            folder.mkdir(parents=True)
        elif word == "ENV":
            env |= dict(pair.replace("$PATH", env["PATH"]).split("=", 1) for pair in rest.split())
        elif word == "COPY" and rest.startswith("--from="):
            stage, source, target = shlex.split(rest)
            if source != target and stage not in skipping:
                shutil.copytree(source, folder / target, dirs_exist_ok=True)
        elif word == "COPY":
            *sources, target = shlex.split(rest)
            copy(sources, folder / target)
        elif word == "RUN" and not any(each in rest for each in (*NEEDS_A_CONTAINER, *skipping)):
            if "build_ext" in rest:
                reuse_the_compiled_core(folder)
            subprocess.run(rest, shell=True, cwd=folder, env=env, check=True)
        elif word == "ENTRYPOINT":
            entry_point = json.loads(rest)
    return entry_point, folder, env


@pytest.fixture(scope="module")
def copied(tmp_path_factory):
    """The image's /opt, after every step but the slow ones."""
    root = tmp_path_factory.mktemp("image")
    build(root, skipping=("npm ", "--from=page", "pip ", "build_ext"))
    return root / "opt"


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_it_copies_every_package_and_nothing_built(copied):
    def packages(root):
        markers = [*root.glob("*/py.typed"), *root.glob("*/vbattle_*/py.typed")]
        return {marker.relative_to(root) for marker in markers}

    assert packages(copied / "wheel") == packages(ROOT)
    for built in ("*.so", "node_modules", "viewer.js", "__pycache__"):
        assert not list(copied.rglob(built))


def test_the_slow_steps_are_given_what_they_need_and_no_more(copied, tmp_path):
    assert files_in(copied / "requirements").keys() == {"build.txt", "run.txt"}
    assert {"README.md", "vbattle/cli.py"}.isdisjoint(files_in(copied / "compiled"))
    script = (
        "import sys; from pathlib import Path; from translator.output import translate;"
        "translate(sorted(Path().glob('*/vbattle_*/')), Path(sys.argv[1]))"
    )
    for name in ("compiled", "wheel"):
        command = [sys.executable, "-B", "-c", script, tmp_path / name]
        subprocess.run(command, cwd=copied / name, env={"PYTHONPATH": "core"}, check=True)
    assert files_in(tmp_path / "compiled") == files_in(tmp_path / "wheel") != {}


@pytest.mark.packaging
@pytest.mark.timeout(1800)
def test_what_it_installs_works_away_from_the_source(tmp_path):
    for program, package in {"npm": "npm", "cc": "gcc"}.items():
        if not shutil.which(program):
            missing(f"{program} is not installed. Install it with: sudo apt install {package}")
    entry_point, home, env = build(tmp_path)
    for folder in set(tmp_path.glob("opt/*")) - {tmp_path / "opt/vbattle"}:
        shutil.rmtree(folder)  # The last stage takes only the virtual environment.
    (site,) = tmp_path.glob("opt/vbattle/lib/*/site-packages")
    assert shutil.which(entry_point[0], path=env["PATH"]).startswith(str(tmp_path))

    def output(*command):
        result = subprocess.run(command, cwd=home, env=env, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    paper = ["run", "paper", "--battles", "1000", "--seed", "1", "--json"]
    results = json.loads(output(*entry_point, *paper))
    expected = json.loads(output(sys.executable, "-m", "vbattle", *paper, "--db", "none"))
    assert results["battles"] >= 1000
    assert results["digest"] == expected["digest"]
    assert results["run"] in output(*entry_point, "report", "--json")

    assert list(site.glob("vbattle_core/flat.*.so"))
    assert (site / "vbattle_gui/static/viewer.js").stat().st_size > 100_000
    for folder in (
        "vbattle/bundled",
        "minds/vbattle_minds/starters",
        "recorder/vbattle_recorder/migrations",
    ):
        installed = site / folder[folder.index("vbattle") :]
        for file in (ROOT / folder).rglob("*"):
            if file.is_file() and not any(map(is_ignored, [file, *file.parents])):
                assert (installed / file.relative_to(ROOT / folder)).is_file(), file
    output(
        "python", "-c", "import cryptography, pika, psycopg, starlette, stomp, uvicorn, websockets"
    )
