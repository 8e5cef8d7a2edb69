"""What goes into a Store comes out again, on each kind of database."""

import json
from collections import Counter

import pytest

from tests.support.databases import query
from tests.support.sample_records import make_batch, make_replay, make_run, plain
from vbattle_recorder import replay_rows, write_batch
from vbattle_recorder.store import Store
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.events import REASONS
from vbattle_schemas.records.faults import Fault
from vbattle_schemas.records.results import BattleFilter, Learned, NotFoundError, Result

RUN = make_run()


def results_of(batches):
    return sorted(
        Result(
            batch.series,
            number,
            batch.lineups[lineup],
            winners,
            losers,
            REASONS[reason],
            *counts,
            digest.to_bytes(8, signed=True).hex(),
            any(replay.number == number for replay in batch.replays),
        )
        for batch in batches
        for number, lineup, winners, losers, reason, *counts, digest in batch.results.tolist()
    )


@pytest.fixture
def stored(store):
    """Two series, interleaved, in ragged batches that list their lineups in different orders."""
    lineups = [("red", "blue"), ("blue", "red"), ("red", "Peña"), ("RED", "pena"), ("red ", "x")]
    batches = [
        make_batch(
            series=series,
            first=first,
            size=size,
            lineups=lineups[rotation:] + lineups[: rotation // 2],
            replays=[make_replay(series=series, number=first)],
        )
        for rotation, (first, size) in enumerate([(1700, 1501), (0, 1), (1, 1699)])
        for series in (1, 0)
    ]
    store.start(RUN)
    store.start(make_run("other"))
    store.write(make_batch("other", replays=[make_replay("other", number=2)]))
    for batch in batches:
        store.write(batch)
    return results_of(batches)


def test_outcomes_match_a_plain_count_over_any_range(store, stored):
    assert store.battles_done(RUN.key) == len(stored)
    for start, stop in [(0, None), (1, 999), (500, 2500), (1000, 3000), (1700, 10**30), (9, 9)]:
        for series, bucket in [(None, None), (1, None), (None, 700), (0, 1000), (None, 2000)]:
            expected = Counter(
                (b.series, b.lineup, b.winners, b.losers, bucket and b.number // bucket * bucket)
                for b in stored
                if start <= b.number < (stop or 10**9) and series in (None, b.series)
            )
            found = store.outcomes(RUN.key, start=start, stop=stop, series=series, bucket=bucket)
            assert {(*o[:4], bucket and o.first): o.battles for o in found} == expected
            assert len(found) == len(expected)


def test_pages_list_exactly_the_battles_that_pass_the_filter(store, stored):
    def among(name, battle, mask):
        return any(mask >> i & 1 for i, faction in enumerate(battle.lineup) if faction == name)

    filters = {
        BattleFilter(): lambda b: True,
        BattleFilter(series=1, start=5, stop=20): lambda b: b.series == 1 and 5 <= b.number < 20,
        BattleFilter(faction="red"): lambda b: "red" in b.lineup,
        BattleFilter(faction="pena"): lambda b: "pena" in b.lineup,
        BattleFilter(winner="blue"): lambda b: among("blue", b, b.winners),
        BattleFilter(loser="Peña"): lambda b: among("Peña", b, b.losers),
        BattleFilter(drawn=True, has_faults=True): lambda b: not b.winners and b.faults,
        BattleFilter(reason="ticks"): lambda b: b.reason == "ticks",
        BattleFilter(has_replay=True): lambda b: b.has_replay,
    }
    for where, passes in filters.items():
        expected = list(filter(passes, stored))
        limit = len(expected) // 3 + 1
        for descending in (False, True):
            found, after = [], None
            while page := store.battles(
                RUN.key, where, after=after, limit=limit, descending=descending
            ):
                assert len(page) <= limit
                found += page
                after = page[-1].key
            assert found
            assert found == sorted(expected, reverse=descending), where
    assert store.battles(RUN.key, BattleFilter(faction="' OR 1=1 --\0")) == []


def test_the_view_of_battles_unpacks_the_largest_values(store, url):
    batch = make_batch(size=35)
    batch.results[17, 2:] = [2**30 - 1, 2**29 + 1, 5, 2**31 - 1, 2**53 - 1, 2**40, -(2**63)]
    expected = batch.results.tolist()
    batch.results = batch.results[::-1]
    store.start(RUN)
    store.write(batch)
    rows = query(url, "SELECT * FROM battles ORDER BY number")
    assert [list(row.values()) for row in rows] == [[1, 0, *result] for result in expected]
    assert store.battles(RUN.key) == results_of([batch])
    (batch := make_batch(first=35)).results[3, 2] = 2**30
    with pytest.raises(VBattleError, match="too large to store"):
        store.write(batch)


def test_replays_come_back_whole_and_share_their_setup(store, stored):
    assert plain(store.replay(RUN.key, 1, 1700)) == plain(make_replay(series=1, number=1700))
    with store._database.transaction() as connection:
        assert connection.value("SELECT count(*) FROM setups") == 2  # One for each run.
    with pytest.raises(NotFoundError, match="nearest that it kept: 0:1 and 0:1700"):
        store.replay(RUN.key, 0, 2)
    with pytest.raises(NotFoundError, match="has no battle"):
        store.replay(RUN.key, 0, 10**30)


def test_many_replays_come_back_in_the_order_asked_for(store, monkeypatch):
    replays = [make_replay(number=number) for number in range(6)]
    replays[2].events = replays[2].events.repeat(9, axis=0)
    replays[3].events[3, 9:] = [2**31 - 1, -(2**31), 1, 2, 3, 4, 5]
    replays[4].events = replays[4].events[:0]
    store.start(RUN)
    store.write(make_batch(replays=replays))
    monkeypatch.setattr(replay_rows, "MOST_ROWS", 20)
    order = [5, 0, 1, 2, 4, 3, 0]
    found = store.replays(RUN.key, [(0, number) for number in order])
    assert list(map(plain, found)) == [plain(replays[number]) for number in order]
    with store._database.transaction(write=True) as connection:
        connection.execute("DELETE FROM coded_events WHERE number = 2 AND position = 30")
    with pytest.raises(InputError, match=r"battle 0:2 .* events are missing"):
        store.replay(RUN.key, 0, 2)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("UPDATE coded_events SET cell_row = '' WHERE position = 1", "something else"),
        ("UPDATE coded_events SET tick = tick + 0.5 WHERE position = 1", "something else"),
        ("UPDATE coded_events SET tick = tick + (1 << 32) WHERE position = 1", "too large"),
        ("UPDATE replays SET events = events - 1", "an event too many"),
    ],
)
def test_events_that_were_edited_out_of_shape_are_refused(tmp_path, change, words):
    with Store(tmp_path / "edited.db") as store:
        store.start(RUN)
        store.write(make_batch(replays=[make_replay(number=0)]))
        with store._database.transaction(write=True) as connection:
            connection.execute(change)
        with pytest.raises(VBattleError, match=words):
            store.replay(RUN.key, 0, 0)


def test_a_long_replay_comes_back_whole_whichever_of_its_columns_vary(sqlite_url):
    replay = make_replay()
    replay.events = replay.events[-1:].repeat(2048 + 16 + 4 + 1, axis=0)
    replay.events[:, 0] = range(len(replay.events))
    replay.events[:, 14], replay.events[-1, 15] = 7, 9
    with Store(sqlite_url) as store:
        store.start(RUN)
        store.write(make_batch(replays=[replay]))
        assert plain(store.replay(RUN.key, 0, replay.number)) == plain(replay)


def test_a_run_is_found_by_key_then_name_then_prefix(store):
    for key, name in [("ab1", "duel"), ("ab2", "Peña"), ("cd3", "duel"), ("ef4", "ab1")]:
        store.start(make_run(key, name=name))
    assert [run.key for run in store.runs()] == ["ef4", "cd3", "ab2", "ab1"]
    assert store.run("ab2") == make_run("ab2", name="Peña")
    found = [store.run(which).key for which in (None, "ab1", "duel", "c", "Peña")]
    assert found == ["ef4", "ab1", "cd3", "cd3", "ab2"]
    with pytest.raises(InputError, match="2 runs begin with 'ab'"):
        store.run("ab")
    for which in ("pena", "AB2", "%"):
        with pytest.raises(NotFoundError):
            store.run(which)
    with pytest.raises(NotFoundError):
        store.battles_done("AB2")


def test_repeating_a_call_changes_nothing(store):
    first = make_batch(memories={"red": {"n": 1}})
    second = make_batch(first=10, memories={"red": {"n": 2}})
    finished = make_run(status="finished", digest="ab")
    store.start(RUN)
    for batch in (first, second, first):
        store.write(batch)
    store.finish(finished)
    store.start(RUN)
    store.finish(make_run(status="stopped"))
    assert store.runs() == [finished]
    assert store.battles(RUN.key) == results_of([first, second])
    assert store.recall("red") == {"n": 2}
    with pytest.raises(VBattleError, match="overlaps"):
        store.write(make_batch(first=15))
    with pytest.raises(NotFoundError):
        store.write(make_batch("unknown"))


def test_a_batch_that_fails_at_the_last_step_leaves_nothing(store, monkeypatch):
    store.start(RUN)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(write_batch, "store_checkpoint", lambda *_: 1 / 0)
        store.write(make_batch(lineups=[("a", "b")], replays=[make_replay()]))
    assert store.battles(RUN.key) == store.outcomes(RUN.key) == []
    store.write(make_batch())
    assert store.battles(RUN.key) == results_of([make_batch()])


def test_faults_are_summed_with_the_earliest_as_their_example(store):
    def fault(series, count, message, faction="red"):
        where = {"series": series, "battle": 3, "tick": 4}
        return Fault(faction=faction, kind="raised", count=count, message=message, **where)

    store.start(RUN)
    store.write(make_batch(series=1, faults=[fault(1, 5, "later"), fault(1, 1, "🗡", "RED")]))
    store.write(make_batch(series=0, faults=[fault(0, 2, "nul \0")]))
    assert store.faults(RUN.key) == [fault(1, 1, "🗡", "RED"), fault(0, 7, "nul \ufffd")]


def test_learned_parameters_and_memory_are_kept_exactly(store):
    value = {"z": [0.1 + 0.2, -0.0, 1.0, 1, 10**30, float("inf")], "a": "\0🗡" * 40_000}
    minds = [Learned(faction=name, path="mind", parameters=value) for name in ("Peña", "pena")]
    assert store.recall("red") == {}
    store.start(RUN)
    assert store.learned(RUN.key) == []
    changes = {"red": {"k": value, "K": 1, "long" * 500: 2}, "Red": {"k": 3}}
    store.write(make_batch(series=1, learned=minds, memories=changes))
    store.write(make_batch(series=0, learned=minds[:1], memories={"red": {"K": None}}))
    assert store.learned(RUN.key) == minds
    assert json.dumps(store.learned(RUN.key, 0)[0].parameters) == json.dumps(value)
    assert store.recall("red") == {"k": value, "long" * 500: 2}
    assert store.recall("Red") == {"k": 3}


def test_a_column_that_had_one_value_in_earlier_battles_is_still_read(store, monkeypatch):
    monkeypatch.setattr(replay_rows, "MOST_ROWS", 8)  # So that each battle is read by itself.
    replays = [make_replay(number=number) for number in range(4)]
    for replay in replays:
        replay.events[:, 15] = 0
    replays[2].events[-1, 15], replays[3].events[:, 15] = -5, 7
    store.start(RUN)
    store.write(make_batch(replays=replays))
    read = store.replays(RUN.key, [(0, number) for number in range(4)])
    assert list(map(plain, read)) == list(map(plain, replays))
