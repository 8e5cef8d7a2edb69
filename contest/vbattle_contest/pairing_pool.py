"""The thread pool in which several pairings play at once."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from time import sleep

from vbattle_contest.pairing import Pairing
from vbattle_schemas.closing import Closing
from vbattle_schemas.garbage_collection import relaxed_gc

_MOST_THREADS = 10_000  # No pairing may wait for a thread: its minds have been claimed.


class PairingPool(Closing):
    """The pairings in play, each on a thread of its own. Closing it cancels them."""

    def __init__(self) -> None:
        super().__init__()
        self._playing: dict[Future[None], Pairing] = {}
        self.resources.enter_context(relaxed_gc())
        self._threads = self.resources.enter_context(ThreadPoolExecutor(_MOST_THREADS))
        self.resources.callback(self._cancel_all)

    def __len__(self) -> int:
        return len(self._playing)

    @property
    def busy(self) -> set[str]:
        """The entrants that are playing."""
        return {name for pairing in self._playing.values() for name in pairing.names}

    @property
    def opponents(self) -> dict[str, str]:
        """The opponent of each entrant that is playing."""
        pairs = [pairing.names for pairing in self._playing.values()]
        return {name: other for pair in pairs for name, other in (pair, pair[::-1])}

    def start(self, pairing: Pairing) -> None:
        self._playing[self._threads.submit(pairing.play)] = pairing

    def finished(self, seconds: float) -> Iterator[tuple[Pairing, BaseException | None]]:
        """Yield each pairing that is over, and its error. Waits up to `seconds` for the first."""
        if not self._playing:
            sleep(seconds)
        for future in wait(self._playing, seconds, FIRST_COMPLETED).done:
            yield self._playing.pop(future), future.exception()

    def _cancel_all(self) -> None:
        for pairing in self._playing.values():
            pairing.cancel()
