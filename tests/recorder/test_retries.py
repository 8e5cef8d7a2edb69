"""Retries of calls to a database that is down."""

from unittest.mock import Mock

import pytest

from vbattle_recorder.errors import TryAgainError
from vbattle_recorder.retries import with_retries
from vbattle_schemas.errors import InputError


def test_a_call_is_repeated_until_it_works_with_one_warning(caplog):
    call = Mock(side_effect=[TryAgainError("locked"), TryAgainError("locked"), 7])
    assert with_retries(call) == 7
    assert caplog.messages == ["locked. Trying again until it works"]


def test_the_last_failure_is_raised_when_the_time_is_up():
    call = Mock(side_effect=TryAgainError("locked"))
    with pytest.raises(TryAgainError, match="locked"):
        with_retries(call, 0.1)
    assert call.call_count > 1


def test_other_errors_are_not_retried():
    with pytest.raises(InputError):
        with_retries(Mock(side_effect=[InputError("wrong password"), 7]))
