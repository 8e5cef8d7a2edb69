"""All that a tournament shows to users, through each interface, as text to be compared.

`python -m tests.engine.transcripts FIRST STOP` prints a fingerprint of each for a range of
generated tournaments, or without a range for the bundled ones. Two builds must print the same.
"""

import hashlib
import json
import math
import random
import sys
from pathlib import Path
from unittest import mock

import numpy as np

import vbattle
from tests.support.generated_tournaments import tournament
from tests.support.simulated_run import BatchList, RawMind, SimulatedBroker
from vbattle_runner.play import series
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament_runner import TournamentRunner

BUNDLED = sorted(path.stem for path in Path(vbattle.__file__).parent.glob("bundled/tournaments/*"))
_FIGHTER = "id name faction leader hp ep max_hp max_ep alive doing recovering_from since due"
_FIGHTER += " target cell seen lost_at"
_VARYING_KEYS = {"run", "instance", "seconds", "bank", "deadline", "budget", "engine"}


class TranscribingMind(vbattle.Mind):
    """A mind that plays at random, and writes down all that the manual says it can read."""

    def __init__(self, lines, hears_all):
        self.write, self.hears_all = lambda *parts: lines.append(repr(parts)), hears_all

    def begin(self, bout):
        self.write(bout.number, bout.faction, bout.opponents, bout.seed, bout.scratch)
        self.rng = random.Random(bout.seed)

    def feedback(self, view, event):
        self.write(view.id, repr(event))

    def end(self, bout):
        self.write(bout.result, bout.reason, bout.reward, [view.reward for view in bout.views])

    def decide(self, view):
        self._read(view)
        self.write(_fighter(view.me), view.enemy and view.enemy.id, view.verbs, view.cancels)
        self.write([view.targets(verb) for verb in view.verbs], view.task_done, view.goal)
        cell = view.map and self.rng.choice(list(view.map.cells))
        if cell:
            self.write(view.distance(cell), view.route(cell), view.in_sight(view.me, cell))
        if self.rng.random() < 0.05:
            self._read_forward_model(view)
        usual = self.rng.choice(view.choices)
        return self.rng.choice([usual] * 5 + [("go", view.enemy or cell), ("wait", 9), "fly"])

    def command(self, view):
        self._read(view)
        self.write(sorted(view.alerts), view.points, view.reserves, view.recruits, view.last_tick)
        for unit in view.unit.tree():
            self.write(unit.id, unit.name, unit.members, unit.losses, unit.cell, unit.done)
        for side in view.sides:
            self.write(side.faction, side.home, side.hostile, side.members, side.losses, side.cell)
        if view.map and view.unit.members and self.rng.random() < 0.2:
            self._survey(view)
        orders = [*view.choices, vbattle.Order("wait", ticks=7), vbattle.Order("hold", to=999)]
        if view.map:
            route = self.rng.sample(list(view.map.cells), 2)
            orders += [vbattle.Order(verb, cells=route) for verb in ("move", "breach", "smoke")]
        return self.rng.choice(orders)

    def _read(self, view):
        self.write(view.id, view.tick, view.reward, view.seed, view.dice.random(), view.choices)
        self.write(view.held_since, view.task, view.faction, view.noting)
        for group in view.enemies, view.allies, view.ghosts:
            self.write([_fighter(each) for each in group[:40]])
        if view.map:
            cells = list(view.map.cells)[view.tick % 7 :: 7][:20]
            self.write([(view.terrain(cell).cover, view.smoky(cell)) for cell in cells])

    def _read_forward_model(self, view):
        model = vbattle.ForwardModel(view)
        self.write([request.reward for request in model.requests])
        for _ in range(8):
            for request in model.requests:
                self.write(model.tick, _fighter(request.me), request.choices)
                model.apply(request, self.rng.choice(request.choices))
            model = model.clone(self.rng.choice([None, 5]))
            if not model.advance():
                break
        self.write(model.tick, model.over, model.result)

    def _survey(self, view):
        survey, here = vbattle.Survey(view), view.unit.members[0].cell
        there = self.rng.choice(list(view.map.cells))
        self.write(survey.threats(), survey.chokepoints, survey.cover(here))
        self.write(survey.route(here, there, 1), survey.firing_positions([there]))


def _fighter(fighter):
    return [getattr(fighter, name) for name in _FIGHTER.split()] + sorted(fighter.states)


def records(source, changes, given=None):
    """Results, events, notes, faults and what was learned."""
    batches = BatchList()
    with TournamentRunner(load_tournament(source, changes), given=given) as runner:
        runner.sinks.append(batches)
        runner.play()
    return [runner.results.digest, *_stored(batches)]


def views(source, changes):
    """What a Python mind reads, as the first faction's mind and commander."""
    lines, loaded = [], load_tournament(source, changes).tournament
    name, faction = next(iter(loaded.factions.items()))
    changes = changes | {f"factions.{name}.commander": "spy"} if faction.commander else changes
    changes |= {f"factions.{name}.mind": "spy"}
    batches, mind = BatchList(), TranscribingMind(lines, loaded.seed % 2 == 0)
    with TournamentRunner(
        load_tournament(source, changes), mind_factories={"spy": lambda _: mind}
    ) as runner:
        runner.sinks.append(batches)
        runner.play()
    return [*lines, *_stored(batches)]


def messages(source, changes):
    """What passes between the engine and two remote minds, one of them built in."""
    loaded, table = load_tournament(source, changes).tournament, SimulatedBroker()
    (first, one), (second, _) = list(loaded.factions.items())[:2]
    changes = changes | {f"factions.{first}.mind": {"remote": "alice"}, "time": "none"}
    changes |= {f"factions.{first}.commander": {"remote": "alice"}} if one.commander else {}
    changes |= {f"factions.{second}.mind": {"remote": "bob"}}
    rng = random.Random(loaded.seed)
    encoding, feedback = rng.choice(["json", "msgpack"]), rng.choice(["none", "own", "all"])
    RawMind(table, "alice", encoding=encoding, feedback=feedback)
    table.serve("bob", rng.choice(["random", "soldier", "veteran", "fencer", "q"]))
    table.play(source, changes)
    said = [
        table.messages(way, name) for way in ("requests", "replies") for name in ("alice", "bob")
    ]
    lines = [
        json.dumps(_without_varying_keys(each), sort_keys=True) for some in said for each in some
    ]
    return [*lines, *_stored(table.batches)]


def observations(source, changes):
    """An environment's arrays, under random actions of which a few are illegal.

    Rewards are those of `observe_busy=False`, which are the only kind that release 0.1.0 had.
    """
    seed = load_tournament(source, changes).tournament.seed
    rng, control = np.random.default_rng(seed), "all" if seed % 3 == 0 else None
    envs = [
        vbattle.vector_env(source, 2, control=control, set=changes, observe_busy=observe_busy)
        for observe_busy in ([False] if seed % 2 else [False, True])
    ]
    lines, steps = [], [env.reset(seed=seed) for env in envs]
    for _ in range(120):
        seen, info = steps[-1][0], steps[0][-1]
        arrays = seen | info | {"state": envs[-1].state()}
        lines += [f"{name} {_hash(arrays[name].tobytes())}" for name in sorted(arrays)]
        weights = (seen["action_mask"] + 0.02) * rng.random(seen["action_mask"].shape) ** 0.1
        actions = (weights + (rng.random(weights.shape) < 0.002)).argmax(-1)
        steps = [env.step(actions) for env in envs]
        lines.append(repr([each.tolist() for each in steps[0][1:4]]))
    return lines


INTERFACES = records, views, messages, observations


def transcript(interface, subject):
    """Of a generated tournament by its seed, or a bundled one by its name."""
    source, changes = subject, {"seed": 3, "battles": 2, "series": 1, "clock": "none"}
    if isinstance(subject, int):
        source, changes = tournament(subject), {}
    elif subject == "stack":
        changes |= {f"factions.{name}.mind": "veteran" for name in ("python", "javascript")}
    elif interface is not records:
        changes["stop.ticks"] = 100
    try:
        with mock.patch.object(series, "_BATCH_SECONDS", math.inf):  # Not by the wall clock.
            return interface(source, changes)
    except vbattle.InputError as error:
        return [f"refused: {error}"]


def fingerprints(subject):
    return [_fingerprint(transcript(interface, subject)) for interface in INTERFACES]


def _fingerprint(lines):
    return "refused" if lines[0].startswith("refused") else _hash("\n".join(lines).encode())


def _hash(data):
    return hashlib.sha256(data).hexdigest()[:12]


def _stored(batches):
    for batch in batches:
        yield from (
            repr([batch.lineups[row[1]], row[0], *row[2:]]) for row in batch.results.tolist()
        )
    for replay in batches.replays:
        yield from map(repr, replay.events.tolist())
        yield from (note.model_dump_json(exclude={"seconds"}) for note in replay.notes)
    faults = {}
    for each in (fault for batch in batches for fault in batch.faults):
        first = faults.setdefault((each.faction, each.kind), each)
        first.count += each.count if each is not first else 0
    learned = [each for batch in batches for each in batch.learned]
    yield from (each.model_dump_json() for each in [*faults.values(), *learned])


def _without_varying_keys(value):
    """Without what depends on the wall clock."""
    if isinstance(value, dict):
        return {
            key: _without_varying_keys(each)
            for key, each in value.items()
            if key not in _VARYING_KEYS
        }
    return [_without_varying_keys(each) for each in value] if isinstance(value, list) else value


if __name__ == "__main__":
    for subject in range(*map(int, sys.argv[1:])) if sys.argv[1:] else BUNDLED:
        print(subject, *fingerprints(subject), flush=True)
