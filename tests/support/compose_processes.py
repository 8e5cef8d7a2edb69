"""Runs the services of docker-compose.yml as processes, with folders for their volumes."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.compose import replaced
from tests.support.paths import ROOT
from vbattle_launch.services import Service


class Containers:
    """Each service has a folder for its root, with links to what it mounts and nothing else.

    `places` swaps hosts, ports and paths, in commands and in the files that `logins` writes.
    """

    def __init__(self, services, folder, places):
        self.services, self._folder, self._places = services, folder, places
        (folder / "bin").mkdir(exist_ok=True)
        Path(shutil.copy(ROOT / "deploy/vbattle", folder / "bin")).chmod(0o755)
        path = [folder / "bin", Path(sys.executable).parent, *os.get_exec_path()]
        self._path = {"PATH": os.pathsep.join(map(str, path))}
        for name, service in services.items():
            shutil.rmtree(self.file(name, "/"), ignore_errors=True)
            for mount in service.get("volumes", ()):
                source = folder / "volumes" / mount["source"]  # That of a bind is absolute.
                source.mkdir(parents=True, exist_ok=True)
                link = self.file(name, mount["target"])
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(source)

    def file(self, name, path):
        """Where a path in a service's container is."""
        return self._folder / "roots" / name / path.lstrip("/")

    def set_up(self):
        """Runs `logins` to its end, after the services that it waits for."""
        for name in [*self.services["logins"]["depends_on"], "logins"]:
            if name in self.services:
                self.run(name, *self.services[name]["entrypoint"], check=True)
        for file in self._folder.glob("volumes/*/connection.env"):
            file.write_text(replaced(file.read_text(), self._places))

    def run(self, name, *command, **options):
        """As `docker compose exec` would."""
        words = [self._localised(name, word) for word in command]
        env = os.environ | self._environment(name)
        return subprocess.run(words, env=env, stdout=subprocess.PIPE, text=True, **options)

    def is_healthy(self, name):
        kind, *words = self.services[name]["healthcheck"]["test"]
        command = {"CMD": words, "CMD-SHELL": ["sh", "-c", *words]}[kind]
        return self.run(name, *command, timeout=30).returncode == 0

    def start(self, name):
        """One of our services, or a mind. Its output goes to NAME.log."""
        service = self.services[name]
        words = service.get("entrypoint") or service["command"]
        command = [self._localised(name, word) for word in words]
        if "build" in service:
            context = Path(service["build"]["context"])
            command = ["sh", "-c", 'cd "$0" && exec "$@"', context, *command]
        else:
            command = ["vbattle", *command]
        return Service(name, command, self._environment(name), self._folder)

    def _environment(self, name):
        variables = self.services[name].get("environment", {})
        return self._path | {key: self._localised(name, value) for key, value in variables.items()}

    def _localised(self, name, text):
        targets = [mount["target"] for mount in self.services[name].get("volumes", ())]
        starts = "|".join(["/(?= )", *targets])
        text = re.sub(rf"(?<!\S)({starts})", lambda path: str(self.file(name, path[0])), text)
        return replaced(text, self._places)
