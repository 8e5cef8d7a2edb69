"""A trained policy as a mind: it is handed the arrays that the environments give."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vbattle_rl.observations.layout import Layout
from vbattle_rl.user_functions import as_row
from vbattle_rl.view_encoder import ViewEncoder
from vbattle_schemas import codes
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.tracebacks import describe_error
from vbattle_world.mind import BatchedMind, NoAnswer
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.unit_view import UnitView
from vbattle_world.views.view import View


class PolicyMind(BatchedMind):
    """The base class of a mind that acts on observations and action masks.

    Override `act`, which is called once in each wave, for all the lanes together.
    """

    stateless = True

    scenario: str | Path | None = None
    """The scenario of its training, whose layout it keeps. By default, the one being played."""

    layout: Layout | Mapping[str, Any] | None = None
    """The `layout` that its environment was given, or that environment's whole layout."""

    views: list[View]
    """During `act`, the view behind each row."""

    _asked: list[BaseView]
    _view_encoder: ViewEncoder | None

    def __new__(cls, *arguments: Any, **options: Any) -> Self:
        mind = super().__new__(cls)  # So that a subclass's __init__ has nothing to call.
        mind._asked, mind._view_encoder = [], None
        return mind

    def __getstate__(self) -> dict[str, Any]:
        """All but its views, so that an environment that it plays in can be copied."""
        return vars(self) | {"_asked": [], "views": []}

    def act(self, observations: NDArray[np.float32], masks: NDArray[np.int8]) -> ArrayLike:
        """Return an action for each row. A row is a warrior that must decide."""
        raise NotImplementedError(f"{type(self).__name__} has no act(), so it cannot fight")

    def observe(self, view: View, observation: NDArray[np.float32]) -> ArrayLike:
        """Override this with the `observe` function that its environment was given, if any."""
        return observation

    def decide(self, view: View) -> Any:
        """The order for one warrior, for callers that ask one at a time."""
        return self._choose([view])[0]

    def ask(self, view: BaseView) -> None:
        self._asked.append(view)

    def collect(self) -> list[Any]:
        asked, self._asked = self._asked, []
        views = [view for view in asked if isinstance(view, View)]
        try:
            orders = iter(self._choose(views) if views else [])
            return [
                self.command(view) if isinstance(view, UnitView) else next(orders) for view in asked
            ]
        except (KeyboardInterrupt, VBattleError):
            raise  # Such as a scenario that does not exist, which would fail every decision.
        except BaseException as error:
            return [NoAnswer(codes.MIND_RAISED, describe_error(error))] * len(asked)

    def _choose(self, views: list[View]) -> list[Any]:
        if self._view_encoder is None:
            self._view_encoder = ViewEncoder(self.scenario, self.layout)
        self.views = views
        observations, masks = self._view_encoder.encode(views)
        if type(self).observe is not PolicyMind.observe:
            own = [self.observe(*each) for each in zip(views, observations, strict=True)]
            observations = np.stack([as_row(each, np.size(own[0])) for each in own])
        actions = np.asarray(self.act(observations, masks))
        if actions.dtype.kind not in "iu" or actions.size != len(views):
            raise ValueError(
                f"act() should return {len(views)} whole numbers, "
                f"not {actions.dtype} of shape {actions.shape}"
            )
        return [
            self._view_encoder.decode_row(view, row, action)
            or NoAnswer(codes.BAD_TARGET, f"the mask of {view.me.name} rules out action {action}")
            for row, (view, action) in enumerate(zip(views, actions.ravel().tolist(), strict=True))
        ]
