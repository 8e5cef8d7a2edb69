"""A contest's game, as its site describes it and as entrants practise it."""

import json
from typing import NamedTuple

from vbattle_contest.scenario import ContestScenario
from vbattle_gui.contest.contest_info import ContestRules
from vbattle_runner.tournament.setup_builder import build_setup
from vbattle_schemas.files.army import MindSpec


class PublishedGame(NamedTuple):
    """The rules, and a tournament in JSON. Neither has the map's scripted changes."""

    rules: ContestRules
    practice: str

    @classmethod
    def of(cls, scenario: ContestScenario) -> "PublishedGame":
        loaded = scenario.seat_entrants(["first", "second"])
        tournament = loaded.tournament
        rules = ContestRules(
            description=tournament.description,
            battles=tournament.battles,
            lanes=min(tournament.lanes, tournament.battles),
            setup=build_setup(loaded, (0, 1)).setup.model_copy(update={"changes": []}),
            map_changes=bool(tournament.changes),
            time=scenario.timing,
            clock=tournament.clock,
        )
        minds = {"mine": MindSpec(use="mind.py"), "rival": MindSpec(use="random")}
        practice = scenario.seat(minds, name="practice", changes=[], replays=None).tournament
        document = practice.model_dump(mode="json", exclude_defaults=True)
        return cls(rules, json.dumps(document, indent=1))
