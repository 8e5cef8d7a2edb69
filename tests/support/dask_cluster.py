"""A real Dask scheduler on loopback, with workers in processes of their own."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support.waiting import eventually
from vbattle_launch.servers import free_port


@contextmanager
def dask(program, *arguments, cwd, **environment):
    """A Dask scheduler or worker, which logs to a file in `cwd` and is killed afterwards."""
    command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments]
    flags = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with (
        (cwd / f"{program}.log").open("a") as log,
        subprocess.Popen(
            command + flags, cwd=cwd, env=os.environ | environment, stdout=log, stderr=log
        ) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


def worker(address, folder, **environment):
    flags = ("--no-nanny", "--nthreads", "1", "--local-directory", str(folder))
    return dask("worker", address, *flags, cwd=folder, **environment)


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """The address of a scheduler with one worker."""
    folder, port = tmp_path_factory.mktemp("dask"), free_port()
    address = f"tcp://127.0.0.1:{port}"
    with dask("scheduler", "--port", str(port), cwd=folder), worker(address, folder):
        eventually(lambda: "Register worker" in (folder / "scheduler.log").read_text())
        yield address
