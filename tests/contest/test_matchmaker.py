"""Who meets whom next in a ladder."""

from itertools import combinations
from math import inf

from vbattle_contest.ladder.matchmaker import Matchmaker
from vbattle_schemas.files.contests import Round
from vbattle_schemas.records.results import Outcome


def matchmaker(rest=0, history=(), **record):
    return Matchmaker(Round(kind="ladder", **record), history, rest)


def test_everyone_meets_everyone_once_and_nobody_plays_twice_at_a_time():
    maker, met = matchmaker(rest=inf), []
    while pairs := maker.match("abcdefg", (), 0):
        names = [name for pair in pairs for name in pair]
        assert len(names) == len(set(names))
        for pair in pairs:
            maker.met(pair, len(met), 0)
            met.append(pair)
    assert sorted(met) == list(combinations("abcdefg", 2))


def test_the_pair_that_met_longest_ago_is_next_even_after_a_restart():
    pairs = [("c", "b"), ("a", "b"), ("a", "c")]
    history = [Outcome(series, pair, 1, 2, 5) for series, pair in enumerate(pairs)]
    assert matchmaker(history=history).match("abc", (), 0) == [("b", "c")]
    assert matchmaker(history=history).match("abcd", (), 0) == [("a", "d"), ("b", "c")]


def test_a_pair_rests_between_meetings():
    maker = matchmaker(rest=60)
    maker.met("ab", 0, now=10)
    assert maker.match("ab", (), 69) == []
    assert maker.match("ab", (), 70) == [("a", "b")]


def test_a_leaver_meets_nobody_else_while_the_one_it_left_is_connected():
    maker = matchmaker(owed={"a": ["c"]})
    assert maker.match("abc", (), 0) == [("a", "c")]
    assert maker.match("abcd", "cd", 0) == []
    assert maker.match("ab", (), 0) == [("a", "b")]


def test_only_the_whole_pairing_that_is_owed_pays_a_debt():
    record = Round(kind="ladder")
    maker = Matchmaker(record, (), 0)
    maker.left("a", "c", 0)
    maker.left("a", "d", 0)
    maker.met("ab", 0, 0)
    maker.met("ca", 1, 0)
    assert (record.owed, record.departures) == ({"a": ["d"]}, {"a": 2})


def test_debts_in_a_cycle_are_still_paid():
    assert matchmaker(owed={"a": ["b"], "b": ["c"], "c": ["a"]}).match("abc", (), 0)


def test_each_departure_in_a_row_doubles_the_wait():
    maker = matchmaker()
    for wait in (5, 10, 20):
        maker.left("a", "b", now=0)
        assert not maker.match("ab", (), wait - 0.1)
        assert maker.match("ab", (), wait)


def test_a_new_version_waits_less_and_plays_first():
    maker = matchmaker(rest=900)
    maker.met("ab", 0, now=0)
    maker.renewed("a", now=5)
    assert (maker.match("ab", (), 14), maker.match("ab", (), 15)) == ([], [("a", "b")])
    assert maker.match("bcd", (), 15) == [("c", "d")]
    assert maker.match("acd", (), 15) == [("a", "c")]
    maker.met("ab", 1, now=20)
    assert maker.match("ab", (), 900) == []


def test_a_new_version_shortens_a_leavers_wait_but_still_owes():
    maker = matchmaker()
    for _ in range(8):
        maker.left("a", "c", now=0)
    maker.renewed("a", now=1)
    assert (maker.match("ac", (), 14), maker.match("abc", (), 15)) == ([], [("a", "c")])


def test_a_baseline_plays_everyone_at_once_and_another_baseline_only_once():
    one, other = "built-in fencer", "built-in random"
    maker = matchmaker()
    assert maker.match(["a", one], [one], 0) == [("a", one)]
    assert maker.match([one, other], (), 0) == [(one, other)]
    assert maker.match([one, other], [one, other], 0) == []
    maker.met((one, other), 0, 0)
    assert maker.match([one, other], (), 9999) == []


def test_the_forecast_says_whom_when_and_why_not_sooner():
    maker = matchmaker(rest=60)
    assert maker.forecast("a", (), 0) == {"a": ("alone", None, -inf)}
    maker.met("ab", 0, now=0)
    maker.met("ac", 1, now=10)
    assert maker.forecast("abc", "bc", 20) == {"a": ("resting", "b", 60)}
    assert maker.forecast("abcd", "bcd", 20) == {"a": ("opponent is busy", "d", -inf)}
    maker.left("a", "c", now=20)
    assert maker.forecast("abcd", "bcd", 21) == {"a": ("held back", "c", 25)}
    assert maker.forecast("abcd", "bcd", 30) == {"a": ("owed", "c", -inf)}
