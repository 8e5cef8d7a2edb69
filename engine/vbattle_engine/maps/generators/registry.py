"""The registry of map generators: finding one, running it, and connecting what it leaves apart."""

import heapq
import inspect
from collections.abc import Callable
from importlib.metadata import entry_points
from typing import Any, get_type_hints

from pydantic import TypeAdapter

from vbattle_engine.maps.builder import MapBuilder
from vbattle_engine.maps.errors import MapError, map_errors, unknown_name
from vbattle_engine.maps.generators import builtin, forts
from vbattle_engine.maps.generators.board import STAGGER, MapBoard
from vbattle_engine.maps.reachability import Ground, Regions
from vbattle_engine.maps.specs import GeneratorSpec
from vbattle_engine.maps.terrains import is_free
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import Terrain

ENTRY_POINT_GROUP = "vbattle.maps"

Generator = Callable[..., None]

_BUILT_IN: dict[str, Generator] = {
    "field": builtin.field,
    "fort": forts.fort,
    "river": builtin.river,
    "ruins": builtin.ruins,
}
_GAPS = {"water": "ford", "mountain": "hill", "wall": "rubble", "rock": "rubble", "door": "doorway"}


def generator_names() -> list[str]:
    """The built-in generators, and those that plug-ins add."""
    return sorted({*_BUILT_IN, *entry_points(group=ENTRY_POINT_GROUP).names})


def builder_from_generator(spec: GeneratorSpec, terrains: dict[str, Terrain]) -> MapBuilder:
    """Run the generator that a spec names. Raises MapError for a bad name or option."""
    generator = _find(spec.generate)
    options = _options(generator, spec.model_extra or {})
    if generator is forts.fort:
        unset = forts.SHAPE.keys() - spec.model_fields_set
        spec = spec.model_copy(update={key: forts.SHAPE[key] for key in unset})
    board = MapBoard(spec, terrains)
    generator(board, **options)
    if undefined := set(board.cells.values()) - board.terrains.keys():
        raise MapError(unknown_name("terrain", min(undefined), board.terrains))
    if not is_free(board.terrains["plain"]):
        raise MapError("terrains: plain must stay open and harmless on a generated map")
    _connect(board)
    places = {f"start{number}": zone for number, zone in enumerate(board.starts, 1)}
    return MapBuilder(spec.generate, STAGGER, board.terrains, board.cells, places | board.places)


def _find(name: str) -> Generator:
    if name in _BUILT_IN:
        return _BUILT_IN[name]
    for entry in entry_points(group=ENTRY_POINT_GROUP, name=name):
        try:
            generator: Generator = entry.load()
        except (ImportError, AttributeError) as error:
            raise VBattleError(f"cannot load the map generator {entry.value}: {error}") from error
        return generator
    raise MapError(unknown_name("generator", name, generator_names()))


def _options(generator: Generator, given: dict[str, Any]) -> dict[str, Any]:
    """The options, checked against the generator's parameters and their annotations."""
    _, *parameters = inspect.signature(generator).parameters.values()
    named = {p.name: p for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}
    takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
    hints = get_type_hints(generator, localns={"MapBoard": MapBoard}, include_extras=True)
    options = {}
    for name, value in given.items():
        if name not in named and not takes_any:
            raise MapError(unknown_name("option", name, [*named, *GeneratorSpec.model_fields]))
        with map_errors(f"{name}: "):
            options[name] = TypeAdapter(hints.get(name, Any)).validate_python(value)
    for name, parameter in named.items():
        if parameter.default is parameter.empty and name not in given:
            raise MapError(f"this generator needs the option {name!r}")
    return options


def _connect(board: MapBoard) -> None:
    """Clear the fewest cells that let every open cell be walked to, with all doors shut."""
    blocked = {name for name, terrain in board.terrains.items() if terrain.blocks_movement}

    def clear(cell: Cell) -> None:
        if board.cells[cell] in blocked:
            gap = _GAPS.get(board.cells[cell], "plain")
            board.paint([cell], "plain" if gap in blocked else gap)

    for cell in board.flag if "flag" in board.places else ():
        clear(cell)
    while True:
        rows = [bytearray(board.width) for _ in range(board.height)]
        for (column, row), name in board.cells.items():
            rows[row][column] = name not in blocked
        ground = Ground(STAGGER, (0, 0), map(bytes, rows))
        pockets = sorted(ground.regions(), key=len)[:-1]
        if not pockets:
            return
        done: set[Cell] = set()
        for pocket in pockets:
            if done.isdisjoint(pocket):
                done.update(board.images(min(pocket)))
                for cell in _way_out(board, pocket, ground):
                    clear(cell)


def _way_out(board: MapBoard, pocket: Regions, ground: Ground) -> list[Cell]:
    """The shortest run of blocked cells from the pocket to other ground. It avoids doors."""
    queue: list[tuple[int, Cell, list[Cell]]] = [(0, cell, []) for cell in sorted(pocket)]
    seen = set(pocket)
    while True:
        cost, cell, run = heapq.heappop(queue)
        for other in board.neighbours(cell):
            if other not in seen:
                if other in ground:
                    return run
                seen.add(other)
                step = 3 if board.terrains[board.cells[other]].opens_to else 1
                heapq.heappush(queue, (cost + step, other, [*run, other]))
