"""The members of public objects that the manual describes. Any other may change."""

import re
from unittest import mock

import vbattle
from tests.support.paths import ROOT
from vbattle_analysis.sections import Subject
from vbattle_engine.maps.generators.board import MapBoard
from vbattle_world.views.orders import Task

DOCS = ROOT / "docs"


def in_tables(heading):
    """The names in the first column of each of the manual's tables that has this heading."""
    text = "\n".join(page.read_text(encoding="utf-8") for page in sorted(DOCS.rglob("*.md")))
    tables = re.findall(rf"^\| {re.escape(heading)} \|.*\n((?:\|.*\n)+)", text, re.MULTILINE)
    cells = "".join(re.findall(r"^\|(.*?) \|", "".join(tables), re.MULTILINE))
    assert tables, f"the manual has no table headed {heading}"
    return re.findall(r"`([a-z_]+)[`(]", cells)


def documented():
    """By title, an object and its members' names."""
    warrior, commander = _views()
    hexmap = vbattle.load_map("bridge")
    survey = vbattle.Survey(warrior)
    calls = "begin decide command feedback end save load stateless hears_all memory"
    shared = [name for name in in_tables("View") if hasattr(commander, name)]
    for_environments = "layout reset step state state_features render close"
    listed = {
        "vbattle": (vbattle, "__version__"),
        "Mind": (vbattle.Mind, calls),
        "PolicyMind": (vbattle.PolicyMind, "act observe scenario layout"),
        "Order": (vbattle.Order, "verb target cells ticks to"),
        "Results": (vbattle.Results, "standing"),
        "view.dice": (warrior.dice, "random below choice"),
        "view.task": (Task, "verb target cells tick"),
        "route": (survey.route(warrior.me, warrior.me), "cells ticks danger"),
        "region": (survey.regions[0], "id cells middle"),
        "passage": (survey.passages[0], "kind cells regions middle ends"),
        "side": (
            commander.sides[0],
            "faction objective roster zone home hostile members losses cell",
        ),
        "map": (hexmap, "name cells places starts terrain neighbours distance"),
        "report": (Subject(*[mock.MagicMock()] * 2), "summary tournament frame"),
        "vector_env": (vbattle.vector_env("duel", 1), f"{for_environments} agents sample_actions"),
        "decision_env": (
            vbattle.decision_env("duel", 1),
            f"{for_environments} agents sample_actions",
        ),
        "gym_env": (gym := vbattle.gym_env("duel"), f"{for_environments} agents action_masks"),
        "parallel_env": (
            vbattle.parallel_env("duel"),
            f"{for_environments} active_agents sample_actions",
        ),
        "env": (vbattle.env("duel"), f"{for_environments} observe"),
        "smac_env": (
            vbattle.smac_env("duel"),
            "reset step seed render close save_replay get_obs get_obs_agent get_obs_size get_state "
            "get_state_size get_avail_actions get_avail_agent_actions get_total_actions "
            "get_env_info get_stats n_agents episode_limit",
        ),
        "env.layout": (gym.layout, "features actions allies enemies terrain"),
    }
    return {title: (thing, names.split()) for title, (thing, names) in listed.items()} | {
        "View": (warrior, in_tables("View")),
        "UnitView": (commander, [*shared, *in_tables("UnitView")]),
        "Unit": (commander.unit, in_tables("Unit")),
        "Fighter": (warrior.me, in_tables("Fighter")),
        "Bout": (warrior.bout, in_tables("Bout")),
        "ForwardModel": (vbattle.ForwardModel, in_tables("ForwardModel")),
        "ViewEncoder": (vbattle.ViewEncoder, in_tables("ViewEncoder")),
        "Survey": (vbattle.Survey, in_tables("Survey")),
        "Breeder": (vbattle.Breeder, in_tables("A breeder's")),
        "board": (_board(), in_tables("`board.`")),
    }


def _views():
    seen = {}

    class Spy(vbattle.Mind):
        def decide(self, view):
            seen["warrior"] = view
            return "wait"

        def command(self, view):
            seen["commander"] = view

    army = {"warriors": ["knight"], "reinforcements": {"warriors": ["knight"]}}
    scenario = {"map": "bridge", "stop": {"ticks": 1}, "factions": {"red": army, "blue": army}}
    vbattle.run(scenario, minds={"red": Spy}, strict=True)
    return seen["warrior"], seen["commander"]


def _board():
    seen = []
    with mock.patch.object(MapBoard, "paint", lambda board, *_, **__: seen.append(board)):
        vbattle.load_map({"generate": "field"})
    return seen[0]
