"""The reading of a roster, however it was saved."""

import pytest

from vbattle_contest.admin.roster import MOST_ENTRANTS, read_roster
from vbattle_schemas.errors import InputError

NAMES = ["Zoë Müller", "Lee, Ann", "José Peña"]
CLEAN = 'id,name,email\n1,Zoë Müller,z\n2,"Lee, Ann",a\n3,José Peña,j\n'
SEMICOLONS = "id;name;mark, %\n1;Zoë Müller;1,5\n2;Lee, Ann;2,5\n3;José Peña;3\n"


@pytest.fixture
def read(tmp_path):
    def read(content, column=None):
        path = tmp_path / "class.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_roster(path, column))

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
        ("\nname\n\n", "class.csv:2: there are no names"),
        ("id,name\n1,Ann\n2,\n", "class.csv:3: the name is empty"),
        ("id,name\n1,Lee, Ann\n", "class.csv:2: there are more cells"),
        ('name\nAnn\n"Bob\nCat\n', "class.csv:3: a quote is never closed"),
        ("name\n" + "x" * 101, "class.csv:2: the name is longer"),
        ("name\n" + "x" * 200_000, "class.csv:2: field larger"),
        ("name\n" + "\n".join(map(str, range(MOST_ENTRANTS + 1))), "at most 1000"),
        (b"PK\x03\x04\x14\0\x06\0\x08\0\xa7\x81 a workbook", "not a text file"),
    ],
    ids=range(10),
)
def test_a_bad_roster_is_refused_at_its_line(read, content, complaint):
    with pytest.raises(InputError, match=complaint):
        read(content)
