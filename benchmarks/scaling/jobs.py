"""The list of jobs, each of which does one thing with an input of a given size."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

Action = Callable[[], object]
Steps = Callable[[int], Iterator[Action]]
"""A generator that prepares an input of some size, yields the action to time, and cleans up."""


@dataclass(frozen=True)
class Job:
    """One thing to measure, and the size of its usual input."""

    covers: tuple[str, ...]
    """The commands, functions or routes that it runs. The first gives it its name."""
    variant: str
    usual: int
    unit: str
    prepare: Callable[[int], AbstractContextManager[Action]]
    needs_servers: bool

    @property
    def name(self) -> str:
        return (
            " ".join(filter(None, [self.covers[0], self.variant])) + f": {self.usual:,} {self.unit}"
        )

    @property
    def tiny(self) -> int:
        """The size that warms it up."""
        return max(self.usual // 10, 2)


JOBS: list[Job] = []


def job(
    covers: str | tuple[str, ...],
    usual: int,
    unit: str,
    variant: str = "",
    *,
    servers: bool = False,
) -> Callable[[Steps], Steps]:
    """A decorator that adds a job."""

    def add(steps: Steps) -> Steps:
        names = (covers,) if isinstance(covers, str) else covers
        JOBS.append(Job(names, variant, usual, unit, contextmanager(steps), servers))
        return steps

    return add


def add_job(
    covers: str, usual: int, unit: str, action_for: Callable[[int], Action], variant: str = ""
) -> None:
    """Add a job that has nothing to clean up."""

    @job(covers, usual, unit, variant)
    def steps(size: int) -> Iterator[Action]:
        yield action_for(size)
