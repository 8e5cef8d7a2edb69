"""`vbattle mind`: a Python mind served over a broker, and made as a tournament would make it."""

import logging
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from vbattle_broker.protocol.engine_side.reply_extras import first_problem
from vbattle_broker.protocol.mind_side.mind_client import MindClient, hello_for
from vbattle_broker.transport import Transport, connect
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
from vbattle_schemas.reading import Document, printable, read_document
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

    def serve(self, broker: str, requests: str, replies: str, once: bool) -> None:
        """Play on these queues of a broker for ever, or with `once` for one tournament."""
        stop = threading.Event()

        def on_goodbye(goodbye: dict[str, list[dict[str, object]]]) -> None:
            scores = ", ".join(f"{each['faction']} {each['wins']}" for each in goodbye["standings"])
            log.info("the tournament is over. Wins: %s", printable(scores))
            if once:
                stop.set()

        with connect(broker, wait=False) as transport:
            client = self.client(transport, requests, replies)
            client.on_goodbye = on_goodbye
            log.info("%s is waiting for an engine on %s", printable(self._fields["use"]), requests)
            client.serve(stop)

    def client(self, transport: Transport, requests: str, replies: str) -> MindClient:
        """A client that plays the mind on these queues, and writes its `save` file."""
        client = MindClient(transport, requests, replies, self.hello, self.make)
        client.on_learned = self._save
        return client

    def make(self, role: protocol.Role, memory: dict[str, Any]) -> Mind:
        """A fresh mind, with the tournament's options except where `--set` gives its own.

        Raises VBattleError if it could not be the mind that the tournament describes. A message is
        never trusted to name code or a file.
        """
        for key, value in role.options.items():
            names_code = key in CODE_OPTIONS and isinstance(value, str)
            if (names_code or key in MindSpec.model_fields) and key not in self._fields:
                raise VBattleError(
                    f"the tournament's option '{key}' names code or a file, which a served mind "
                    f"never takes from a message: give it where the mind is served, with --set "
                    f"{key}=..."
                )
        spec = _spec(role.options | self._fields)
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
