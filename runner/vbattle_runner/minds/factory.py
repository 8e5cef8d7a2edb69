"""Makes a mind from its description in a tournament file."""

import inspect
import json
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from vbattle_engine.forward.model import make_simulator
from vbattle_minds import BUILT_IN
from vbattle_runner.minds.mind_handle import MindHandle
from vbattle_runner.minds.user_code import UserCode, split_reference
from vbattle_runner.tournament.loader import Origin
from vbattle_runner.tournament.setup_builder import MindRole, refuse
from vbattle_schemas.atomic_write import writing_output
from vbattle_schemas.errors import InputError
from vbattle_schemas.fault_text import describe_error
from vbattle_schemas.files.army import MindSpec
from vbattle_schemas.files.evolution import CHAMPION_FORMAT, Champion
from vbattle_schemas.reading import Document, printable, read_text, suggest
from vbattle_schemas.reading.document import InvalidDocumentError, Problem
from vbattle_schemas.reading.json_format import cause_of
from vbattle_schemas.reading.size_limits import errors_of
from vbattle_schemas.reading.validation_errors import explain
from vbattle_world.mind import Mind, SearchMind, overrides
from vbattle_world.seeds import derive_seed

ENTRY_POINTS = "vbattle.minds"
CODE_OPTIONS = ("encoding", "reward")
_NAMED = BUILT_IN | {"human": "vbattle_runner.live.human:Human"}
_MOST_LEARNED_BYTES = 1 << 30
_CALLS = ("begin", "decide", "command", "feedback", "end", "save", "load")


def fresh_code(origin: Origin) -> UserCode:
    return UserCode(origin.folder, origin.sources)


def mind_class(use: str, code: UserCode) -> type[Mind]:
    """A built-in or registered mind, `file.py:Class`, or a file that defines just one mind."""
    source, name = split_reference(_NAMED.get(use, use))
    if name:
        found = code.find(f"{source}:{name}")
    elif source.endswith(".py"):
        found = _only_mind(source, code)
    elif source.endswith(".json"):
        raise InputError(f"a champion is loaded into its mind, as in {{use: fencer, load: {use}}}.")
    else:
        registered = entry_points(group=ENTRY_POINTS)
        if use not in registered.names:
            known = [*_NAMED, *sorted(registered.names)]
            hint = suggest(use, known) or f" Use file.py:Class, or one of: {', '.join(known)}."
            raise InputError(f"there is no mind '{use}'.{hint}")
        found = code.find(registered[use].value)
    if not (isinstance(found, type) and issubclass(found, Mind)):
        raise InputError(f"{use} is not a subclass of vbattle.Mind.")
    return found


def make_handle(
    origin: Origin,
    role: MindRole,
    memory: dict[str, Any],
    choice: Mind | type[Mind] | None,
    *,
    seed: int,
    series: int,
    strict: bool,
    code: UserCode | None = None,
) -> MindHandle:
    """`choice` plays instead of the mind that the file describes. `seed` is the run's."""
    mind = choice if isinstance(choice, Mind) else make_mind(origin, role, memory, choice, code)
    if mind is choice:
        mind.memory = memory
    own_seed = derive_seed("mind", seed, series, role.faction, role.path)
    return MindHandle(mind, role.faction, own_seed, series, strict)


def make_mind(
    origin: Origin,
    role: MindRole,
    memory: dict[str, Any],
    kind: type[Mind] | None = None,
    code: UserCode | None = None,
) -> Mind:
    """A fresh mind for a role, with its memory and whatever its `load` file holds.

    Its files are loaded afresh, unless it is to share their `code` with other minds.
    """
    code = code or fresh_code(origin)
    kind = kind or _kind_of(origin, role, code)
    role, parameters = with_load(origin, role, kind)
    return make_mind_from(origin, role, memory, parameters, kind, code)


def make_mind_from(
    origin: Origin,
    role: MindRole,
    memory: dict[str, Any],
    parameters: Any,
    kind: type[Mind] | None = None,
    code: UserCode | None = None,
) -> Mind:
    """The same with these learned parameters, if they are not None, instead of a file's."""
    code = code or fresh_code(origin)
    kind = kind or _kind_of(origin, role, code)
    options = _options(origin, role, kind, code)
    mind = kind.__new__(kind)
    mind.memory = memory  # Before __init__, which may want it.
    if isinstance(mind, SearchMind):
        mind.make_simulator = make_simulator
    with code.running():
        attempt(origin, role, (), lambda: kind.__init__(mind, **options))
        if parameters is not None:
            attempt(origin, role, ("load",), lambda: mind.load(parameters))
    if not kind.__module__.startswith("vbattle_"):
        code.keep_in_its_folder(mind, *_CALLS)
    return mind


def with_load(
    origin: Origin, role: MindRole, kind: type[Mind] | None = None
) -> tuple[MindRole, Any]:
    """The role with its `load` file read: a champion's options among its own, and what to load."""
    if not role.spec.load:
        return role, None
    path = origin.folder / role.spec.load
    if kind is None and role.spec.use:
        kind = _kind_of(origin, role, fresh_code(origin))
    read = kind.read_file if kind and overrides(kind, "read_file") else read_json
    try:
        options, parameters = {}, read(path)
        if parameters is None:
            raise InputError(f"{path} holds only null")
        if isinstance(parameters, dict) and parameters.get("format") == CHAMPION_FORMAT:
            champion = Document(parameters, printable(str(path))).validate(Champion)
            options, parameters = champion.options, champion.genome
        for key in options.keys() & {*CODE_OPTIONS, *MindSpec.model_fields}:
            raise InputError(f"{path}: a champion cannot set '{key}': give it in the tournament")
    except InputError as error:
        refuse(origin, (*role.loc, "load"), str(error))
    spec = role.spec.model_copy(update=options | role.spec.options | {"load": None})
    return replace(role, spec=spec), parameters


def read_json(path: Path, what: str = "learned parameters") -> Any:
    try:
        return json.loads(read_text(path, _MOST_LEARNED_BYTES))
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno}: {cause_of(error)}"
    except (ValueError, RecursionError) as error:
        cause = str(error)
    raise InputError(f"{path} is not a JSON file of {what}: {cause}")


def write_learned(origin: Origin, spec: MindSpec, parameters: Any) -> None:
    """To the spec's `save` file: as JSON, unless its mind has a `file_text` of its own."""
    assert spec.save is not None
    kind = mind_class(spec.use, fresh_code(origin)) if spec.use else Mind
    text = kind.file_text(parameters)
    with writing_output(origin.folder / spec.save) as draft:
        draft.write_text(text, encoding="utf-8")


def memory_owner(role: MindRole) -> str:
    """The name of its memory within one tournament."""
    return role.spec.memory or role.spec.remote or f"{role.faction}/{role.spec.label}"[:190]


def _kind_of(origin: Origin, role: MindRole, code: UserCode) -> type[Mind]:
    try:
        return mind_class(role.spec.use or "", code)
    except InputError as error:
        refuse(origin, role.loc, str(error))


def _only_mind(source: str, code: UserCode) -> type[Mind]:
    module = code.module(source)
    kinds = [
        kind
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Mind) and kind.__module__ == module.__name__
    ]
    if len(kinds) != 1:
        raise InputError(f"{source} defines {len(kinds)} minds: name one, as in {source}:Class.")
    return kinds[0]


def _options(origin: Origin, role: MindRole, kind: type[Mind], code: UserCode) -> dict[str, Any]:
    """The role's options, checked against the mind's `Options` model or else its `__init__`."""
    options: dict[str, Any] = deepcopy(role.spec.options)
    model = kind.Options
    if model is None:
        _check_keywords(origin, role, kind)
        return options
    for key in CODE_OPTIONS:
        if isinstance(options.get(key), str) and key in model.model_fields:
            try:
                options[key] = code.find(options[key])
            except InputError as error:
                refuse(origin, (*role.loc, key), str(error))
    try:
        return dict(model.model_validate(options))
    except ValidationError as failure:
        places = [((*role.loc, *error["loc"][:2]), text) for error, text in explain(model, failure)]
        problems = dict.fromkeys(Problem(origin.where(loc), loc, text) for loc, text in places)
        raise InvalidDocumentError(*problems) from None


def _check_keywords(origin: Origin, role: MindRole, kind: type[Mind]) -> None:
    has_init = inspect.isfunction(kind.__init__)
    parameters = list(inspect.signature(kind.__init__).parameters.values())[1:] if has_init else []
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return
    names = [parameter.name for parameter in parameters]
    for key in role.spec.options:
        if key not in names:
            hint = suggest(key, names) or f" It has: {', '.join(names) or 'none'}."
            refuse(origin, (*role.loc, key), f"{kind.__name__} has no such option.{hint}")


def attempt(origin: Origin, role: MindRole, key: tuple[str, ...], step: Callable[[], None]) -> None:
    """Whatever a mind raises in this step refuses the tournament, at that key of its role."""
    try:
        step()
    except InputError as error:
        refuse(origin, (*role.loc, *key), str(error))
    except ValidationError as error:
        first = errors_of(error)[0]
        place = printable(".".join(map(str, first["loc"])))
        refuse(origin, (*role.loc, *key), f"does not suit this mind: {place}: {first['msg']}")
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        refuse(origin, (*role.loc, *key), describe_error(error))
