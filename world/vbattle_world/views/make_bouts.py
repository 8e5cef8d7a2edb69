# build: face
"""The making of a bout and its views, for the engine and for the decoder of remote turns."""

from vbattle_world.views.base_view import BaseView
from vbattle_world.views.bout import Bout
from vbattle_world.views.known_battle import KnownBattle
from vbattle_world.views.store import ViewStore
from vbattle_world.views.unit_view import UnitView
from vbattle_world.views.view import View


def make_bout(store: ViewStore, knowledge: KnownBattle, index: int) -> Bout:
    """A bout, with a view of each warrior and unit that its mind answers for."""
    bout, scenario = Bout(store, knowledge, index), store.record.scenario
    views: list[BaseView] = []
    for actor in scenario.bouts[index].actors:
        if actor < scenario.seats:
            views.append(View(bout, actor))
        else:
            views.append(UnitView(bout, actor))
    bout.every_view = tuple(views)
    return bout
