"""How a folder or a learning platform's download is sorted into entrants' submissions."""

from contextlib import ExitStack

import pytest

from tests.support.archives import PROJECT, under, write_files, zipped
from vbattle_contest.folder import Entrant
from vbattle_contest.grading.matching import match_submissions
from vbattle_contest.grading.unpacking import unpack_files
from vbattle_schemas.errors import InputError

ENTRANTS = [
    Entrant(name="Müller, Zoë", login="zoe", student_id="1001", other_ids=("41", "z_m", "zoe-gh")),
    Entrant(name="Нина Ольхова", login="nina", email="olkhova@example.edu"),
    Entrant(name="Ann Lee", login="ann", other_ids=("51", "Participant 4411")),
    Entrant(name="Ann Lee (2)", login="ann-2", other_ids=("52",)),
    Entrant(name="Bo", login="bo", revoked=True),
]
ZIP = zipped(under("bot/"))


def mind(text):
    return PROJECT | {"mind.py": text}


@pytest.fixture(params=["folder", "zip", "zip in a folder"])
def match(request, tmp_path):
    """Gives each entrant's mind.py, and the matches."""

    def match(files):
        source = tmp_path / "download"
        if request.param == "folder":
            write_files(source, files)
        else:
            write_files(source, {"all.zip": zipped(files)})
            source = source / "all.zip" if request.param == "zip" else source
        with ExitStack() as stack:
            matches = match_submissions(source, ENTRANTS, stack)
            for login, found in matches.found.items():
                unpack_files(found.files(), tmp_path / login)
        return {each: (tmp_path / each / "mind.py").read_text() for each in matches.found}, matches

    return match


@pytest.mark.parametrize(
    "files",
    [
        under("zoe/"),
        under("Zoe\u0308 MÜLLER/my-bot/"),
        under("1001/"),
        {"zoe-muller.zip": ZIP},
        {"1001_muller_final.zip": ZIP, "Zoë Müller report.pdf": ""},
        {"zoe.py": "x = 1"},
        under("zoe/") | {"zoe.zip": zipped(mind("older"))},
        {"Zoë Müller_77_assignsubmission_file_/bot.zip": ZIP}
        | {"Zoë Müller_77_assignsubmission_onlinetext_/onlinetext.html": ""},
        {"Group A-Zoë Müller_77_assignsubmission_file_bot.zip": ZIP},
        {"müllerzoë_41_900_bot.zip": ZIP, "müllerzoë_41_901_report.pdf": ""},
        {"renamed_41_900_mind-2.py": "x = 1", "renamed_41_800_mind.py": "older"},
        {"Duel_1_z_m_attempt_2026-10-02-09-00-00_bot.zip": ZIP}
        | {"Duel_1_z_m_attempt_2026-10-02-09-00-00.txt": "Name: Zoë"}
        | {"Duel_1_z_m_attempt_2026-10-01-23-00-00_old.zip": zipped(mind("older"))},
        under("Duel_z_m_Versuch_2026-10-02-09-00-00_"),
        under("duel-1-zoe-gh/") | {"duel-1-zoe-gh/.git/HEAD": ""},
    ],
    ids=lambda files: ascii(next(iter(files))),
)
def test_however_it_is_named_a_submission_finds_its_entrant(match, files):
    minds, matches = match(files | {"olkhova.zip": zipped(mind("hers")), "index.html": ""})
    assert (minds, matches.unmatched) == ({"zoe": "x = 1", "nina": "hers"}, [])


def test_a_download_s_own_folder_is_looked_into(match):
    files = under("duel-submissions/", under("duel-zoe-gh/") | under("Ольхова Нина/"))
    assert match(files | {"__MACOSX/._x": ""})[0].keys() == {"zoe", "nina"}


def test_namesakes_are_told_apart_by_number_and_never_by_guessing(match, caplog):
    minds, matches = match(
        {
            "Ann Lee_4411_assignsubmission_file/bot.zip": zipped(mind("first")),
            "leeann_LATE_52_900_bot.zip": zipped(mind("second")),
            "Ann Lee_4412_assignsubmission_file/bot.zip": ZIP,
        }
    )
    assert minds == {"ann": "first", "ann-2": "second"}
    assert [matches.found[login].is_late for login in ("ann", "ann-2")] == [False, True]
    assert matches.unmatched == ["Ann Lee_4412_assignsubmission_file"]
    assert "could be from ann or ann-2" in caplog.text


def test_a_stranger_s_is_listed_and_a_revoked_entrant_s_is_left_out(match, caplog):
    strangers = ["Al Ray_1001_assignsubmission_file", "Нина Ольхов"]
    files = {f"{name}/bot.zip": ZIP for name in ("zoe", "bo", *strangers)}
    minds, matches = match(files)
    assert (minds.keys(), matches.unmatched) == ({"zoe"}, strangers)
    assert "since bo is revoked" in caplog.text and "Did you mean 'Нина Ольхова'" in caplog.text


def test_two_submissions_in_no_order_are_refused(match):
    with pytest.raises(InputError, match=r"Müller, Zoë: 1001.zip, zoe"):
        match({"1001.zip": ZIP} | under("zoe/"))


@pytest.mark.parametrize("encoding", ["cp866", "utf-8"])
def test_the_roster_tells_the_encoding_of_a_zip_from_windows(tmp_path, encoding):
    source = write_files(
        tmp_path, {"a.zip": zipped(under("Нина Ольхова/") | under("zoe/"), encoding)}
    )
    with ExitStack() as stack:
        assert match_submissions(source / "a.zip", ENTRANTS, stack).found.keys() == {"nina", "zoe"}
