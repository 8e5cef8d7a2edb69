"""The record of a run that is about to begin."""

import secrets
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from typing import Any

from vbattle_schemas.events import RULES_VERSION
from vbattle_schemas.records.results import Run

_KEY_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
_installed_version = cache(version)


def new_run(**fields: Any) -> Run:
    """A Run with these fields, a fresh key, the present time and this vBattle's versions."""
    return Run(
        key="".join(secrets.choice(_KEY_LETTERS) for _ in range(6)),
        started=datetime.now(UTC),
        version=_installed_version("vbattle"),
        rules_version=RULES_VERSION,
        **fields,
    )
