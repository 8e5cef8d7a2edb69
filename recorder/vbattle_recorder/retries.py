"""Retries for calls to a database that is unreachable, locked or full."""

import logging
import math
from collections.abc import Callable
from typing import TypeVar

from vbattle_recorder.errors import TryAgainError

_log = logging.getLogger(__name__)

T = TypeVar("T")


def with_retries(call: Callable[[], T], seconds: float = math.inf) -> T:
    """Return `call()`, repeating the call while it raises TryAgainError, with one warning.

    The pauses grow to two seconds. After `seconds` of trying again, a failure is raised.
    """
    try:
        return call()
    except TryAgainError as error:
        if not seconds:
            raise
        limit = f"for up to {seconds:g} seconds" if seconds < math.inf else "until it works"
        _log.warning("%s. Trying again %s", error, limit)
    # Slow to import, and most runs never need it.
    from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_exponential

    return Retrying(
        retry=retry_if_exception_type(TryAgainError),
        stop=stop_after_delay(seconds),
        wait=wait_exponential(multiplier=0.05, max=2),
        reraise=True,
    )(call)
