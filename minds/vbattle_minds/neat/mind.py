"""The mind itself: it senses, scores its moves, and makes the best that is legal."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, JsonValue

from vbattle_minds.neat.breeder import NeatBreeder
from vbattle_minds.neat.inputs import sense
from vbattle_minds.neat.network import Genome, Network
from vbattle_minds.neat.network_file import MOST_NETWORKS, read_networks
from vbattle_minds.neat.outputs import MOVES, WAIT, OutputMap
from vbattle_minds.neat.realtime import PopulationMember, RealTimePopulation
from vbattle_schemas.errors import InputError
from vbattle_schemas.fields import MAX_TICKS, WHOLE, Model
from vbattle_world.breeder import Breeder
from vbattle_world.mind import Mind
from vbattle_world.views.bout import Bout
from vbattle_world.views.view import View

_BLANK = Network(Genome(links=[]))


class NeatOptions(Model):
    replace: bool = False
    """Keep a population, and replace its weakest member while the fighting goes on."""
    population: Annotated[int, Field(ge=2, le=MOST_NETWORKS), WHOLE] = 32
    """How many networks take turns in the field, with `replace`."""
    lifetime: Annotated[int, Field(ge=1, le=MAX_TICKS), WHOLE] = 500
    """The ticks that a network plays before it may be replaced."""


@dataclass
class NetworkAssignment:
    """One member's time in one warrior."""

    member: PopulationMember
    network: Network  # That which made the last decision. The member may have another by now.
    since: int


class Neat(Mind):
    Options = NeatOptions

    def __init__(self, **options: Any) -> None:
        self._options = given = NeatOptions(**options)
        self.stateless = not given.replace
        self._loaded: list[Genome] = []
        self._network = _BLANK
        self._team = RealTimePopulation(given.population, given.lifetime) if given.replace else None

    def begin(self, bout: Bout) -> None:
        if self._team is not None:
            self._team.fill(bout.seed)

    def decide(self, view: View) -> Any:
        repertoire = view.scratch.get(OutputMap)
        if repertoire is None:
            repertoire = view.scratch[OutputMap] = OutputMap(view.me.warrior)
        network = self._network if self._team is None else _on_shift(self._team, view)
        enemy, legal = view.enemy, view.verbs
        scores = network.scores(sense(view, repertoire, enemy))
        for index in sorted(range(len(MOVES)), key=scores.__getitem__, reverse=True):
            order = repertoire.order(MOVES[index], view, legal, enemy)
            if order is not None:
                if view.noting:
                    view.note(MOVES[index], dict(zip(MOVES, scores, strict=True)))
                return order
        return WAIT

    def end(self, bout: Bout) -> None:
        if self._team is not None:
            for view in bout.views:
                if NetworkAssignment in view.scratch:
                    _on_shift(self._team, view)

    def save(self) -> JsonValue:
        saved = None if self._team is None else self._team.saved()
        return None if saved is None else saved.model_dump(mode="json")

    def load(self, parameters: Any) -> None:
        saved, options = read_networks(parameters), self._options
        self._loaded = saved.ranked(options.lifetime)
        self._network = Network(self._loaded[0])
        if options.replace:
            self._team = RealTimePopulation(options.population, options.lifetime, saved)

    def breeder(self, population: int, seed: int) -> Breeder:
        if self._options.replace:
            raise InputError("with `replace`, neat breeds itself as it fights: use `vbattle run`.")
        return NeatBreeder(population, seed, self._loaded)


def _on_shift(team: RealTimePopulation, view: View) -> Network:
    """Credits what a warrior has earned, and returns the network that plays it from now on."""
    shift: NetworkAssignment | None = view.scratch.get(NetworkAssignment)
    if shift is None:
        member = team.next_member()
        shift = view.scratch[NetworkAssignment] = NetworkAssignment(
            member, member.network, view.tick
        )
    elif shift.network is shift.member.network:
        team.credit(shift.member, view.tick - shift.since, view.reward, view.seed)
    shift.network, shift.since = shift.member.network, view.tick
    return shift.network
