"""Each thing that is fuzzed: a function of some bytes and a scratch folder, and its seeds.

A function returns whether the input was accepted. Anything that it raises is a finding.
"""

import json
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache, partial
from random import Random
from typing import NamedTuple

import numpy as np
import zstandard

import vbattle
from tests.support.sample_records import make_run
from tests.support.scripted_channel import ScriptedChannel
from tests.system.fuzz import endpoint, seeds
from tests.system.fuzz.erratic_mind import ErraticMind
from tests.system.fuzz.extremes import Extremes
from tests.system.fuzz.mutation import VALUES, mutate_data, mutate_text
from tests.system.fuzz.short_battle import allowing_refusals, is_playable, play_briefly, shortened
from vbattle_contest.admin.roster import read_roster
from vbattle_engine.battle import Battle
from vbattle_recorder import record_codec
from vbattle_recorder.event_log_files import named_events
from vbattle_recorder.replay_files import read_replay, replay_to_json
from vbattle_recorder.store import Store
from vbattle_runner.tournament.loader import load_map, load_tournament, load_warrior
from vbattle_runner.tournament.setup_builder import build_setup
from vbattle_runner.verify_replay import first_difference
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.reading import read_document
from vbattle_schemas.records.results import Batch
from vbattle_world.mind import NoAnswer


class Target(NamedTuple):
    """A reader, its seed corpus, and a mutator that keeps the syntax of its input."""

    read: Callable
    seeds: Callable[[], list[bytes]]
    mutate: Callable | None = None  # Without one, each input is a random number.

    def run(self, data, folder):
        with allowing_refusals():
            return bool(self.read(data, folder))
        return False


def saved(data, path):
    path.write_bytes(data)
    return path


def duel(red, blue=None, **fields):
    factions = {"red": {"warriors": ["knight"]} | red, "blue": blue or {"warriors": ["archer"]}}
    return load_tournament({"seed": 1, "factions": factions, **fields})


def file(name, data, folder):
    """A warrior or a tournament."""
    path = saved(data, folder / name)
    saved((seeds.SAMPLES / "knight.yaml").read_bytes(), folder / "knight.yaml")
    if "factions" in read_document(path).data:
        return play_briefly(load_tournament(path), folder)
    red = {"warriors": [load_warrior(path).model_dump()], "mind": "fencer"}
    return play_briefly(duel(red), folder)


def hexmap(name, data, folder):
    path = saved(data, folder / name)
    saved(seeds.TILESET, folder / "land.tsx")
    saved(seeds.TEMPLATE, folder / "post.tx")
    load_map(path)
    red = {"warriors": ["sapper"], "mind": "veteran"}
    return play_briefly(duel(red, map=str(path), fog=True, stop={"ticks": 40}), folder)


def learner(data, folder):
    path = saved(data, folder / "learned.json")
    use = "wolf" if b"policy" in data else "tersq"
    return play_briefly(duel({"mind": {"use": use, "load": str(path)}}), folder)


def networks(data, folder):
    path = saved(data, folder / "networks.json")
    mind = {"use": "neat", "load": str(path), "replace": len(data) % 2 == 1, "lifetime": 5}
    return play_briefly(duel({"mind": mind}), folder)


def squad_rules(data, folder):
    commander = {"use": "rules", "load": str(saved(data, folder / "rules.yaml"))}
    red = {"warriors": ["knight", "archer"], "mind": "soldier", "commander": commander}
    return play_briefly(duel(red, map="glade", stop={"ticks": 60}), folder)


def checkpoint(data, folder):
    """An evolution's checkpoint, which is resumed for one more generation."""
    out = folder / "evolution"
    out.mkdir(exist_ok=True)
    saved(data, out / "checkpoint.json")
    kind = next((name for name in seeds.EVOLUTIONS if name.encode() in data), "ga")
    return seeds.evolve(kind, out, generations=2, resume=True)


def replay(data, folder):
    record = read_replay(saved(data, folder / "battle.vbr"))
    json.dumps([replay_to_json(record), *named_events(record)])
    # A late event would have it replayed for up to a hundred million ticks.
    if record.events[:, 0].max(initial=0) <= 100_000:
        first_difference(record)
    return True


def batch(data, folder):
    record = record_codec.unpack(zstandard.compress(data, 1))
    with suppress(VBattleError), _store(folder) as store:
        if isinstance(record, Batch):
            store.start(make_run(record.run))
            store.write(record)
            for kept in record.replays:
                list(named_events(store.replay(record.run, record.series, kept.number)))
        else:
            store.start(record)
        store.battles(store.run(None).key)
        return True
    return False


def _store(folder):
    (folder / "run.db").write_bytes(_empty_database(folder))
    return Store(folder / "run.db")


@cache
def _empty_database(folder):
    with Store(folder / "empty.db").open(create=True):
        pass
    return (folder / "empty.db").read_bytes()


@cache
def skirmish():
    return Battle(build_setup(load_tournament(seeds.SKIRMISH), (0, 1)).setup)


def reply(data, folder):
    """An answer to the first turn of a battle, for three units and five warriors."""
    scripted, battle, answers = ScriptedChannel(is_entrant=True), skirmish(), []
    battle.start(1, True)
    for bout in battle.bouts:
        battle.open_bout(bout.index, 0, 1, True)
        scripted.channel.builder.begin(bout)
    battle.advance()
    asked = [view for view in battle.requests() if view.faction == "red"]
    for view in asked:
        scripted.channel.builder.ask(view, answers)
    scripted.channel.send()
    scripted.channel.receive(data, {}, 0)
    scripted.channel.poll()
    scripted.channel.say_goodbye([])
    for view, answer in zip(asked, answers, strict=False):
        assert isinstance(answer, NoAnswer) or not battle.answer(view, answer), answer
    battle.advance(30)
    notes = [note for bout in battle.bouts for note in bout.notes]
    record_codec.unpack(record_codec.pack(seeds.batch_with(notes, scripted.memory)))
    return any(not isinstance(answer, NoAnswer) for answer in answers)


def roster(data, folder):
    names = read_roster(saved(data, folder / "roster.csv"))
    assert len({name.casefold() for name in names}) == len(names)
    return names


def extremes(data, folder):
    return play_briefly(load_tournament(Extremes(Random(data)).tournament()), folder)


def answers(data, folder):
    random = Random(data)
    tournament = Extremes(random).tournament() if random.random() < 0.5 else seeds.SKIRMISH
    name, faction = next(iter(tournament["factions"].items()))
    # A faction's own mind commands it if it has reinforcements and no commander.
    erratic = faction | {"commander": None, "reinforcements": seeds.SHOP, "units": seeds.UNITS}
    changes = {"factions": tournament["factions"] | {name: erratic}, "seed": random.getrandbits(40)}
    mind = ErraticMind(random)
    batches = play_briefly(load_tournament(tournament | changes), folder, {name: mind})
    if mind.failures:
        raise mind.failures[0]
    return batches


def actions(data, folder):
    random = Random(data)
    source = Extremes(random).tournament() | {"battles": 9}
    tournament = load_tournament(source).tournament
    # An environment stops at an opponent's first fault, and these scripts are full of them.
    if not is_playable(tournament) or "'script'" in repr(source):
        return False
    source["stop"] = shortened(tournament).stop.model_dump()
    control = random.choice([None, "all", "all"])
    # A step lasts until one of its warriors is asked, however often other minds are meanwhile.
    if control is None or "'commander'" in repr(source):
        source["stop"]["ticks"] = 200
    with closing(vbattle.vector_env(source, 2, control=control, copy=False)) as env:
        env.reset(seed=random.getrandbits(40))
        for _ in range(30):
            seen = env.step(env.sample_actions())[0]
            assert np.abs(seen["observation"]).max() <= 1 and np.isfinite(env.state()).all()
            with allowing_refusals():
                env.step(_random_actions(random, seen["action_mask"]))
    return True


def _random_actions(random, masks):
    if random.random() < 0.1:
        return random.choice([*VALUES, [[0], [0, 1]]])
    if random.random() < 0.2:
        masks[:] = 1
    choices = masks.shape[-1]
    options = [*range(choices)] * 9 + [-1, choices, 2**31, 2**32, -(2**63)]
    drawn = np.array(random.choices(options, k=masks[..., 0].size)).reshape(masks.shape[:-1])
    return drawn.astype(random.choice(["i8", "u8", "i1", ">i4"]))[:, ::-1]


TARGETS = {
    "yaml": Target(partial(file, "input.yaml"), seeds.yaml_files, mutate_text),
    "json": Target(partial(file, "input.json"), seeds.json_files, mutate_data),
    "properties": Target(partial(file, "input.properties"), seeds.properties_files, mutate_text),
    "text-map": Target(partial(hexmap, "map.txt"), seeds.text_maps, mutate_text),
    "tiled-xml": Target(partial(hexmap, "map.tmx"), seeds.xml_maps, mutate_text),
    "json-map": Target(partial(hexmap, "map.json"), seeds.json_maps, mutate_data),
    "reply": Target(reply, seeds.replies, mutate_data),
    "endpoint": Target(endpoint.read, endpoint.streams, endpoint.mutate),
    "replay": Target(replay, seeds.replays, mutate_data),
    "learner": Target(learner, seeds.learners, mutate_data),
    "networks": Target(networks, seeds.networks, mutate_data),
    "squad-rules": Target(squad_rules, seeds.squad_rules, mutate_text),
    "checkpoint": Target(checkpoint, seeds.checkpoints, mutate_data),
    "batch": Target(batch, seeds.batches, mutate_data),
    "roster": Target(roster, seeds.rosters, mutate_text),
    "extremes": Target(extremes, seeds.numbers),
    "answers": Target(answers, seeds.numbers),
    "actions": Target(actions, seeds.numbers),
}
