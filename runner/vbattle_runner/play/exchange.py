"""Sends wave minds their turns, and hands their answers to the battles that asked."""

from typing import Any

from vbattle_runner.minds.player import Player
from vbattle_world.mind import WaveMind
from vbattle_world.views.outlook import Outlook


class Exchange:
    """Every mind is sent its turn before any is waited for, so they think at once."""

    def __init__(self, players: list[Player]) -> None:
        self._players = [player for player in players if player.wave is not None]
        self._sent: list[tuple[Player, WaveMind, list[tuple[Any, Outlook]]]] = []
        self.has_minds = bool(self._players)
        self.all_elsewhere = all([each.wave.elsewhere for each in players if each.wave is not None])

    def send(self) -> None:
        for player in self._players:
            assert player.wave is not None
            player.wave.send()
            if player.waiting:
                self._sent.append((player, player.wave, player.waiting))
                player.waiting = []

    def collect(self) -> None:
        sent, self._sent = self._sent, []
        for player, wave, requests in sent:
            for (lane, outlook), answer in zip(requests, wave.collect(), strict=True):
                lane.take(player, outlook, answer)
