"""Storing and reading results, in this checkout and in version 0.1.0, in one run.

`python -m benchmarks.storage PYTHON [PART...]` takes the interpreter that has the release, with
psutil. Times are CPU times, and each figure is the median of --rounds rounds.
"""

import argparse
import json
import secrets
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

from benchmarks.common import HERE, Figures, Measured, formatted, measure, medians
from vbattle_launch.servers import PostgreSQL, RabbitMQ
from vbattle_launch.servers.server import Server

ARMY = {"warriors": ["swordsman", "knight", "archer", "healer"]}
OX = {
    **{"name": "ox", "hp": 1_000_000, "ep": 0, "rest": {"ap": 2, "recover": 1}},
    "actions": {"jab": {"kind": "offensive", "ap": 2, "ep": 0, "hit": 0.8, "damage": {"hp": 1}}},
}
TOURNAMENTS = {
    "four.json": {
        **{"seed": 1, "battles": 1200, "replays": "all", "map": "glade"},
        "factions": {"red": ARMY | {"mind": "veteran"}, "blue": ARMY | {"mind": "soldier"}},
    },
    "long.json": {
        **{"seed": 1, "replays": "all", "stop": {"ticks": 700_000}},
        "factions": {"red": {"warriors": [OX], "mind": "fencer"}, "blue": {"warriors": [OX]}},
    },
}
servers = ExitStack()


@cache
def server(kind: type[Server]) -> Server:
    return servers.enter_context(kind())


def pid_of(running: Server) -> int:
    return running._processes[-1].pid


def job(python: str, *words: str) -> Measured:
    return measure([python, HERE / "storage_jobs.py", *words])


def command(python: str, line: str, label: str) -> Figures:
    """A whole command's cost."""
    done = job(python, "command", *line.split())
    if done.output["status"]:
        print(f"`vbattle {line}` failed under {python}", flush=True)
    return {f"{label}: s": done.cpu_seconds, f"{label}: peak MB": done.peak_megabytes}


def new_file() -> str:
    return f"{secrets.token_hex(4)}.db"


@cache
def stored(python: str, arguments: str) -> str:
    """A SQLite file with one run."""
    job(python, "command", "run", *arguments.split(), "--db", db := new_file())
    return db


@contextmanager
def through_recorder(python: str) -> Iterator[tuple[list[str], Callable[[], int]]]:
    """A job's arguments for a recorder with a new database, and a function for its size."""
    broker, postgres, name = server(RabbitMQ), server(PostgreSQL), f"b{secrets.token_hex(4)}"
    url, db = f"{broker.url}?prefix={name}", f"{postgres.url.rpartition('/')[0]}/{name}"
    words = [python, "-m", "vbattle", "recorder", "--broker", url, "--db", db]
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")

        def size() -> int:
            return int(next(connection.execute("SELECT pg_database_size(%s)", [name]))[0])

        empty = size()
        with subprocess.Popen(words, stderr=subprocess.DEVNULL) as recorder:
            try:
                pids = {
                    "recorder": recorder.pid,
                    "broker": pid_of(broker),
                    "PostgreSQL": pid_of(postgres),
                }
                yield [url, json.dumps(pids)], lambda: size() - empty
            finally:
                recorder.terminate()


def results(python: str) -> Figures:
    """What one battle's result costs to store."""
    with through_recorder(python) as (arguments, _):
        parts = job(python, "results", *arguments).output
    duels = "run duel --battles 100000 --db"
    with_file, without = (
        command(python, f"{duels} {db}", "")[": s"] for db in (new_file(), "none")
    )
    return {
        "a result, SQLite: µs": job(python, "results", new_file()).output["engine"],
        "a result, engine and recorder: µs": parts["engine"] + parts["recorder"],
        "a result, those with the broker and PostgreSQL: µs": sum(parts.values()),
        "what SQLite adds to a command of 100,000 duels: s": with_file - without,
    }


def events(python: str) -> Figures:
    """What it costs to keep every event."""
    figures = {}
    with through_recorder(python) as (arguments, size):
        file = Path(new_file())
        for label, words, measure_size in [
            ("SQLite", [str(file)], lambda: file.stat().st_size),
            ("recorder and PostgreSQL", arguments, size),
        ]:
            done = job(python, "events", "four.json", *words).output
            figures[f"an event, {label}: µs"] = done["seconds"] * 1e6 / done["events"]
            figures[f"an event, {label}: bytes"] = measure_size() / done["events"]
    return {
        **figures,
        "events in 1,200 battles": done["events"],
        **command(python, f"run four.json --db {new_file()}", "1,200 battles, all kept"),
        **command(python, f"run four.json --set replays=0 --db {new_file()}", "none kept"),
        **command(python, f"run melee --db {new_file()}", "run melee"),
        "opening a melee: s": job(python, "replay", stored(python, "melee")).output["seconds"],
    }


def frames(python: str) -> Figures:
    figures = {}
    for table in ["events", "actions", *["states", "warriors"] * (python == sys.executable)]:
        done = job(python, "frame", table, stored(python, "four.json"))
        figures[f"frame {table}: s"] = done.output["seconds"]
        figures[f"frame {table}: peak MB"] = done.peak_megabytes
    duels = stored(python, "duel --battles 100000")
    figures["frame battles: s"] = job(python, "frame", "battles", duels).output["seconds"]
    if python != sys.executable:
        shutil.copy(stored(python, "four.json"), "old.db")
    else:
        figures |= command(python, "report --db old.db", "migrate")
        export = f"export --db {stored(python, 'four.json')} -o four.parquet"
        figures |= command(python, export, "export Parquet")
    return figures


def long_duel(python: str) -> Figures:
    """One duel of 700,000 ticks."""
    figures = command(python, f"run long.json --db {(db := new_file())}", "a long duel: run")
    for suffix in ["vbr", *["parquet"] * (python == sys.executable)]:
        export = f"export --db {db} --battle 0 -o {db}.{suffix}"
        figures |= command(python, export, f"a long duel: export .{suffix}")
    return figures


PARTS = {part.__name__: part for part in (results, events, frames, long_duel)}


def one_round(part: Callable[[str], Figures], release: str) -> Figures:
    old = {f"{name} in 0.1.0": figure for name, figure in part(release).items()}
    return old | part(sys.executable)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=lambda path: str(Path(path).absolute()))
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    parts = [PARTS[name] for name in options.parts or PARTS]
    with TemporaryDirectory() as folder, chdir(folder), servers:
        for name, tournament in TOURNAMENTS.items():
            Path(name).write_text(json.dumps(tournament))
        print(f"{'now':>10}{'0.1.0':>10}{'ratio':>10}")
        for part in parts:
            figures = medians(partial(one_round, part, options.python), options.rounds)
            for name, now in figures.items():
                old = figures.get(f"{name} in 0.1.0")
                row = [formatted(each) for each in ([now, old, now / old] if old else [now])]
                if not name.endswith("in 0.1.0"):
                    print(f"{''.join(f'{each:>10}' for each in row):30}  {name}", flush=True)


if __name__ == "__main__":
    main()
