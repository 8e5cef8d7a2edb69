"""What a compiled mind needs of a forward model, which the engine supplies."""

from collections.abc import Callable

from vbattle_world.mind import Mind
from vbattle_world.views.outlook import Outlook
from vbattle_world.views.view import View


class Forecast:
    def restart(self, view: Outlook, seed: int) -> None:
        """Become the battle as this view's faction knows it, with the dice of this seed."""
        raise NotImplementedError

    def next_request(self) -> View | None:
        """The next warrior that must decide, playing on if none must. None once it is over."""
        raise NotImplementedError

    def take(self, view: View, answer: object) -> int:
        """Answer the last request. Returns why the answer is refused, or 0."""
        raise NotImplementedError

    def luck(self, team: int) -> float:
        """The HP that a team has dealt beyond the odds since the restart, less its enemies'."""
        raise NotImplementedError


class Searcher(Mind):
    """A built-in mind that looks ahead. Minds cannot import the engine, so it is given this."""

    imagine: Callable[[Outlook, int], Forecast]
