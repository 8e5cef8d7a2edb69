"""The detection of a file's encoding, and comments in .properties files."""

import json

import pytest

from tests.support.runs import vbattle_command
from vbattle_contest.admin.roster import read_roster
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import read_document

pytestmark = pytest.mark.usefixtures("among_samples")

NAMES = {
    "cp1250": ["Łukasz Wałęsa", "Małgorzata Żółć"],
    "cp1251": ["Нина Ольхова", "Тимур Березин"],
    "cp1252": ["François Lefèvre", "Søren Kjær"],
    "cp1254": ["Ayşe Yıldız", "Çağrı Öztürk"],  # noqa: RUF001
    "shift_jis": ["山田太郎", "佐藤花子"],
    "gbk": ["王建国", "李小明", "张国华", "陈文军"],
    "mac_roman": ["François Lefèvre", "Jürgen Müller"],
}


@pytest.mark.parametrize("encoding", NAMES)
def test_a_code_page_is_detected_and_named(encoding, tmp_path, caplog):
    names, roster, settings = NAMES[encoding], tmp_path / "c.csv", tmp_path / "w.properties"
    roster.write_bytes("".join(f"{name};1\r\n" for name in ["name", *names]).encode(encoding))
    settings.write_bytes(f"description = {' '.join(names)}\n".encode(encoding))
    assert list(read_roster(roster)) == names
    assert read_document(settings).data == {"description": " ".join(names)}
    assert caplog.text.count("its encoding is taken to be") == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("given", ["", "cp1251"])
def test_unicode_is_read_without_a_warning(encoding, given, tmp_path, caplog, monkeypatch):
    monkeypatch.setenv("VBATTLE_ENCODING", given)
    text = f"# {'x' * 220_000}\nname: Łukasz +AGE- ~{{\n"  # Nothing but ASCII for a long way.
    (tmp_path / "w.yaml").write_bytes(text.encode(encoding))
    assert read_document(tmp_path / "w.yaml").data == {"name": "Łukasz +AGE- ~{"}
    assert not caplog.text


@pytest.mark.parametrize(("encoding", "name"), [("cp1252", "Peña"), ("cp1250", "Peńa")])
def test_the_encoding_can_be_given(encoding, name, tmp_path):
    (tmp_path / "c.csv").write_bytes(b"name\nPe\xf1a\n")
    vbattle_command("contest", "init", "c.csv", "cup", "--encoding", encoding, cwd=tmp_path)
    assert json.loads((tmp_path / "cup/contest.json").read_bytes())["entrants"][0]["name"] == name


def test_an_unknown_encoding_is_named(tmp_path):
    done = vbattle_command("check", "duel", "--encoding", "klingon", cwd=tmp_path, status=2)
    assert "klingon" in done.stderr


@pytest.mark.parametrize("value", ["foot # walks", "foot #walks", "foot // walks", "[a] ; walks"])
def test_a_comment_after_a_property_is_not_taken_for_its_value(value, tmp_path):
    (tmp_path / "w.properties").write_text(f"name = Knight #2\ntags = {value}\n")
    with pytest.raises(InputError, match=r"w\.properties:2: a comment needs a line of its own"):
        read_document(tmp_path / "w.properties")


def test_a_property_may_still_hold_a_hash(tmp_path):
    (tmp_path / "w.properties").write_text('a = "x # y"\nb = x \\# y\ndescription = x # y\n')
    assert set(read_document(tmp_path / "w.properties").data.values()) == {"x # y"}


def test_turkish_names_with_few_letters_of_their_own_are_not_taken_for_western(tmp_path):
    names = ["Gülsüm Şentürk", "Ömür Güngör", "Şükrü Özgür"]
    (tmp_path / "c.csv").write_bytes("\r\n".join(["name", *names]).encode("cp1254"))
    assert list(read_roster(tmp_path / "c.csv")) == names


def test_a_file_that_fits_two_encodings_is_refused_until_one_is_given(tmp_path, monkeypatch):
    names = ["Zoë Müller", "Iñigo Peña"]
    (tmp_path / "c.csv").write_bytes("\r\n".join(["name", *names, ""]).encode("cp1252"))
    with pytest.raises(InputError, match=r"cp1252 \('Iñigo'\) or cp1250 \('Ińigo'\).*--encoding"):
        read_roster(tmp_path / "c.csv")
    monkeypatch.setenv("VBATTLE_ENCODING", "cp1252")
    assert list(read_roster(tmp_path / "c.csv")) == names
