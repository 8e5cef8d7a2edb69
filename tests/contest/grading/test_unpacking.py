"""How a submission is unpacked and checked, whatever made it."""

import io
import random
import shutil
import stat
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.support.archives import PROJECT, names_in, under, write_files, zipped
from tests.support.contest_setup import run_vbattle
from vbattle_contest.grading import sources, unpacking
from vbattle_contest.grading.manifest import check_submission, mind_of
from vbattle_contest.grading.unpacking import unpack, unpack_upload
from vbattle_runner.scaffold import write_project
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.army import Limits


def upload(tmp_path, content, name="bot.zip"):
    return unpack_upload([(name, io.BytesIO(content))], tmp_path / "copy")


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def test_the_hash_is_what_sha256sum_gives_for_a_folder_a_zip_or_a_tar(tmp_path):
    write_project(tmp_path / "al", "java")
    recipe = "find . -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum"
    expected = subprocess.check_output(recipe, shell=True, cwd=tmp_path / "al", text=True).split()
    (tmp_path / "al/.DS_Store").write_text("x")
    assert unpack(tmp_path / "al", tmp_path / "copy").sha256 == expected[0]
    for kind in ("zip", "gztar", "tar"):
        archive = Path(shutil.make_archive(tmp_path / "al", kind, tmp_path, "al"))
        assert unpack(archive, tmp_path / kind).sha256 == expected[0]
    (tmp_path / "al/src/Mind.java").write_text("changed")
    assert unpack(tmp_path / "al", tmp_path / "second").sha256 != expected[0]


@pytest.mark.parametrize(
    "files",
    [
        under("bot/") | {"__MACOSX/bot/._mind.py": "", "bot/.DS_Store": "", "bot/._mind.py": ""},
        under("bot\\") | {"bot\\Thumbs.db": "", "bot\\empty\\": ""},
        under("a/b/c/") | {"report.pdf": ""},
        PROJECT | {"env/pyvenv.cfg": "", "env/lib/x.py": "", ".git/HEAD": ""},
        {"bot.ZIP": zipped(under("bot/")), "figures.zip": zipped({"a.png": ""})},
    ],
    ids=["macOS", "PowerShell", "deep", "environment", "zip in a zip"],
)
def test_the_project_is_found_and_the_litter_is_left_out(tmp_path, files):
    assert upload(tmp_path, zipped(files)).files == 2
    assert names_in(tmp_path / "copy") == PROJECT.keys()


@pytest.mark.parametrize(
    ("name", "encoding", "expected"),
    [
        ("Zoe\u0308.py", "utf-8", "Zoë.py"),
        ("стратегия_защиты.py", "cp866", "стратегия_защиты.py"),
        ("戦略の表とメモ.txt", "cp932", "戦略の表とメモ.txt"),  # One byte of 表 is a backslash.
    ],
)
def test_names_that_a_zip_does_not_mark_as_unicode(tmp_path, name, encoding, expected):
    upload(tmp_path, zipped(PROJECT | {name: ""}, encoding))
    assert expected in names_in(tmp_path / "copy")


@pytest.mark.parametrize("name", ["../x", "a/../../x", "..\\x", "{root}/x", "C:\\x", "a/C:x"])
def test_no_name_leaves_the_folder(tmp_path, name):
    name = name.format(root=tmp_path)
    with pytest.raises(InputError, match="does not stay inside"):
        upload(tmp_path, zipped(PROJECT | {name: ""}))
    with pytest.raises(InputError, match="does not stay inside"):
        upload(tmp_path, b"", name)
    assert not list(tmp_path.iterdir())


def test_a_link_is_copied_only_if_it_leads_to_a_file_of_the_project(tmp_path):
    secret = write_files(tmp_path, {"secret": "hush"}) / "secret"
    links = {"best.py": "mind.py", "peek": str(secret), "up": "../secret", "here": "."}
    folder = write_files(tmp_path / "al", PROJECT)
    for name, target in links.items():
        (folder / name).symlink_to(target)
    archive = zipped(PROJECT | {link(name): target for name, target in links.items()})
    for unpacked in (unpack(folder, tmp_path / "other"), upload(tmp_path, archive)):
        assert (unpacked.files, set(unpacked.dropped_links)) == (3, {"peek", "up", "here"})
    assert (tmp_path / "copy/best.py").read_text() == PROJECT["mind.py"]
    assert not any(path.is_symlink() for path in (tmp_path / "copy").iterdir())


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: zipped(PROJECT | {"zeros": bytes(20_000_000)}), "200 times its size"),
        (lambda: zipped(PROJECT | {"big": bytes(200_000)}), "over 100,000 bytes"),
        (lambda: zipped(PROJECT | {f"{n}/x": "" for n in range(30)}), "over 50 files"),
        (lambda: zipped(PROJECT | {"a/" * 50 + "x": ""}), "too long"),
        (lambda: zipped(PROJECT, method=zipfile.ZIP_BZIP2), "unusual compression"),
        (lambda: zipped(PROJECT)[:-30], "bot.zip is damaged"),
        (lambda: zipped(PROJECT | {"mind.py/x": ""}), "mind.py twice"),
        (lambda: zipped(under("v1/") | under("v2/bot/")), "more than one project: bot.zip/v1 and"),
        (lambda: zipped({"bot.rar": ""}), "Submit a zip"),
        (lambda: zipped({"tournament.yml": ""}), "Did you mean 'tournament.yml'"),
    ],
)
def test_a_refusal_says_why_and_leaves_nothing(tmp_path, monkeypatch, make, words):
    monkeypatch.setattr(sources, "MOST_BYTES", 100_000)
    monkeypatch.setattr(unpacking, "MOST_FILES", 50)
    with pytest.raises(InputError, match=words):
        upload(tmp_path, make())
    assert not list(tmp_path.iterdir())


def test_any_damage_to_a_zip_is_an_input_error(tmp_path):
    whole, chance, refused = zipped(under("bôt/")), random.Random(0), 0
    for attempt in range(400):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.randrange(256)
        try:
            upload(tmp_path / str(attempt), bytes(damaged))
        except InputError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(
    ("language", "ending"),
    [
        ("python", "-m vbattle mind -- mind.py"),
        ("javascript", "node main.js"),
        ("java", "java Run.java"),
        ("go", "go run ."),
    ],
)
def test_every_starter_is_a_submission(tmp_path, language, ending):
    write_project(tmp_path, language)
    assert mind_of(tmp_path, Limits()).label.endswith(ending)


def test_a_lone_mind_is_a_submission_and_is_not_run(tmp_path):
    upload(tmp_path, f"open({str(tmp_path / 'ran')!r}, 'w')".encode(), "mind.py")
    assert check_submission(tmp_path / "copy") == "mind.py"
    assert not (tmp_path / "ran").exists()


def test_an_image_gets_the_organiser_s_limits(tmp_path):
    (tmp_path / "tournament.yaml").write_text(
        "factions: {mine: {mind: {image: al/mind, limits: {cpus: 64}}}}"
    )
    assert mind_of(tmp_path, Limits(cpus=2)).limits.cpus == 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[", "tournament.yaml:"),
        ("factions: {}", "faction 'mine'"),
        ("factions: {mine: {mind: {remote: b}}}", "faction 'mine'"),
        ("factions: {mine: {mind: Mind.py}}", "not in the project. Did you mean 'mind.py'"),
        ("factions: {mine: {mind: {command: node main.js}}}", "names main.js"),
        ("factions: {mine: {mind: ../mind.py}}", "does not stay inside"),
        ("factions: {mine: {mind: 'mind.py:Bot'}}", "mind.py:2: "),
    ],
)
def test_the_check_names_the_cause_and_no_path_of_this_machine(tmp_path, text, words):
    write_files(tmp_path, {"tournament.yaml": text, "mind.py": "x = 1\ndef"})
    with pytest.raises(InputError, match=words) as refusal:
        check_submission(tmp_path)
    assert str(tmp_path) not in str(refusal.value)


def test_the_check_is_a_command(tmp_path):
    write_files(tmp_path, {"good.zip": zipped(under("bot/")), "bad.zip": zipped({"a": ""})})
    good, bad = (run_vbattle("contest", "check", tmp_path / n) for n in ("good.zip", "bad.zip"))
    assert (good.returncode, bad.returncode) == (0, 2)
    assert "start: mind.py" in good.stdout
    assert "no tournament.yaml" in bad.stderr
