"""The threads on which several pairings play at once."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from typing import Self

from vbattle_contest.pairing import Pairing
from vbattle_runner.minds.remote_minds import relaxed_gc


class Courts(ExitStack):
    """Plays each pairing on a thread of its own. On exit, those in play are called off."""

    def __init__(self) -> None:
        super().__init__()
        self._threads: dict[Pairing, threading.Thread] = {}
        self._over: SimpleQueue[Pairing] = SimpleQueue()

    def __enter__(self) -> Self:
        self.enter_context(relaxed_gc())
        self.callback(self._clear)
        return self

    def __len__(self) -> int:
        return len(self._threads)

    @property
    def busy(self) -> set[str]:
        return {name for pairing in self._threads for name in pairing.names}

    def start(self, pairing: Pairing) -> None:
        thread = threading.Thread(target=self._play, args=(pairing,), daemon=True)
        thread.start()
        self._threads[pairing] = thread

    def finished(self, seconds: float) -> Iterator[Pairing]:
        """Those that are over or have failed, after waiting at most so long for the first."""
        with suppress(Empty):
            while True:
                pairing = self._over.get(timeout=seconds)
                self._threads.pop(pairing).join()
                yield pairing
                seconds = 0

    def _play(self, pairing: Pairing) -> None:
        try:
            pairing.play()
        except Exception as error:
            pairing.failure = error
        finally:
            self._over.put(pairing)

    def _clear(self) -> None:
        for pairing in self._threads:
            pairing.call_off()
        while self._threads:
            self._threads.popitem()[1].join()
