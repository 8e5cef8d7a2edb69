import numpy as np
import pytest

from vbattle_recorder.integer_text import parse_integers


@pytest.mark.parametrize("values", [[], [0], [-1, 10, 0, -1_000_000], [2**63 - 1, -(2**63)]])
def test_integers_are_read_back(values):
    into = np.empty(len(values), np.int64)
    assert parse_integers(",".join(map(str, values)).encode(), into)
    assert into.tolist() == values


@pytest.mark.parametrize(
    "text", ["", "1", "1,", "1,-", "1,2,", "1,2,3", "1.5,2", "1,2e9", "a,2", ",2", "1-,2", "--1,2"]
)
def test_any_other_text_is_refused(text):
    assert not parse_integers(text.encode(), np.empty(2, np.int64))


@pytest.mark.parametrize("into", [np.empty(2, np.int32), np.empty(4, np.int64)[::2]])
def test_an_array_of_another_layout_is_refused(into):
    with pytest.raises(TypeError):
        parse_integers(b"1,2", into)
