"""Reads docker-compose.yml through Compose itself."""

import json
import os
import shutil
import subprocess
import sys
import urllib.request

from tests.support.manual import Page
from tests.support.paths import ROOT
from tests.support.services import missing

VBATTLE = [sys.executable, "-P", "-m", "vbattle"]


def compose_program():
    for program in (["docker-compose"], ["docker", "compose"]):
        if shutil.which(program[0]):
            version = subprocess.run([*program, "version", "--short"], capture_output=True)
            if version.returncode == 0 and not version.stdout.startswith(b"1."):
                return program
    return missing(
        "Docker Compose is not installed. Install it with: "
        "conda install -c conda-forge docker-compose"
    )


def compose_config(*options, env_file=os.devnull, **variables):
    """The services, with profiles and variables applied. It needs no Docker engine."""
    env = {k: v for k, v in os.environ.items() if not k.startswith(("COMPOSE_", "VBATTLE_"))}
    command = ["--file", ROOT / "docker-compose.yml", "--env-file", env_file, *options]
    result = subprocess.run(
        [*compose_program(), *command, "config", "--format", "json"],
        env=env | {key: str(value) for key, value in variables.items()},
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout.replace("$$", "$"))["services"]


def manual_overrides(folder):
    """The manual's override files, in its order, written for a checkout at `folder`."""
    examples = Page("docs/guides/deployment.md").examples
    texts = [each.text for each in examples if each.file == "docker-compose.override.yml"]
    paths = [folder / f"override-{number}.yml" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text.replace("./", f"{folder}/"))
    return paths


def replaced(text, places):
    for theirs, ours in places.items():
        text = text.replace(theirs, str(ours))
    return text


def fetch(url):
    """As a browser would: with cookies, and on loopback with no proxy."""
    handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
    with urllib.request.build_opener(*handlers).open(url, timeout=30) as response:
        return response.read().decode()
