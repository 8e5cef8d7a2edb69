"""`vbattle check FILE`: finding the kind of a file, checking it and summarising it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from vbattle_runner.tournament.loader import load_map, load_tournament, locate
from vbattle_runner.tournament.warnings import LocatedWarning, likely_mistakes, warrior_warnings
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.evolution import Champion
from vbattle_schemas.files.hexmap import NO_TERRAIN, HexMap
from vbattle_schemas.files.tournament import Tournament
from vbattle_schemas.files.warrior import Warrior
from vbattle_schemas.reading import Document, Loc, printable, read_document

_DOCUMENT_SUFFIXES = {".yaml", ".yml", ".json", ".properties"}
_KEYS_BY_KIND = {
    "tournament": Tournament.model_fields.keys() - {"name", "description"},
    "warrior": Warrior.model_fields.keys() - {"name"},
    "map": {*HexMap.model_fields, "file", "grid", "generate", "layers", "tilesets"} - {"name"},
    "rulebook": {"rules"},
    "champion": {"genome", "options"},
}


@dataclass(frozen=True)
class CheckedFile:
    """The summary of a valid file, with any notices and warnings about it."""

    file: str
    kind: str
    name: str
    summary: dict[str, Any]
    notices: list[str]
    warnings: list[str]


def check(source: str, overrides: Sequence[str] = ()) -> CheckedFile:
    """Check the file at a path, or a bundled one. Raises InputError if it is not valid."""
    path = locate(source, "tournaments", "warriors", "maps")
    document = _document_in(path)
    kind = _kind_of(path, document) if document else "map"
    if overrides and kind != "tournament":
        raise InputError(f"--set changes a tournament, and {printable(source)} is a {kind}.")
    if not document or kind == "map":
        return _check_map(path)
    if kind == "tournament":
        return _check_tournament(path, document, overrides)
    checks = {"warrior": _check_warrior, "rulebook": _check_rules, "champion": _check_champion}
    return checks[kind](path, document)


def _document_in(path: Path) -> Document | None:
    """None if the file neither is a document nor is named as one. Then it can only be a map."""
    try:
        return read_document(path)
    except InputError:
        if path.suffix.lower() in _DOCUMENT_SUFFIXES:
            raise
        return None


def _kind_of(path: Path, document: Document) -> str:
    keys = document.data.keys()
    kind = max(_KEYS_BY_KIND, key=lambda kind: len(keys & _KEYS_BY_KIND[kind]))
    if keys & _KEYS_BY_KIND[kind]:
        return kind
    if path.suffix.lower() not in _DOCUMENT_SUFFIXES:
        return "map"
    raise InputError(
        f"{printable(str(path))}: not a tournament (which has factions), "
        "a warrior (which has hp), a map or a rulebook (which has rules)."
    )


def _check_warrior(path: Path, document: Document) -> CheckedFile:
    warrior = document.validate(Warrior)
    summary = {"hp": warrior.hp, "ep": warrior.ep, "actions": list(warrior.actions)}
    warnings = _with_locations(warrior_warnings(warrior), document.where)
    return CheckedFile(str(path), "warrior", warrior.name, summary, [], warnings)


def _check_map(path: Path) -> CheckedFile:
    hexmap = load_map(path)
    counts = Counter(chain.from_iterable(hexmap.rows))
    summary = {
        "columns": max(map(len, hexmap.rows), default=0),
        "rows": len(hexmap.rows),
        "cells": counts.total() - counts[NO_TERRAIN],
        "terrains": [name for kind, name in enumerate(hexmap.terrains) if counts[kind]],
        "places": list(hexmap.places),
        "starts": hexmap.starts,
    }
    return CheckedFile(str(path), "map", hexmap.name, summary, hexmap.notices, [])


def _check_rules(path: Path, document: Document) -> CheckedFile:
    from vbattle_minds.rule_based.rulebook import Book

    rules = document.validate(Book).rules
    warnings = []
    for index, rule in enumerate(rules):
        shadowing = [number for number, above in enumerate(rules[:index], 1) if above.hides(rule)]
        if shadowing:
            where = document.where(("rules", index))
            warnings.append(f"{where}: this rule never fires, as rule {shadowing[0]} comes first.")
    summary = {f"rule {number}": str(rule) for number, rule in enumerate(rules, 1)}
    return CheckedFile(str(path), "rulebook", path.stem, summary, [], warnings)


def _check_champion(path: Path, document: Document) -> CheckedFile:
    """Only checking a tournament that loads the champion shows whether it suits a mind."""
    champion = document.validate(Champion)
    summary = {"options": champion.options}
    return CheckedFile(str(path), "champion", champion.mind or path.stem, summary, [], [])


def _check_tournament(path: Path, document: Document, overrides: Sequence[str]) -> CheckedFile:
    # Only a tournament needs the engine and the minds, which are slow to import.
    from vbattle_runner.tournament.validation import validate_tournament

    loaded = load_tournament(path, overrides, document=document)
    validate_tournament(loaded)
    tournament = loaded.tournament
    summary = {
        "battles": tournament.battles,
        "series": tournament.series,
        "pairing": tournament.pairing,
        "map": tournament.map.name if tournament.map else None,
        "factions": {name: faction.mind.label for name, faction in tournament.factions.items()},
    }
    notices = tournament.map.notices if tournament.map else []
    warnings = _with_locations(likely_mistakes(tournament), loaded.where)
    return CheckedFile(str(path), "tournament", tournament.name, summary, notices, warnings)


def _with_locations(warnings: Iterable[LocatedWarning], where: Callable[[Loc], str]) -> list[str]:
    return [f"{where(loc)}: {message}" for loc, message in warnings]
