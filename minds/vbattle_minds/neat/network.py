"""A genome as it is stored, and the network that it makes. Neither needs neat-python."""

import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from vbattle_minds.neat.inputs import SENSES
from vbattle_minds.neat.outputs import MOVES
from vbattle_schemas.fields import Model
from vbattle_schemas.reading import suggest
from vbattle_schemas.reading.messages import shown

MOST_WEIGHT = 30
MOST_GENES = 10_000

Weight = Annotated[float, Field(ge=-MOST_WEIGHT, le=MOST_WEIGHT)]

_HIDDEN = re.compile("h(0|[1-9][0-9]{0,8})")


class ConnectionGene(NamedTuple):
    source: str
    target: str
    weight: Weight
    enabled: bool = True


class Genome(Model):
    biases: Annotated[dict[str, Weight], Field(max_length=MOST_GENES)] = {}
    """By node: a move, or a hidden node such as `h12`. A move that is left out has 0."""
    links: Annotated[list[ConnectionGene], Field(max_length=MOST_GENES)]

    @model_validator(mode="after")
    def _is_a_network(self) -> Self:
        hidden = [node for node in self.biases if node not in MOVES]
        for node in hidden:
            if not _HIDDEN.fullmatch(node):
                hint = suggest(node, MOVES)
                raise ValueError(f"{shown(node)} is no move, nor a hidden node like h12.{hint}")
        sources, targets = {*SENSES, *hidden}, {*MOVES, *hidden}
        for source, target, _, _ in self.links:
            if source not in sources:
                raise ValueError(f"no link can start at {shown(source)}.{suggest(source, SENSES)}")
            if target not in targets:
                raise ValueError(f"no link can end at {shown(target)}.{suggest(target, MOVES)}")
        if len({link[:2] for link in self.links}) < len(self.links):
            raise ValueError("two links join the same nodes.")
        try:
            self.hidden_in_order()
        except CycleError as error:
            raise ValueError(f"the links form a loop through {error.args[1][0]}.") from None
        return self

    def hidden_in_order(self) -> list[str]:
        """Each comes after all that feed it."""
        feeds: dict[str, list[str]] = {node: [] for node in self.biases if node not in MOVES}
        for link in self.links:
            if link.source in feeds and link.target in feeds:
                feeds[link.target].append(link.source)
        return list(TopologicalSorter(feeds).static_order())

    def as_sums(self) -> str:
        """A line for each node, with its weightiest terms first."""
        lines = []
        links = sorted(self.links, key=lambda link: -abs(link.weight))
        for node in [*self.hidden_in_order(), *MOVES]:
            feeds = [link for link in links if link.enabled and link.target == node]
            terms = "".join(f" {link.weight:+.2f} {link.source}" for link in feeds)
            lines.append(f"{node} = {self.biases.get(node, 0):.2f}{terms}\n")
        return "".join(lines)


class Network:
    """Sums and clamps alone, so that every machine gets the same scores."""

    def __init__(self, genome: Genome) -> None:
        hidden = genome.hidden_in_order()
        places = {node: place for place, node in enumerate([*SENSES, *hidden])}
        feeds = defaultdict(list)
        for link in genome.links:
            if link.enabled:
                feeds[link.target].append((places[link.source], link.weight))
        self._hidden = [(genome.biases[node], feeds[node]) for node in hidden]
        self._moves = [(genome.biases.get(move, 0.0), feeds[move]) for move in MOVES]

    def scores(self, senses: list[float]) -> list[float]:
        """One for each of MOVES."""
        values = senses.copy()
        for total, feeds in self._hidden:
            for place, weight in feeds:
                total += values[place] * weight
            values.append(max(-1.0, min(total, 1.0)))
        scores = []
        for total, feeds in self._moves:
            for place, weight in feeds:
                total += values[place] * weight
            scores.append(total)
        return scores
