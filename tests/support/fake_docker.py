"""A fake of Docker's Engine API, on a socket file of its own.

An image is a command line, and a container is that command run as a plain process. Limits and
namespaces are recorded, not enforced. It follows the API's reference in what we rely on: the
attach stream, StdinOnce, AutoRemove, and that a process namespace ends with its first process.
"""

import contextlib
import hashlib
import json
import os
import re
import secrets
import shutil
import socket
import socketserver
import struct
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from vbattle_launch.containers.mind import SIDECAR_IMAGE


class HttpError(Exception):
    """An HTTP status and a message."""


def image_id(name):
    return f"sha256:{hashlib.sha256(name.encode()).hexdigest()}"


class Container:
    """One container: its configuration, and its process once it has started."""

    def __init__(self, name, config):
        self.id, self.name, self.config = secrets.token_hex(32), name, config
        self.host = config["HostConfig"]
        self.created = time.time()
        self.process = self.client = None
        self.has_stderr = self.is_out_of_memory = False
        self.started, self.exited = threading.Event(), threading.Event()

    @property
    def state(self):
        return "exited" if self.exited.is_set() else "running" if self.process else "created"

    def kill(self):
        if self.process:
            self.process.kill()
            self.exited.wait(30)


class FakeDocker:
    """The fake daemon. Clients need its `environment`.

    `images` and `registry` give the command of each image that it has, and that it can pull.
    """

    def __init__(self, folder, images, registry=None):
        self.folder = folder
        self.images, self.registry = dict(images), {SIDECAR_IMAGE: [], **(registry or {})}
        self.containers, self.history, self.pulled = {}, [], []
        self._home = Path(tempfile.mkdtemp(prefix="docker"))  # A socket's path must be short.
        path = str(self._home / "fake.sock")
        self._server = socketserver.ThreadingUnixStreamServer(path, _Handler)
        self._server.daemon_threads, self._server.docker = True, self
        self.environment = {
            "DOCKER_HOST": f"unix://{path}",
            "DOCKER_CONFIG": str(self._home),
            "DOCKER_TLS_VERIFY": "",
            "DOCKER_CERT_PATH": "",
        }
        (self._home / "config.json").write_text("{}")

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        for container in self.history:
            container.kill()
        shutil.rmtree(self._home)

    def answer(self, method, path, query, body):
        match method, path.split("/")[1:]:
            case "GET", ["version"]:
                return 200, {"ApiVersion": "1.47"}
            case "GET", ["images", *name, "json"]:
                found = self._image("/".join(name))
                return 200, {"Id": image_id(found), "Config": {"Volumes": {"/data": {}}}}
            case "POST", ["images", "create"]:
                return self._pull(f"{query['fromImage']}:{query['tag']}")
            case "GET", ["containers", "json"]:
                return 200, self._list(query)
            case "POST", ["containers", "create"]:
                self._image(body["Image"])
                container = Container(query["name"], body)
                self.containers[container.id] = container
                self.history.append(container)
                return 201, {"Id": container.id, "Warnings": []}
            case "POST", ["containers", which, "start"]:
                return self._start(self.find(which))
            case "POST", ["containers", which, "wait"]:
                container = self.find(which)
                container.exited.wait()
                status = container.process.returncode
                return 200, {"StatusCode": status if status >= 0 else 128 - status}
            case "GET", ["containers", which, "json"]:
                return 200, {"State": {"OOMKilled": self.find(which).is_out_of_memory}}
            case "DELETE", ["containers", which]:
                container = self.find(which)
                if container.state == "running" and query["force"] != "True":
                    raise HttpError(409, "cannot remove a running container")
                container.kill()
                container.started.set()
                self.containers.pop(container.id, None)
                return 204, None
        raise HttpError(404, "page not found")

    def find(self, which):
        for container in list(self.containers.values()):
            if which in (container.id, container.name):
                return container
        raise HttpError(404, f"No such container: {which}")

    def _image(self, which):
        for name in self.images:
            if which in (name, image_id(name)):
                return name
        raise HttpError(404, f"No such image: {which}")

    def _pull(self, name):
        if name not in self.registry:
            raise HttpError(404, f"pull access denied for {name}, repository does not exist")
        self.images[name] = self.registry[name]
        self.pulled.append(name)
        return 200, {"status": "Downloaded"}

    def _list(self, query):
        labels = set(json.loads(query["filters"])["label"])
        return [
            {"Id": c.id, "State": c.state, "Created": int(c.created), "Labels": c.config["Labels"]}
            for c in list(self.containers.values())
            if labels <= c.config["Labels"].keys() and (query["all"] == "1" or c.state == "running")
        ]

    def _start(self, container):
        config, joined = container.config, container.host.get("PidMode")
        if joined and self.find(joined.removeprefix("container:")).state != "running":
            raise HttpError(409, "cannot join the namespace of a container that is not running")
        program, *arguments = config.get("Cmd") or self.images[self._image(config["Image"])]
        try:
            container.process = subprocess.Popen(
                [sys.executable if program == "python" else program, *arguments],
                cwd=self.folder,
                env={"PATH": os.environ["PATH"]}
                | dict(e.split("=", 1) for e in config.get("Env", ())),
                stdin=subprocess.PIPE if config["OpenStdin"] else subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if container.has_stderr else subprocess.DEVNULL,
                bufsize=0,
            )
        except FileNotFoundError:
            raise HttpError(400, f'exec: "{program}": executable file not found in $PATH') from None
        container.started.set()
        threading.Thread(target=self._follow, args=(container,), daemon=True).start()
        return 204, None

    def _follow(self, container):
        with container.process.stdout as output:
            while data := output.read(32 * 1024):
                with contextlib.suppress(OSError):
                    container.client.sendall(struct.pack(">BxxxL", 1, len(data)) + data)
        container.process.wait()
        for other in self.history:
            if other.host.get("PidMode") == f"container:{container.id}":
                other.kill()
        if container.host.get("AutoRemove"):
            self.containers.pop(container.id, None)
        container.exited.set()
        with contextlib.suppress(OSError):
            container.client.shutdown(socket.SHUT_RDWR)


class _Handler(BaseHTTPRequestHandler):
    """The HTTP side of the daemon."""

    protocol_version = "HTTP/1.1"

    def _serve(self):
        url = urlsplit(self.path)
        path, query = re.sub(r"^/v[0-9.]+/", "/", unquote(url.path)), dict(parse_qsl(url.query))
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        try:
            if path.endswith("/attach"):
                return self._attach(self.server.docker.find(path.split("/")[2]), query)
            status, document = self.server.docker.answer(self.command, path, query, body)
        except HttpError as error:
            status, document = error.args[0], {"message": error.args[1]}
        data = b"" if document is None else json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return self.wfile.write(data)

    do_GET = do_POST = do_DELETE = _serve  # noqa: N815

    def _attach(self, container, query):
        container.client, container.has_stderr = self.connection, "stderr" in query
        self.close_connection = True
        self.wfile.write(b"HTTP/1.1 101 UPGRADED\r\nConnection: Upgrade\r\nUpgrade: tcp\r\n\r\n")
        container.started.wait()
        stdin = container.process.stdin if container.process and "stdin" in query else None
        with contextlib.suppress(OSError):
            while data := self.connection.recv(32 * 1024):
                stdin.write(data)
        if stdin and container.config["StdinOnce"]:
            stdin.close()

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass
