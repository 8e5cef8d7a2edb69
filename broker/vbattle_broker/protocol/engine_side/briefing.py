"""Gathers what one remote mind is to be told in its next turn."""

from typing import Any

from vbattle_broker.protocol.codec import Data
from vbattle_broker.protocol.engine_side.sketch import Sketch, describe_request
from vbattle_schemas import codes
from vbattle_schemas.battle import Setup
from vbattle_schemas.files.hexmap import HexMap
from vbattle_world.views.outlook import Bout, Outlook

Asked = tuple[Outlook, list[Any]]
"""A request, and the list that its answer is to be added to."""

_PRIVATE = {"seats": ("at", "mind", "reaction", "reward"), "units": ("mind", "reaction")}


def known_setup(setup: Setup, side: int) -> Data:
    """A setup as one side may know it, without its map or the changes in store for it."""
    known = setup.model_dump(mode="json", exclude={"map", "changes"})
    for kind, keys in _PRIVATE.items():
        for actor in known[kind]:
            if actor["side"] != side:
                for key in keys:
                    del actor[key]
    for unit in known["units"]:
        if unit["side"] != side and unit["parent"] is not None:
            del unit["zone"]
    for index, other in enumerate(known["sides"]):
        if index != side:
            del other["shop"]
    return known


def known_map(hexmap: HexMap) -> Data:
    return hexmap.model_dump(mode="json", exclude={"notices"}) | {"legend": list(hexmap.terrains)}


def _id_of(bout: Bout) -> int:
    number = bout.number
    return number * len(bout.knowledge.stage.causes) + bout.cause.side


class _Thread:
    """One side's part in one battle, from its start to its end."""

    def __init__(self, id: int, bout: Bout, setup: int) -> None:
        self.id = id
        self.sketch = Sketch(bout.knowledge)
        self.start: Data = {
            "battle": bout.number,
            "setup": setup,
            "faction": bout.faction,
            "side": bout.cause.side,
            "team": bout.cause.team,
            "seeds": {},
            "noting": bout.notes is not None,
        }
        self.playing = 0  # How many of this mind's roles have yet to hear of its end.
        self.epoch = -1
        self.news: Data | None = None  # Its latest entry, until that is taken for a turn.
        self.asked: list[Asked] = []


Entry = tuple[_Thread, Data, list[Asked]]


class Briefing:
    """A Battle is reused as soon as it ends, so everything is copied when it is told."""

    def __init__(self) -> None:
        self.with_legal = True
        self.has_requests = False
        self._entries: list[Entry] = []
        self._threads: dict[int, _Thread] = {}
        self._setup_ids: dict[tuple[Any, ...], int] = {}
        self._setups: list[Data] = []
        self._epoch = 0

    def __len__(self) -> int:
        return len(self._entries)

    def clear(self) -> None:
        self.take()
        self._threads.clear()

    def begin(self, bout: Bout) -> None:
        id = _id_of(bout)
        if id not in self._threads:
            self._threads[id] = _Thread(id, bout, self._setup_id(bout))
        thread = self._threads[id]
        thread.playing += 1
        thread.start["seeds"][bout.path] = bout.seed
        self._news(thread, bout)["start"] = thread.start

    def tell(self, outlook: Outlook, event: Data) -> None:
        bout = outlook.bout
        news = self._news(self._threads[_id_of(bout)], bout)
        news.setdefault("events", []).append(event | {"hearer": outlook.id})

    def ask(self, outlook: Outlook, answers: list[Any]) -> None:
        bout = outlook.bout
        thread = self._threads[_id_of(bout)]
        news = self._news(thread, bout)
        news["requests"].append(describe_request(outlook, self.with_legal))
        if bout.held_since != codes.NOBODY:
            news["held_since"] = bout.held_since
        thread.asked.append((outlook, answers))
        self.has_requests = True

    def end(self, bout: Bout) -> None:
        thread = self._threads[_id_of(bout)]
        news = self._news(thread, bout)
        end = news.setdefault("end", {"result": bout.result, "reason": bout.reason, "rewards": []})
        end["rewards"] += [{"actor": view.id, "reward": view.reward} for view in bout.views]
        if bout.held_since != codes.NOBODY:
            news["held_since"] = bout.held_since
        thread.playing -= 1
        if not thread.playing:
            del self._threads[_id_of(bout)]

    def take(self) -> tuple[list[Entry], list[Asked]]:
        """What has been gathered, and its requests in the order that they are sent."""
        entries, self._entries = self._entries, []
        self.has_requests = False
        requests: list[Asked] = []
        for thread, _, asked in entries:
            thread.news = None
            requests += asked
        return entries, requests

    def skip(self) -> list[Asked]:
        """Drop the news of an absent mind, but for the ends of bouts that it knows of."""
        entries, requests = self.take()
        for entry in entries:
            thread, news, _ = entry
            if "end" in news and thread.epoch >= 0:
                self._entries.append(entry)
        self.doubt()
        return requests

    def doubt(self) -> None:
        """The mind may have missed something, so each bout will be told again from its start."""
        self._epoch += 1

    def bouts(self, entries: list[Entry]) -> tuple[list[Data], dict[int, Data]]:
        """A turn's `bouts`, and the setups of those that start in it."""
        setups = {}
        for thread, news, _ in entries:
            if thread.epoch == self._epoch:
                continue
            thread.epoch = self._epoch
            setups[thread.start["setup"]] = self._setups[thread.start["setup"]]
            if "start" not in news:
                news["start"] = thread.start
                news["fighters"] = list(thread.sketch.fighters.values())
                if thread.sketch.terrain:
                    news["terrain"] = list(thread.sketch.terrain.values())
        return [news for _, news, _ in entries], setups

    def _news(self, thread: _Thread, bout: Bout) -> Data:
        tick = bout.knowledge.tick
        news = thread.news
        if news is None or news["tick"] != tick:
            fighters = thread.sketch.changed_fighters()
            news = {"id": thread.id, "tick": tick, "fighters": fighters, "requests": []}
            if terrain := thread.sketch.changed_terrain():
                news["terrain"] = terrain
            thread.news, thread.asked = news, []
            self._entries.append((thread, news, thread.asked))
        return news

    def _setup_id(self, bout: Bout) -> int:
        stage = bout.knowledge.stage
        key = (bout.cause.side, *[cause.faction for cause in stage.causes])
        if key not in self._setup_ids:
            id = self._setup_ids[key] = len(self._setups)
            self._setups.append({"id": id} | known_setup(stage.setup, bout.cause.side))
        return self._setup_ids[key]
