"""Serves a Python mind over a broker, made just as a tournament would make it."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from vbattle_broker.protocol.engine_side.reply_extras import first_problem
from vbattle_broker.protocol.mind_side.mind_client import MindClient, hello_for
from vbattle_broker.transport import Transport
from vbattle_runner.live.human import Human
from vbattle_runner.minds.errors import reported
from vbattle_runner.minds.factory import CODE_OPTIONS, make_mind, write_learned
from vbattle_runner.tournament.loader import LoadedTournament
from vbattle_runner.tournament.setup_builder import MindRole
from vbattle_schemas.atomic_write import check_output
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.files.army import MindSpec
from vbattle_schemas.files.tournament import Tournament
from vbattle_schemas.messages import protocol
from vbattle_schemas.reading import Document
from vbattle_schemas.reading.messages import shortened
from vbattle_schemas.reading.properties_format import parse_value, split_key
from vbattle_schemas.reading.text_file import ParseError
from vbattle_world.mind import Mind

log = logging.getLogger(__name__)


class MindServer:
    """A mind and its options, checked as soon as it is made."""

    def __init__(
        self, use: str, settings: Sequence[str] = (), folder: Path = Path(), encoding: str = "json"
    ) -> None:
        self._fields = _parse(settings) | {"use": use}
        unread = Tournament.model_construct()  # type: ignore[call-arg]
        self._loaded = LoadedTournament(unread, folder.absolute(), Document({}, use))
        for key in self._fields.keys() & {"memory", "reaction"}:
            raise InputError(f"--set {key}: the engine sees to that, so give it in the tournament.")
        self._spec = _spec(self._fields)
        sample = make_mind(self._loaded, MindRole("", "mind", self._spec, ()), {})
        if isinstance(sample, Human):
            raise InputError(f"{use} cannot be served over a broker.")
        if self._spec.save and not (folder / self._spec.save).parent.is_dir():
            raise InputError("--set save: there is no such folder to write in.")
        if self._spec.save:
            check_output(folder / self._spec.save)
        self.hello = hello_for(sample, encoding)

    def host(self, transport: Transport, requests: str, replies: str) -> MindClient:
        host = MindClient(transport, requests, replies, self.hello, self.make)
        host.on_learned = self._save
        return host

    def make(self, role: protocol.Role, memory: dict[str, Any]) -> Mind:
        """The tournament's options apply too, but a message never names code or a file."""
        barred = (*CODE_OPTIONS, *MindSpec.model_fields)
        for key in role.options.keys() & barred - self._fields.keys():
            log.warning("the tournament's option %r is ignored: give it here, with --set", key)
        options = {key: value for key, value in role.options.items() if key not in barred}
        spec = _spec(options | self._fields)
        mind = make_mind(self._loaded, MindRole(role.faction, role.path, spec, ()), memory)
        if self.hello["stateless"] and not mind.stateless:
            raise VBattleError(
                "the tournament's options make this mind learn, but it was served as stateless: "
                "give them where it is served too, with --set"
            )
        if role.parameters is not None and not spec.load:
            with reported("the tournament's load file does not suit"):
                mind.load(role.parameters)
        return mind

    def _save(self, learned: list[Any]) -> None:
        parameters = next((each for each in learned if each is not None), None)
        if self._spec.save and parameters is not None:
            write_learned(self._loaded, self._spec, parameters)


def _spec(fields: dict[str, Any]) -> MindSpec:
    try:
        return MindSpec.model_validate(fields)
    except ValidationError as failure:
        raise InputError(f"--set {first_problem(failure)}") from None


def _parse(settings: Sequence[str]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for setting in settings:
        key, equals, text = setting.partition("=")
        try:
            if not equals:
                raise ValueError("write KEY=VALUE, as in alpha=0.1")
            *path, last = split_key(key.strip())
            inner = fields
            for step in path:
                inner = inner.setdefault(step, {})
                if not isinstance(inner, dict):
                    raise ValueError(f"{step} has no keys")
            inner[last] = parse_value(text)
        except (ParseError, ValueError) as error:
            raise InputError(f"--set {shortened(setting)}: {error}") from None
    return fields
