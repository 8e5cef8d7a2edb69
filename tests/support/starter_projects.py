"""Starter projects, made as a user makes them, and the programs built from them."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.paths import ROOT
from tests.support.services import missing
from vbattle_runner.scaffold import MIND_FILES

GSON = Path("/usr/share/java/gson.jar")
PROGRAMS = ["javascript", "java", "go"]
SLOW_TICK, SLOW_SECONDS = -7, 2.5

_TOOLS = {
    "javascript": ("node", "nodejs"),
    "java": ("javac", "default-jdk-headless libgoogle-gson-java"),
    "go": ("go", "golang-go"),
}
# What to put after which line of a mind, so that it thinks for long at a tick that no battle has.
_DELAYS = {
    "javascript": (
        "export function decide(view) {",
        f"if (view.tick === {SLOW_TICK}) "
        f"Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, {SLOW_SECONDS * 1000});",
    ),
    "java": (
        "Order decide(View view) {",
        f"if (view.tick() == {SLOW_TICK}) "
        f"java.util.concurrent.locks.LockSupport.parkNanos({int(SLOW_SECONDS * 1e9)}L);",
    ),
    "go": (
        "func Decide(view View) Order {",
        f"\nif view.Tick == {SLOW_TICK} {{ time.Sleep({int(SLOW_SECONDS * 1e9)}) }}",
    ),
}

# What to put there too, so that the mind fails with the text of its option `fail`.
_FAILURES = {
    "javascript": "if (view.options.fail) throw new Error(view.options.fail);",
    "java": 'if (view.options().containsKey("fail")) '
    'throw new IllegalStateException(view.options().get("fail").getAsString());',
    "go": '\nif text, given := view.Options["fail"]; given { panic(text) }',
}


def vbattle(*arguments, cwd, broker=None):
    """Run the `vbattle` command to its end, with this broker's URL or none in its environment."""
    environment = {key: value for key, value in os.environ.items() if key != "VBATTLE_BROKER"}
    environment |= {"VBATTLE_BROKER": broker} if broker else {}
    command = [sys.executable, "-m", "vbattle", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def init(folder, language):
    """Write a starter project with `vbattle init`. The language's tools must be installed."""
    if language in _TOOLS:
        program, packages = _TOOLS[language]
        if not shutil.which(program) or (language == "java" and not GSON.exists()):
            missing(f"The {language} starter needs: sudo apt install {packages}")
    made = vbattle("init", folder, "--language", language, cwd=folder.parent)
    assert made.returncode == 0, made.stderr
    return folder


def perl():
    """The command of the protocol page's example."""
    if not shutil.which("perl"):
        missing("The Perl example needs: sudo apt install perl")
    return ["perl", "-w", str(ROOT / "examples/mind.pl")]


def build(folder, language):
    """Makes a project and compiles it, as its Dockerfile does. Returns the command that runs it."""
    source = init(folder, language) / MIND_FILES[language]
    line, delay = _DELAYS[language]
    text = source.read_text().replace("package main\n", 'package main\nimport "time"\n')
    assert line in text
    source.write_text(text.replace(line, line + delay + _FAILURES[language]))
    if language == "go":
        subprocess.run(["go", "build", "-o", "mind", "."], cwd=folder, check=True)
        return [str(folder / "mind")]
    if language == "java":
        sources = folder.glob("src/*.java")
        subprocess.run(["javac", "-cp", GSON, "-d", folder / "classes", *sources], check=True)
        return ["java", "-XX:TieredStopAtLevel=1", "-cp", f"{folder}/classes:{GSON}", "Main"]
    return ["node", str(folder / "main.js")]


@contextlib.contextmanager
def running(command, settings):
    """A process with these settings in its environment, which is killed afterwards."""
    process = subprocess.Popen(
        command, env=os.environ | settings, stderr=subprocess.PIPE, text=True
    )
    with process:
        try:
            yield process
        finally:
            process.kill()
