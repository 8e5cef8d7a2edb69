"""A genome as it is stored, and the network that it makes. Neither needs neat-python."""

import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from vbattle_minds.neat.inputs import INPUTS
from vbattle_minds.neat.outputs import OUTPUTS
from vbattle_schemas.fields import Model
from vbattle_schemas.reading import suggest
from vbattle_schemas.reading.messages import shown

MAX_WEIGHT = 30
MAX_GENES = 10_000

Weight = Annotated[float, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]

_HIDDEN = re.compile("h(0|[1-9][0-9]{0,8})")


class ConnectionGene(NamedTuple):
    """A link from an input or hidden node to a hidden node or output."""

    source: str
    target: str
    weight: Weight
    enabled: bool = True


class Genome(Model):
    """The nodes and links of a feed-forward network."""

    biases: Annotated[dict[str, Weight], Field(max_length=MAX_GENES)] = {}
    """By node: an output, or a hidden node such as `h12`. An output that is left out has 0."""
    links: Annotated[list[ConnectionGene], Field(max_length=MAX_GENES)]

    @model_validator(mode="after")
    def _is_a_network(self) -> Self:
        hidden = [node for node in self.biases if node not in OUTPUTS]
        for node in hidden:
            if not _HIDDEN.fullmatch(node):
                hint = suggest(node, OUTPUTS)
                raise ValueError(f"{shown(node)} is no move, nor a hidden node like h12.{hint}")
        sources, targets = {*INPUTS, *hidden}, {*OUTPUTS, *hidden}
        for source, target, _, _ in self.links:
            if source not in sources:
                raise ValueError(f"no link can start at {shown(source)}.{suggest(source, INPUTS)}")
            if target not in targets:
                raise ValueError(f"no link can end at {shown(target)}.{suggest(target, OUTPUTS)}")
        if len({link[:2] for link in self.links}) < len(self.links):
            raise ValueError("two links join the same nodes.")
        try:
            self.hidden_in_order()
        except CycleError as error:
            raise ValueError(f"the links form a loop through {error.args[1][0]}.") from None
        return self

    def hidden_in_order(self) -> list[str]:
        """The hidden nodes, each after all that feed it. Raises CycleError for a loop."""
        feeds: dict[str, list[str]] = {node: [] for node in self.biases if node not in OUTPUTS}
        for link in self.links:
            if link.source in feeds and link.target in feeds:
                feeds[link.target].append(link.source)
        return list(TopologicalSorter(feeds).static_order())

    def as_sums(self) -> str:
        """The network as text: a line for each node, with its weightiest terms first."""
        lines = []
        links = sorted(self.links, key=lambda link: -abs(link.weight))
        for node in [*self.hidden_in_order(), *OUTPUTS]:
            feeds = [link for link in links if link.enabled and link.target == node]
            terms = "".join(f" {link.weight:+.2f} {link.source}" for link in feeds)
            lines.append(f"{node} = {self.biases.get(node, 0):.2f}{terms}\n")
        return "".join(lines)


class Network:
    """A genome, ready to evaluate. It only sums and clamps, so all machines get equal scores."""

    def __init__(self, genome: Genome) -> None:
        hidden = genome.hidden_in_order()
        indices = {node: index for index, node in enumerate([*INPUTS, *hidden])}
        feeds = defaultdict(list)
        for link in genome.links:
            if link.enabled:
                feeds[link.target].append((indices[link.source], link.weight))
        self._hidden = [(genome.biases[node], feeds[node]) for node in hidden]
        self._outputs = [(genome.biases.get(output, 0.0), feeds[output]) for output in OUTPUTS]

    def scores(self, inputs: list[float]) -> list[float]:
        """A score for each of OUTPUTS, from a value for each of INPUTS."""
        values = inputs.copy()
        for total, feeds in self._hidden:
            for index, weight in feeds:
                total += values[index] * weight
            values.append(max(-1.0, min(total, 1.0)))
        scores = []
        for total, feeds in self._outputs:
            for index, weight in feeds:
                total += values[index] * weight
            scores.append(total)
        return scores
