"""The published JSON Schemas of warrior and tournament files."""

import json

import pytest
from jsonschema import Draft202012Validator

from tests.support.files import edited
from tests.support.paths import ROOT
from vbattle_runner.tournament.loader import bundled, load_tournament
from vbattle_schemas.json_schemas import render
from vbattle_schemas.reading import read_document

pytestmark = pytest.mark.usefixtures("among_samples")

FOLDER = ROOT / "schemas" / "json"


def validator(kind):
    return Draft202012Validator(json.loads((FOLDER / f"{kind}.schema.json").read_bytes()))


def test_the_committed_schemas_are_current():
    committed = {path.name: json.loads(path.read_bytes()) for path in FOLDER.glob("*.schema.json")}
    current = {name: json.loads(text) for name, text in render().items()}
    assert committed == current, "run: python -m vbattle_schemas.json_schemas schemas/json"
    for schema in committed.values():
        Draft202012Validator.check_schema(schema)


@pytest.mark.parametrize(
    ("kind", "path"),
    [
        *(("warrior", path) for path in ("knight.yaml", *bundled("warriors").values())),
        *(("tournament", name) for name in ("duel.yaml", "duel.json", "lenient.yaml")),
        *(("tournament", path) for path in bundled("tournaments").values()),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_good_files_match_the_schema(kind, path):
    validator(kind).validate(read_document(path).data)


def test_a_resolved_tournament_matches():
    dump = load_tournament("lenient.yaml").tournament.model_dump(mode="json")
    validator("tournament").validate({"$schema": "tournament.schema.json", **dump})


@pytest.mark.parametrize(
    ("old", "new"),
    [("hit", "hitt"), ("0.8", "8"), ("0.8", "high"), ("100", "true"), ("offensive", "defence")],
)
def test_bad_files_do_not_match_the_schema(old, new):
    assert not validator("warrior").is_valid(read_document(edited("knight.yaml", old, new)).data)
