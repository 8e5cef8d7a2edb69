"""Lists all that users' programs may rely on, one fact to a line.

Facts are cut so that a compatible change only adds lines, and any other takes one away.
"""

import ast
import dataclasses
import importlib
import inspect
import json
import sys
import typing
from pathlib import Path
from unittest import mock

from pydantic import TypeAdapter
from starlette.routing import WebSocketRoute

import vbattle
from tests.formats.members import documented
from tests.support.commands import subcommands
from vbattle.cli import program
from vbattle_analysis import sections
from vbattle_engine.maps import specs
from vbattle_engine.maps.generators import registry
from vbattle_gui import api_models, relay, results
from vbattle_gui.app import make_app
from vbattle_gui.contest import leaderboard
from vbattle_gui.contest.routes import contest_routes
from vbattle_minds import BUILT_IN
from vbattle_minds.rule_based.rulebook import Book
from vbattle_recorder import event_log_files
from vbattle_rl.batch import EnvOptions
from vbattle_runner.minds import factory as minds
from vbattle_runner.tournament.loader import bundled
from vbattle_schemas.events import KINDS
from vbattle_schemas.files.evolution import Champion
from vbattle_schemas.json_schemas import SCHEMAS
from vbattle_schemas.records.results import BattleFilter, Replay, ReplayDocument

SNAPSHOT = Path(__file__).parent / "snapshot"
WRITTEN_BY_USERS = ("warrior", "tournament", "from-mind", "live-request")
SERVED = (
    *(api_models.RunSummary, api_models.RunPage, api_models.BattlePage, api_models.LiveRuns),
    *(leaderboard.ContestPage, leaderboard.Board, leaderboard.Log, ReplayDocument),
)


def surface():
    """The facts, by the file of the snapshot that holds them."""
    topics = {
        "python.txt": _python(),
        "commands.txt": _commands("vbattle", program),
        "routes.txt": _routes(),
        "names.txt": _names(),
        "files.txt": [*_schemas("warrior", "tournament"), *_other_files()],
        "protocol.txt": _schemas("from-engine", "from-mind"),
        "live.txt": _schemas("live-report", "live-request"),
    }
    return {file: list(dict.fromkeys(facts)) for file, facts in topics.items()}


def differences(topics):
    """The facts that have been broken, and those that are new."""
    kept = {file.name: file.read_text("utf-8").splitlines() for file in SNAPSHOT.glob("*.txt")}
    then, now = (
        {f"{file}: {fact}" for file, facts in each.items() for fact in facts}
        for each in (kept, topics)
    )
    return sorted(then - now), sorted(now - then)


def call_facts(name, function):
    """One for what a call needs, and one for each argument that it may have."""
    parameters = [
        each for each in inspect.signature(function).parameters.values() if each.name != "self"
    ]
    needed = [
        each.name if each.kind is not each.KEYWORD_ONLY else f"{each.name}="
        for each in parameters
        if each.default is each.empty and each.kind is not each.VAR_KEYWORD
    ]
    yield f"{name}({', '.join(needed)})"
    for place, each in enumerate(parameters, 1):
        if each.default is not each.empty:
            default = str(each.default) if isinstance(each.default, Path) else each.default
            where = "" if each.kind is each.KEYWORD_ONLY else f" as argument {place}"
            yield f"{name} takes {each.name}={default!r}{where}"
        elif typing.get_args(each.annotation) == (EnvOptions,):
            yield from (f"{name} takes {key}=" for key in EnvOptions.__annotations__)


def _python():
    for name in vbattle.__all__:
        thing = getattr(vbattle, name)
        if not inspect.isclass(thing):
            yield from call_facts(f"vbattle.{name}", thing)
            continue
        yield f"vbattle.{name}"
        for other in vbattle.__all__:
            if other != name and getattr(vbattle, other) in thing.__mro__:
                yield f"vbattle.{name} extends {other}"
        if dataclasses.is_dataclass(thing):
            yield from (f"{name}.{field.name}" for field in dataclasses.fields(thing))
        yield from (f"{name}.{field}" for field in getattr(thing, "_fields", ()))
    for made in (vbattle.Order, vbattle.ForwardModel, vbattle.Section, vbattle.Survey):
        yield from call_facts(f"vbattle.{made.__name__}", _constructor(made))
    for title, (thing, names) in documented().items():
        for name in names:
            if not hasattr(thing, name):
                continue
            if inspect.isroutine(member := getattr(thing, name)):
                yield from call_facts(f"{title}.{name}", member)
            else:
                yield f"{title}.{name}"


def _constructor(kind):
    """A compiled class does not show its signature, so that is read from its source."""
    file = Path(sys.modules[kind.__module__].__file__)
    if file.suffix == ".py":
        return kind
    source = ast.parse(file.with_name(file.name.split(".")[0] + ".py").read_text(encoding="utf-8"))
    [members] = [each.body for each in source.body if getattr(each, "name", "") == kind.__name__]
    [arguments] = [each.args for each in members if getattr(each, "name", "") == "__init__"]
    del arguments.args[0]
    for each in arguments.args + arguments.kwonlyargs:
        each.annotation = None
    return eval(f"lambda {ast.unparse(arguments)}: None")


def _commands(name, command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.params if each not in arguments]
    needed = [each.name.upper() for each in arguments if each.required]
    yield " ".join([name, *needed, *(each.opts[0] for each in options if each.required)])
    for place, each in enumerate(arguments, 1):
        if not each.required or each.nargs != 1:
            many = " and those after it" if each.nargs != 1 else ""
            yield f"{name} takes {each.name.upper()} as argument {place}{many}"
    for each in options:
        value = "" if each.is_flag else " VALUE..." if each.multiple else " VALUE"
        usual = each.to_info_dict()["default"]
        default = "" if each.is_flag or usual is None else f" (default {usual})"
        for flag in (*each.opts, *each.secondary_opts):
            yield f"{name} {flag}{value}{default}"
        if each.envvar:
            yield f"{name} {each.opts[0]} reads ${each.envvar}"
    for word, below in subcommands(command).items():
        yield from _commands(f"{name} {word}", below)


def _routes():
    anything = mock.MagicMock()
    with mock.patch.object(relay, "RunDirectory"):
        viewers = {
            "viewer": results.result_routes(anything, anything),
            "live viewer": relay.live_routes(anything, anything, anything),
            "contest viewer": contest_routes(anything),
        }
    with mock.patch("vbattle_gui.page.require_page"), mock.patch("vbattle_gui.app.StaticFiles"):
        viewers["replay viewer"] = make_app(mock.Mock(spec=Replay), anything).routes
    for viewer, routes in viewers.items():
        for route in routes:
            method = (
                "WEBSOCKET"
                if isinstance(route, WebSocketRoute)
                else min(getattr(route, "methods", ["GET"]))
            )
            yield f"{viewer}: {method} {route.path}"
    paging = [name for name in results._Paging.model_fields if name != "where"]
    for key in (*(field.name for field in dataclasses.fields(BattleFilter)), *paging):
        yield f"viewer: GET /api/runs/{{run}}/battles?{key}"
    for model in SERVED:
        yield from schema_facts("served", model.model_json_schema(mode="serialization"))


def _names():
    groups = (minds.ENTRY_POINTS, event_log_files.ENTRY_POINTS, sections.ENTRY_POINTS)
    yield from (f"entry points {group}" for group in (*groups, registry.ENTRY_POINT_GROUP))
    for kind in ("tournaments", "warriors", "maps"):
        yield from (f"bundled {kind[:-1]} {name}" for name in bundled(kind))
    yield from (f"map generator {name}" for name in registry.generator_names())
    yield from (f"terrain {name}" for name in vbattle.load_map({"grid": "1 . 2"}).terrains)
    for kind, values in KINDS.values():
        yield f"event {kind}"
        yield from (f"event {kind} has {name} as value {at}" for at, name in enumerate(values, 1))
    for name, place in BUILT_IN.items():
        module, _, attribute = place.partition(":")
        options = getattr(importlib.import_module(module), attribute).Options.model_fields
        yield f"mind {name}"
        yield from (f"mind {name} takes {option}" for option in options)


def _schemas(*names):
    for name in names:
        kind = "written" if name in WRITTEN_BY_USERS else "sent"
        yield from schema_facts(kind, TypeAdapter(SCHEMAS[name][0]).json_schema())


def _other_files():
    for model in (specs.TextSpec, specs.FileSpec, specs.GeneratorSpec, Book, Champion):
        yield from schema_facts("written", model.model_json_schema())


def schema_facts(kind, schema):
    """In what users write, defaults matter, and a new key must not be required."""
    for model in (schema, *schema.get("$defs", {}).values()):
        name = f"{kind} {model.get('title')}"
        if kind == "written" and "properties" in model:
            yield f"{name} needs {', '.join(sorted(model.get('required', ['nothing'])))}"
        for key, field in model.get("properties", {}).items():
            default = field.get("default") if kind == "written" else None
            is_plain = default is not None and not isinstance(default, dict)
            for form in _forms(field):
                yield f"{name}.{key}: {form}"
            if is_plain:
                yield f"{name}.{key} defaults to {json.dumps(default)}"


def _forms(field):
    if "$ref" in field:
        return [field["$ref"].rpartition("/")[2].rpartition("__")[2]]
    if choices := field.get("anyOf") or field.get("oneOf"):
        return [form for choice in choices for form in _forms(choice)]
    if "enum" in field or "const" in field:
        return [json.dumps(value) for value in field.get("enum") or [field["const"]]]
    if field.get("items"):
        return [f"list of {form}" for form in _forms(field["items"])]
    return [field.get("type", "any")]
