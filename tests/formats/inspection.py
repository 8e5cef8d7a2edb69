"""Ways to look into a sample, and to play on from it. They work in the current folder."""

import json
import math
import shutil
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from click.testing import CliRunner

import vbattle
from vbattle.cli import program
from vbattle_evolution.output_folder import OutputFolder
from vbattle_recorder import migrations
from vbattle_recorder.replay_files import read_replay, replay_to_json
from vbattle_recorder.store import Store
from vbattle_schemas.events import RULES_VERSION
from vbattle_schemas.messages import protocol
from vbattle_schemas.records.results import BattleFilter

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = "expected.json"
REMOTE = {"factions.red.mind": {"remote": "alice", "breath": 2}, "battles": 1, "series": 1}
BREEDS = {
    "ga": ("fencer", {"method": "ga", "fast_set": {"stop.ticks": 10}}),
    "cma": ("fencer", {"method": "cma"}),
    "neat": ("neat", {}),
    "rules": ("rules", {"slot": "commander"}),
}


def versions():
    """Of each format, as it is written today."""
    learner = vbattle.run("drill.json", battles=1, db="versions.db")
    with Store("versions.db") as store:
        saved = next(each for each in store.learned(learner.run) if each.faction == "blue")
    Path("versions.db").unlink()
    for breed in ("ga", "neat"):
        shutil.rmtree(Path("bred", breed))
        evolve(breed, 1)
    return {
        "champion": stored("bred/ga/champion.json")["version"],
        "checkpoint": stored("bred/ga/checkpoint.json")["version"],
        "networks": stored("bred/neat/champion.json")["genome"]["version"],
        "database": migrations.REVISIONS[-1],
        "learner": saved.parameters["version"],
        "protocol": protocol.VERSION,
        "replay": replay_to_json(read_replay("battle.vbr"))["version"],
        "rules": RULES_VERSION,
    }


def output_of(line):
    """What a command prints as JSON, or else writes to the file that ends its line."""
    with TemporaryDirectory() as folder:
        *words, last = line.split()
        file = Path(folder, last) if words[-1] == "-o" else None
        runner = CliRunner(env={"VBATTLE_DB": None})
        done = runner.invoke(program, [*words, str(file or last)], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        text = file.read_text(encoding="utf-8") if file else done.stdout
    if last.endswith(".jsonl"):
        return [json.loads(row) for row in text.splitlines()]
    return text.splitlines() if last.endswith(".csv") else json.loads(text)


def beside_the_events(replay):
    document = replay_to_json(replay)
    return {key: document[key] for key in ("seed", "dice", "setup", "minds", "notes")}


def records_in(database, owners):
    """What no command shows."""
    with Store(database) as store:
        records = {"memory": {owner: store.recall(owner) for owner in owners}}
        for run in store.runs():
            kept = store.battles(run.key, BattleFilter(has_replay=True))
            records[run.key] = {
                "run": run.model_dump(mode="json"),
                "replays": [beside_the_events(store.replay(run.key, *each.key)) for each in kept],
                "learned": [
                    [each.model_dump() for each in store.learned(run.key, series)]
                    for series in range(run.series)
                ],
            }
    return json.loads(json.dumps(records))


def play_frozen():
    learner = {"use": "wolf", "load": "wolf.json", "frozen": True}
    return outcome(vbattle.run("raid.yaml", set={"factions.blue.mind": learner}))


def stored(path):
    return json.loads(Path(path).read_bytes())


def evolve(breed, generations):
    """It goes on from the sample's checkpoint, if there is one."""
    mind, options = BREEDS[breed]
    sizes = {"generations": generations, "population": 4, "battles": 2, "judge_battles": 0}
    with mock.patch.object(OutputFolder, "plot"):
        out = Path("bred", breed)
        return vbattle.evolve(
            mind, "ring.yaml", seed=1, output=out, resume=True, **sizes, **options
        )


def play_champion(breed):
    mind, options = BREEDS[breed]
    champion = {"use": mind, "load": f"bred/{breed}/champion.json"}
    slot = options.get("slot", "mind")
    return outcome(vbattle.run("ring.yaml", set={f"factions.red.{slot}": champion}))


def outcome(results):
    of_this_run = "run", "seconds", "memories"
    return {key: value for key, value in asdict(results).items() if key not in of_this_run}


def losses(then, now, place=""):
    """Each value of `then` that `now` lacks or has changed. A new key is no loss."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key in now:
                yield from losses(value, now[key], f"{place}/{key}")
            else:
                yield f"{place}/{key} is gone"
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from losses(*pair, f"{place}/{index}")
    elif isinstance(then, float) and isinstance(now, float):
        if not math.isclose(then, now, rel_tol=1e-6, abs_tol=1e-9):
            yield f"{place} was {then} and is {now}"
    elif then != now or isinstance(then, bool) != isinstance(now, bool):
        yield f"{place} was {then!r:.80} and is {now!r:.80}"
