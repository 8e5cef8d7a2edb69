"""Splitting and joining, apart from any one protocol."""

import pytest

from vbattle_broker.parts import Joiner, split


@pytest.mark.parametrize(
    ("message", "parts"), [(b"", [b""]), (b"abcd", [b"ab", b"cd"]), ("ééé", ["éé", "é"])]
)
def test_bytes_and_text_are_split_and_joined(message, parts):
    assert split(message, 2) == parts
    joiner = Joiner()
    *early, last = [joiner.add(part, index, len(parts), None) for index, part in enumerate(parts)]
    assert (last, any(early), joiner.is_joining) == (message, False, False)


@pytest.mark.parametrize(
    ("arrivals", "joined"),
    [
        pytest.param("a0 a1 a1 a2 a2", ["a0a1a2"], id="repeated"),
        pytest.param("a0 a2 b0 b1 b2", ["b0b1b2"], id="middle lost"),
        pytest.param("a0 a1 b0 b1 b2", ["b0b1b2"], id="last lost"),
        pytest.param("a0 a1 b1 b2", [], id="two halves"),
        pytest.param("b0 b1 a2 b2", ["b0b1b2"], id="late part of another"),
        pytest.param("a0 a2 a1 a0 a1 a2", ["a0a1a2"], id="reordered and resent"),
    ],
)
def test_only_whole_messages_come_out(arrivals, joined):
    joiner = Joiner()
    results = [joiner.add(part, int(part[1]), 3, key=part[0]) for part in arrivals.split()]
    assert [each for each in results if each] == joined
