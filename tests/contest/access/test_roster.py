"""The reading of a roster, however it was saved."""

import pytest

from vbattle_contest.admin.roster import MOST_ENTRANTS, read_roster
from vbattle_schemas.errors import InputError

NAMES = ["Zoë Müller", "Lee, Ann", "José Peña"]
CLEAN = 'id,name,email\n1,Zoë Müller,z\n2,"Lee, Ann",a\n3,José Peña,j\n'
SEMICOLONS = "id;name;mark, %\n1;Zoë Müller;1,5\n2;Lee, Ann;2,5\n3;José Peña;3\n"


@pytest.fixture
def read(tmp_path):
    def read(content, *columns):
        path = tmp_path / "class.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_roster(path, columns))

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("ë", "e\u0308").replace("José ", " José\u00a0\u200b"),
        CLEAN.replace("\n2", "\n,,\n\nid,name,email\n2") + ",,\n",
        'Games 101, "autumn"\n\n' + CLEAN.replace("name", " Full Name ").rstrip(),
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        "sep=;\n" + SEMICOLONS,
        "NAME\nZoë Müller\nLee, Ann\nJosé Peña\n",
        'name\nZoë Müller\n"Lee, Ann"\nJosé Peña\n',
        "name;\nZoë Müller;\nLee, Ann;\nJosé Peña;\n",
        'Last name,First name\nMüller,Zoë\nAnn,"Lee,"\nPeña,José\n',
        'Name,Surname\nZoë,Müller\n"Lee,",Ann\nJosé,Peña\n',
        "\x1b[1mname\x1b[0m\n\x1b[1;32mZoë Müller\x1b[0m\nLee, Ann\nJosé \x1b[32mPeña\n",
    ],
    ids=range(15),
)
def test_however_it_was_saved_it_gives_the_same_names(read, content):
    assert read(content) == NAMES


def test_another_column_can_be_chosen(read):
    assert read("name;Équipe\nAnn;Lions\nBob;Owls\n", "équipe") == ["Lions", "Owls"]


def test_a_repeated_row_enters_once_and_a_namesake_twice(read, caplog):
    assert read("name,id\nAnn,1\nANN,1\nann,2\nAnn (2),3\n") == ["Ann", "ann (2)", "Ann (2) (2)"]
    assert "class.csv:3: repeats line 2" in caplog.text
    assert "class.csv:4: there is already" in caplog.text


def test_an_id_that_a_spreadsheet_saved_as_a_float_is_whole_again(tmp_path):
    (tmp_path / "class.csv").write_text("name,id\nA,1001.0\nB,1000\nC,007\nD,10.05\nE,v1.0\n")
    ids = [each.student_id for each in read_roster(tmp_path / "class.csv").values()]
    assert ids == ["1001", "1000", "007", "10.05", "v1.0"]


def test_a_name_holds_no_control_code(read):
    assert read('name\n"A\x1b\u202enn\nLee"\n') == ["Ann Lee"]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "class.csv: there is no column headed 'name'"),
        ("Ann\nBob\n", "--column"),
        ("Enw,Rôl\nAnn,Student\nBob,Student\n", "columns are: 'Enw', 'Rôl'"),
        ("\nname\n\n", "class.csv:2: there are no names"),
        ("id,name\n1,Ann\n2,\n", "class.csv:3: the name is empty"),
        ("id,name\n1,Lee, Ann\n", "class.csv:2: there are more cells"),
        ('name\nAnn\n"Bob\nCat\n', "class.csv:3: a quote is never closed"),
        ("name\n" + "x" * 101, "class.csv:2: the name is longer"),
        ("name\n" + "x" * 200_000, "class.csv:2: field larger"),
        ("name\n" + "\n".join(map(str, range(MOST_ENTRANTS + 1))), "at most 1000"),
        (b"PK\x03\x04\x14\0\x06\0\x08\0\xa7\x81 a workbook", "not a text file"),
    ],
    ids=range(11),
)
def test_a_bad_roster_is_refused_at_its_line(read, content, complaint):
    with pytest.raises(InputError, match=complaint):
        read(content)


CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Duel (101),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Müller, Zoë",41,1001,zm@example.edu,A,9,90
"Lee, Ann",42,,alee,A,,
"Student, Test",99,,bbbc6740f0b946afbbbc6740f0b946af01234567,A,,
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Duel [Total Pts: 2 Score] |5742"
"Müller"\t"Zoë"\t"zm"\t"1001"\t"2.00"
"Lee"\t"Ann"\t"a_lee"\t""\t""
"Ray_PreviewUser"\t"Al"\t"aray_previewuser"\t""\t""
"""
FROM_CANVAS = {
    "Müller, Zoë": ("1001", "zm@example.edu", ("41", "zm@example.edu")),
    "Lee, Ann": ("42", None, ("alee",)),
}
FROM_BLACKBOARD = {"Zoë Müller": ("1001", None, ("zm",)), "Ann Lee": ("a_lee", None, ())}
FROM_MOODLE = {"Zoë Müller": ("1001", "z@example.edu", ())}
MOODLE_ROW = "\nZoë,Müller,1001,z@example.edu\n"


@pytest.mark.parametrize(
    ("content", "people"),
    [
        (CANVAS, FROM_CANVAS),
        (CANVAS.replace("Student,ID,SIS User ID", "Hallgató,ID,SIS azonosító"), FROM_CANVAS),
        (CANVAS.replace(",", ";").replace("; ", ", ").replace('"', ""), FROM_CANVAS),
        ("SIS User ID,ID,Student\n,,Points Possible\n1,42,Ann\n", {"Ann": ("1", None, ("42",))}),
        (BLACKBOARD, FROM_BLACKBOARD),
        (BLACKBOARD.replace("Name", "").replace("Student ID", "Rhif"), FROM_BLACKBOARD),
        ('"First name","Last name","ID number","Email address"' + MOODLE_ROW, FROM_MOODLE),
        ("Vorname,Nachname,ID-Nummer,E-Mail-Adresse" + MOODLE_ROW, FROM_MOODLE),
        ("Prénom,Nom,Numéro d'identification,Adresse de courriel" + MOODLE_ROW, FROM_MOODLE),
        ("Nombre,Apellido(s),Número de ID,Dirección de correo" + MOODLE_ROW, FROM_MOODLE),
        ("Имя,Фамилия,Индивидуальный номер,Адрес" + MOODLE_ROW, FROM_MOODLE),
        ("名,姓,学籍番号\n花子,山田,7\n", {"山田 花子": ("7", None, ())}),
        (
            'Identifier,"Full name",Status\n"Participant 4411","Ann Lee",Submitted\n',
            {"Ann Lee": ("Participant 4411", None, ())},
        ),
        (
            "identifier,github_username,github_id,name\n"
            "Ann Lee,annl,7,ann\n1001,zm,8,Zoë Müller\nbo@example.edu,,,\n",
            {
                "Ann Lee": ("annl", None, ("Ann Lee",)),
                "Zoë Müller": ("1001", None, ("zm",)),
                "bo@example.edu": (None, "bo@example.edu", ("bo@example.edu",)),
            },
        ),
    ],
    ids=range(14),
)
def test_a_learning_platform_s_export_gives_its_students(tmp_path, content, people):
    (tmp_path / "class.csv").write_text(content, encoding="utf-16")
    assert read_roster(tmp_path / "class.csv") == people


@pytest.mark.parametrize("row", [",Total,9", "Total,,9", "2,TOTAL:,9", ",Итого (2),9", ",Mean,4"])
def test_a_row_of_totals_is_no_entrant(read, row):
    assert read(f"id,name,mark\n1,Ann,5\n2,Sum,4\n{row}\n") == ["Ann", "Sum"]


def test_unknown_headings_are_shown_and_can_be_chosen(read, tmp_path):
    content = "Dosbarth 1\nRhif;Cyfenw;Enw\n7;Rhys;Siân\n"
    with pytest.raises(InputError, match=r"columns are: 'Rhif', 'Cyfenw', 'Enw'. .* --column"):
        read(content)
    with pytest.raises(InputError, match="no column headed 'Enwau'"):
        read(content, "Enwau")
    people = read_roster(tmp_path / "class.csv", ["enw", "cyfenw"], "rhif")
    assert people == {"Siân Rhys": ("7", None, ())}


def test_a_roster_from_russian_windows(read):
    content = "Номер;ФИО\r\n1;Нина Ольхова\r\n2;Тимур Березин\r\n".encode("cp1251")
    assert read(content) == ["Нина Ольхова", "Тимур Березин"]
