"""Syntax, encodings and limits."""

import contextlib
import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.files import SAMPLES, edited, refusal, sample, write
from vbattle_runner.tournament.loader import load_tournament
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import read_document, read_text

pytestmark = pytest.mark.usefixtures("among_samples")

DUELS = ["duel.yaml", "duel.json", "duel.properties"]
SAVED_AS = {
    "as is": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "latin-1": lambda text: text.encode("latin-1"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "pasted": lambda text: text.replace(": ", ":\xa0").replace("  ", "\xa0\xa0").encode(),
    "tabs after colons": lambda text: text.replace(": ", ":\t").encode(),
}


@pytest.mark.parametrize("name", DUELS)
@pytest.mark.parametrize("how", SAVED_AS)
def test_every_format_reads_the_same_however_it_was_saved(name, how):
    Path(name).write_bytes(SAVED_AS[how](sample(name)))
    tournament = load_tournament(name).tournament
    assert tournament == load_tournament(SAMPLES / "duel.yaml").tournament
    assert list(tournament.factions) == ["Peña", "no"]
    assert tournament.factions["no"].mind.options == {"actions": ["jab", "jab", "guard"]}


@pytest.mark.parametrize(("name", "line"), [*zip(DUELS, [12, 11, 15], strict=True)])
def test_every_format_names_the_line(name, line):
    message = refusal(load_tournament, edited(name, "count", "cuont"))
    assert message == (
        f"{name}:{line}: factions.no.warriors.0.cuont: unknown key. Did you mean 'count'?"
    )


@pytest.mark.parametrize(
    ("name", "text", "data"),
    [
        (
            "a.yaml",
            "a: &x {b: 1, c: 2}\nd: {<<: *x, c: 3}",
            {"a": {"b": 1, "c": 2}, "d": {"b": 1, "c": 3}},
        ),
        ("a.yaml", "---\ntrue: no\n1.10: 007\n---\n", {"true": "no", "1.10": "007"}),
        ("a.yaml", "a: “b c”\nd: 2001-02-03", {"a": "b c", "d": "2001-02-03"}),
        ("a.yaml", "a: |\n  . #\n   . .\n", {"a": ". #\n . .\n"}),
        ("a.properties", r"a\ b\=c = d\te\\" + "\nf=", {"a b=c": "d\te\\", "f": None}),
        ("a.properties", r"a\.b.c = \ud83d\ude00", {"a.b": {"c": "😀"}}),
        ("a.properties", "# a \\\nb = c\\\n  #d\\", {"b": "c#d"}),
        ("a.properties", 'a = [1, {b: 2}]\nc = "3"', {"a": [1, {"b": 2}], "c": "3"}),
        ("a.properties", "a \xa0= 1\nb\xa02\nc = x\xa0y", {"a": 1, "b": 2, "c": "x\xa0y"}),
        ("a.properties", "a.1 = y\na.0 = x", {"a": ["x", "y"]}),
        ("a.properties", "factions.0 = x\nfactions.1 = y", {"factions": {"0": "x", "1": "y"}}),
    ],
)
def test_each_format_s_syntax_is_read(name, text, data):
    assert read_document(write(name, text)).data == data


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(
    f"a{level + 1}: &a{level + 1} [{f'*a{level}, ' * 9}]\n" for level in range(12)
)


@pytest.mark.parametrize(
    ("name", "text", "start"),
    [
        ("a.yaml", "a: 1\nb: 2\na: 3", ":3: a: duplicate key, first given on line 1"),
        ("a.json", '{"a": [0, {"b": 1,\n"b": 2}]}', ":2: a.1.b: duplicate key"),
        ("a.properties", "a.b=1\na.b=2", ":2: a.b: duplicate key"),
        ("a.properties", "mind=q\nmind.alpha=1", ":2: mind: has both a value and keys"),
        ("a.properties", "a=1\nb=C:\\users", ":2: \\u needs four"),
        (
            "a.properties",
            "a=1\\\n 2\\\n 3\n# b\\\na=4",
            ":5: a: duplicate key, first given on line 1",
        ),
        ("a.properties", "a..b=1", ":1: the key 'a..b' needs a name"),
        ("a.yaml", "a:\n\tb: 1", ":2: YAML does not allow a tab"),
        ("a.yaml", "a: {hit: 0,8}", ":1: a.hit: a comma ends a value"),
        ("a.yaml", "a: 1\n---\nb: 2", ":3: a second document"),
        ("a.yaml", "a: !!python/name:print x", ":1: the tag"),
        ("a.yaml", "a: &a [*a]", ":1: no anchor 'a'"),
        ("a.yaml", "a: \x1b[2J", ":1: remove the control character U+001B"),
        ("a.yaml", "```yaml\na: 1\n```", ":1: remove the Markdown fence"),
        ("a.yaml", "# nothing", ": the file is empty"),
        ("a.yaml", "- a", ":1: should hold keys and values, not a list"),
        ("a.yaml", "PK\3\4\0\0 and more", ": not a text file"),
        ("a.json", '{"a": 1,\n}', ":2: not valid JSON: remove the trailing comma"),
        ("a.json", "{“a”: 1}", ":1: not valid JSON: replace smart quotes"),
        ("a.json", '{"a": 0,8}', ":1: not valid JSON: write a decimal comma"),
        ("a.json", '{\n// a\n"a": 1}', ":2: not valid JSON: JSON has no comments"),
        ("a.yaml", ALIAS_BOMB, ":6: aliases repeat over the limit"),
        ("a.yaml", "a: " + "[" * 50_000, ":1: nested deeper"),
        ("a.json", "[" * 50_000 + "]" * 50_000, ":1: nested deeper"),
        ("a.json", "[" * 50 + "]" * 50, ":1: nested deeper"),
        ("a.properties", "a." * 50_000 + "a=1", ":1: nested deeper"),
        ("a.yaml", "#" * (2**20 + 1), ": larger than the limit of 1 MB"),
    ],
    ids=lambda value: value[:25],
)
def test_a_malformed_file_gets_its_line_and_cause(name, text, start):
    message = refusal(read_document, write(name, text))
    if "trailing comma" in start:  # Python versions differ on which line this is.
        message = message.replace(":1:", ":2:")
    assert message.startswith(name + start)


def test_a_file_that_cannot_be_opened_is_named_with_the_cause():
    assert refusal(read_text, "duel.yml") == "duel.yml: no such file. Did you mean 'duel.yaml'?"
    assert refusal(read_text, ".").startswith(".: cannot be read")


@pytest.mark.timeout(30)  # Joining the lines one at a time would take many minutes.
def test_a_property_may_continue_over_very_many_lines():
    document = read_document(write("a.properties", "a = " + "x\\\n" * 200_000))
    assert document.data == {"a": "x" * 200_000}


def test_json_lines_count_items_past_numbers_and_strings():
    data = {"a": [1, "x,]", [2, 3], {"b": 4}]}
    document = read_document(write("a.json", json.dumps(data, indent=1)))
    assert document.where(("a", 3, "b")) == "a.json:10"


@settings(
    derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck)
)
@given(
    st.sampled_from([*DUELS, "lenient.yaml"]),
    st.integers(0, 500),
    st.integers(0, 12),
    st.text("[]{}:,.-=&*!|>%#?\\\"' \t\n01eu\xa0\x85“²", max_size=4),
)
def test_a_damaged_file_is_read_or_refused(name, at, cut, junk):
    text = sample(name)
    write(name, text[:at] + junk + text[at + cut :])
    with contextlib.suppress(InputError):
        assert len(load_tournament(name).tournament.factions) >= 2
