"""Retries for calls to a database that is unreachable, locked or full."""

import logging
import math
from collections.abc import Callable
from typing import TypeVar

from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    stop_after_delay,
    wait_exponential,
)

from vbattle_recorder.errors import TryAgainError

_log = logging.getLogger(__name__)

T = TypeVar("T")


def with_retries(call: Callable[[], T], seconds: float = math.inf) -> T:
    """Return `call()`, repeating the call while it raises TryAgainError, with one warning.

    The pauses grow to two seconds. A failure that comes after `seconds` in all is raised.
    """

    def warn_once(state: RetryCallState) -> None:
        if state.outcome and state.attempt_number == 1:
            limit = f"for up to {seconds:g} seconds" if seconds < math.inf else "until it works"
            _log.warning("%s. Trying again %s", state.outcome.exception(), limit)

    return Retrying(
        retry=retry_if_exception_type(TryAgainError),
        stop=stop_after_delay(seconds),
        wait=wait_exponential(multiplier=0.05, max=2),
        before_sleep=warn_once,
        reraise=True,
    )(call)
