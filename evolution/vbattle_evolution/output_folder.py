"""The folder that an evolution writes to."""

import json
import logging
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from vbattle_runner.minds.factory import read_json
from vbattle_schemas.atomic_write import replacing
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.files.evolution import Champion, EvolutionCheckpoint
from vbattle_schemas.reading import Document, printable

logger = logging.getLogger(__name__)


class OutputFolder:
    """Each file is replaced whole, so a kill at any moment costs at most one generation."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.checkpoint = self.path / "checkpoint.json"
        self.champion = self.path / "champion.json"
        self._name = printable(str(path))

    def open(self, fresh: EvolutionCheckpoint, resume: bool, has_seed: bool) -> EvolutionCheckpoint:
        """What to go on from. With `resume` that is the checkpoint, if there is one yet."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(f"--output {self._name} cannot be made a folder: {cause}") from None
        if resume and self.checkpoint.exists():
            return self._resumed(fresh, has_seed)
        if self.checkpoint.exists():
            raise InputError(
                f"{self._name} already holds an evolution: add --resume, or give another --output"
            )
        if self.champion.exists():
            raise InputError(f"{self._name} already holds a champion: give another --output")
        if resume:
            logger.warning("%s has no checkpoint, so this starts from the beginning", self._name)
        return fresh

    def keep(self, pedigree: EvolutionCheckpoint) -> None:
        history = [generation.model_dump() for generation in pedigree.history]
        _write(self.checkpoint, json.dumps(dict(pedigree) | {"history": history}))

    def crown(self, champion: Champion, description: str | None) -> None:
        _write(self.champion, json.dumps(dict(champion), indent=2))
        if description is not None:
            _write(self.path / "champion.txt", description.removesuffix("\n"))

    def plot(
        self, title: str, fitness: str, pedigree: EvolutionCheckpoint, judged: list[Any]
    ) -> None:
        if find_spec("matplotlib") is None:
            logger.warning("there is no plot, as that needs the 'plot' extra")
            return
        from vbattle_analysis.evolution_plot import save_evolution

        try:
            save_evolution(title, fitness, pedigree.history, judged, self.path / "progress.png")
        except VBattleError as error:
            logger.warning("%s", error)

    def _resumed(self, fresh: EvolutionCheckpoint, has_seed: bool) -> EvolutionCheckpoint:
        data = read_json(self.checkpoint, "an evolution's checkpoint")
        found = Document(data, printable(str(self.checkpoint))).validate(EvolutionCheckpoint)
        changed = [key for key, value in fresh.terms.items() if found.terms.get(key) != value]
        changed += ["seed"] * (has_seed and found.seed != fresh.seed)
        if changed:
            raise InputError(
                f"the evolution in {self._name} differs from this one in: {', '.join(changed)}. "
                "Resume it as it was begun, or give another --output"
            )
        return found


def _write(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text + "\n", encoding="utf-8")
