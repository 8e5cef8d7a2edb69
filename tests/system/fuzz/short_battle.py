"""A brief run of a fuzzed tournament, with checks on all that comes of it."""

from contextlib import contextmanager, suppress
from dataclasses import replace

from tests.support.simulated_run import BatchList
from vbattle_minds import BUILT_IN
from vbattle_recorder import record_codec
from vbattle_recorder.replay_files import read_replay, write_replay
from vbattle_runner.tournament_runner import TournamentRunner
from vbattle_runner.verify_replay import first_difference
from vbattle_schemas.errors import InputError
from vbattle_schemas.fields import Model
from vbattle_schemas.files.army import Group, MindSpec, Reinforcements
from vbattle_schemas.files.warrior import Rest

ADVANCES = 40
MOST_WARRIORS = 120
MOST_CELLS = 3000


class StopEarlyError(Exception):
    """Ends a run once a few battles have been played."""


@contextmanager
def allowing_refusals():
    """Bad input may be refused, but not by way of a failed check in the compiled core."""
    try:
        yield
    except InputError as error:
        message = str(error)
        message.encode()
        assert "it raised an error" not in message, message
        assert not {"\x1b", "\0", "\r"} & set(message), ascii(message)
        assert not isinstance(error.__cause__, IndexError), message


def parts(value):
    """Every model within a tournament, but for its map."""
    if isinstance(value, Model):
        yield value
        value = [each for key, each in value if key != "map"]
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from parts(each)


def is_contained(mind):
    """A mutated file must never run code, write a file or open a socket."""
    reaches_out = {"encoding", "reward", "solver", "pddl"} & {*mind.options}
    return mind.use in BUILT_IN and not mind.save and not reaches_out


def is_playable(tournament):
    """Whether it is safe, and small enough to be quick."""
    everything = list(parts(tournament))
    minds = [each for each in everything if isinstance(each, MindSpec)]
    warriors = sum(each.count for each in everything if isinstance(each, Group))
    warriors += sum(each.limit for each in everything if isinstance(each, Reinforcements))
    searchers = [mind for mind in minds if mind.use == "mcts"]
    return (
        all(map(is_contained, minds))
        and all(mind.options.get("rollouts") == 3 and warriors <= 12 for mind in searchers)
        and warriors <= MOST_WARRIORS
        and not (tournament.map and len(tournament.map.cells) > MOST_CELLS)
    )


def shortened(tournament):
    """Hazards, changes, income and rests keep the clock ticking while nobody has to decide."""
    terrains = tournament.map.terrains.values() if tournament.map else ()
    periods = [each.hazard.every for each in terrains if each.hazard]
    periods += [each.every for each in parts(tournament) if isinstance(each, Reinforcements)]
    periods += [each.ap for each in parts(tournament) if isinstance(each, Rest)]
    periods += [1 for _ in tournament.changes]
    ticks = min([tournament.stop.ticks, *(1000 * period for period in periods)])
    stop = tournament.stop.model_copy(update={"ticks": ticks, "seconds": None})
    changes = {"stop": stop, "lanes": min(tournament.lanes, 2), "clock": None}
    return tournament.model_copy(update=changes)


def play_briefly(loaded, folder, given=None):
    """Returns the batches of its first battles, each of which is cut short."""
    batches, advances = BatchList(), {}
    if not is_playable(loaded.tournament):
        return batches

    def cut_short(lane):
        key = id(lane), lane.number
        advances[key] = advances.get(key, 0) + 1
        if len(advances) > 3:
            raise StopEarlyError
        if advances[key] > ADVANCES:
            lane.battle.halt()

    def watch(series):
        series.driver.watcher = cut_short

    loaded = replace(loaded, tournament=shortened(loaded.tournament))
    with suppress(StopEarlyError), TournamentRunner(loaded, given=given) as runner:
        runner.on_series = watch
        plan = replace(runner.plan(), may_fail=frozenset(loaded.tournament.factions))
        runner.plan = lambda: plan
        runner.sinks.append(batches)
        runner.play()
    for batch in batches:
        _check(batch, folder, given or {})
    return batches


def _check(batch, folder, given):
    for fault in batch.faults:
        assert fault.kind != "raised" or fault.faction in given, fault.message
    try:
        for replay in record_codec.unpack(record_codec.pack(batch)).replays[:1]:
            write_replay(replay, folder / "fought.vbr")
            difference = first_difference(read_replay(folder / "fought.vbr"))
            assert difference is None, difference
    except InputError as error:
        raise AssertionError(f"its own record is refused: {error}") from error
