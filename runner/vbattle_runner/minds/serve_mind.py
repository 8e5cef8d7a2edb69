"""`vbattle mind`: a Python mind served over a broker, and made as a tournament would make it."""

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
from vbattle_runner.outputs import OutputFiles
from vbattle_runner.tournament.loader import Origin
from vbattle_runner.tournament.overrides import apply_overrides
from vbattle_runner.tournament.setup_builder import MindRole
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.files.army import MindSpec
from vbattle_schemas.messages import protocol
from vbattle_schemas.reading import Document, read_document
from vbattle_world.mind import Mind

log = logging.getLogger(__name__)


class MindServer:
    """The maker of a served mind. Making the server checks the mind and its `--set` options."""

    def __init__(
        self, use: str, settings: Sequence[str] = (), folder: Path = Path(), encoding: str = "json"
    ) -> None:
        document = Document({}, use)
        apply_overrides(document, settings, lambda name: read_document(folder / name))
        self._fields = document.data | {"use": use}
        self._origin = Origin(folder.absolute(), document)
        for key in self._fields.keys() & {"memory", "reaction"}:
            raise InputError(f"--set {key}: the engine handles that, so give it in the tournament.")
        self._spec = _spec(self._fields)
        role = MindRole("", "mind", self._spec, ())
        sample = make_mind(self._origin, role, {})
        if isinstance(sample, Human):
            raise InputError(f"{use} cannot be served over a broker.")
        OutputFiles(self._origin, [role])
        self.hello = hello_for(sample, encoding)

    def host(self, transport: Transport, requests: str, replies: str) -> MindClient:
        """A client that plays the mind on these queues, and writes its `save` file."""
        client = MindClient(transport, requests, replies, self.hello, self.make)
        client.on_learned = self._save
        return client

    def make(self, role: protocol.Role, memory: dict[str, Any]) -> Mind:
        """The tournament's options apply too, but a message never names code or a file."""
        barred = (*CODE_OPTIONS, *MindSpec.model_fields)
        for key in role.options.keys() & barred - self._fields.keys():
            log.warning("the tournament's option %r is ignored: give it here, with --set", key)
        options = {key: value for key, value in role.options.items() if key not in barred}
        spec = _spec(options | self._fields)
        mind = make_mind(self._origin, MindRole(role.faction, role.path, spec, ()), memory)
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
            write_learned(self._origin, self._spec, parameters)


def _spec(fields: dict[str, Any]) -> MindSpec:
    try:
        return MindSpec.model_validate(fields)
    except ValidationError as failure:
        raise InputError(f"--set {first_problem(failure)}") from None
