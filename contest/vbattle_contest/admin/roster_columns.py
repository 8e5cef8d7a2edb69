"""What a roster's columns hold, in a plain table or in the export of a learning platform."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

# ruff: noqa: RUF001
# The spellings of each heading, with the surest first.
_FULL_NAME = (
    "fullname studentname vollständigername nomcomplet nombrecompleto nomecompleto volledigenaam "
    "imięinazwisko celéjméno fuldenavn fulltnavn fullständigtnamn kokonimi teljesnév adsoyad "
    "adısoyadı фио полноеимя піб ονοματεπώνυμο 姓名 氏名 성명 الاسمالكامل שםמלא họvàtên"
)
_ANY_NAME = (
    "name names entrant student participant naam navn namn nimi név nom nombre nome nume nama "
    "jméno имя імя όνομα isim 名前 이름 الاسم שם étudiant estudiante alumno aluno estudante "
    "studente teilnehmer öğrenci студент 学生 學生 학생"
)
_GIVEN_NAME = (
    "firstname givenname forename vorname prénom voornaam fornavn förnamn etunimi keresztnév imię "
    "křestníjméno prenume primeironome nombres ad adı 名 名字 الاسمالأول שםפרטי tên"
)
_FAMILY_NAME = (
    "lastname familyname surname nachname familienname nomdefamille achternaam efternavn etternavn "
    "efternamn sukunimi vezetéknév nazwisko příjmení apellidos apellido sobrenome apelido cognome "
    "soyad soyadı фамилия прізвище επώνυμο επίθετο 姓 姓氏 성 اسمالعائلة שםמשפחה họ"
)
_STUDENT_ID = (
    "studentid studentnumber idnumber sisuserid matrikelnummer idnummer studentnummer "
    "numérodidentification numéroétudiant númerodeid númerodeidentificação codiceidentificativo "
    "matricola matrícula numerid numeralbumu öğrencino индивидуальныйномер 学号 學號 "
    "学籍番号 학번 id"
)
_USERNAME = (
    "username userid loginid sisloginid login githubusername github identifier anmeldename "
    "benutzername nomdutilisateur nombredeusuario nomedeusuário gebruikersnaam логин "
    "用户名 ユーザ名"
)
_EMAIL = "email emailaddress mail"
_TOTAL = (
    "total totals grandtotal subtotal totale totaal totalt sum average mean median count "
    "overallaverage classaverage pointspossible summe gesamt gesamtergebnis durchschnitt moyenne "
    "promedio média razem celkem toplam итого всего разом 合計 合计 总计 總計 平均 합계"
)
_BLACKBOARD_MARKS = re.compile(r".*\[.*\] ?\|\d+")  # As in "Quiz [Total Pts: 2 Score] |5742".
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
# The accounts with which a teacher previews a course, on Canvas and on Blackboard.
_PREVIEW_LOGIN = re.compile(r"[0-9a-f]{40}|.*_previewuser")


def heading_key(heading: str) -> str:
    """Return a heading without its case, accents, spaces and punctuation."""
    letters = unicodedata.normalize("NFKD", heading.casefold().replace("\u0131", "i"))
    return "".join(filter(str.isalnum, letters))


_TOTAL_KEYS = set(map(heading_key, _TOTAL.split()))


@dataclass(frozen=True)
class Columns:
    """The indexes of the columns that say who a row is."""

    name: list[int]
    """The parts of the name, in order."""
    student_id: list[int]
    """The first of these with a value has the id."""
    other_ids: list[int]
    email: list[int]
    canvas_id: int | None = None
    is_classroom: bool = False

    def name_in(self, cells: Sequence[str]) -> str:
        parts = _values(cells, self.name)
        if self.is_classroom:  # The teacher's identifier, or else the name on GitHub.
            names = [each for each in parts if " " in each or not each.isascii()]
            return next(iter(names or parts), "")
        return " ".join(parts)

    def student_id_in(self, cells: Sequence[str]) -> str | None:
        ids = [each for each in _ids(cells, self.student_id) if each != self.name_in(cells)]
        return ids[0] if ids else None

    def other_ids_in(self, cells: Sequence[str]) -> tuple[str, ...]:
        """Return the user names and numbers by which a platform may label the person's files."""
        ids = dict.fromkeys(_ids(cells, self.other_ids))
        return tuple(each for each in ids if each != self.student_id_in(cells))

    def email_in(self, cells: Sequence[str]) -> str | None:
        addresses = (cell for cell in cells if "@" in cell and _ADDRESS.fullmatch(cell[:300]))
        return next(iter(_values(cells, self.email) or addresses), None)

    def is_person(self, cells: Sequence[str]) -> bool:
        """Whether a row is anything but a gradebook's totals, or a teacher's preview account."""
        if self.canvas_id is not None and not _values(cells, [self.canvas_id]):
            return False
        name, has_id = self.name_in(cells), bool(self.student_id_in(cells))
        if any(map(_PREVIEW_LOGIN.fullmatch, _values(cells, self.other_ids))):
            return False
        if self.canvas_id is not None:
            return name not in ("Student, Test", "Test Student")
        label = heading_key(re.split(r"[:(\d]", name or next(filter(None, cells)))[0])
        is_total = label in _TOTAL_KEYS and (not has_id or not name or "total" in label)
        return not is_total or bool(self.email_in(cells))


def find_columns(
    headings: Sequence[str], names: Sequence[str] = (), id_heading: str | None = None
) -> Columns | None:
    """Return what each column holds, or None if this row has no heading for the names.

    `names` and `id_heading` are the organiser's choice of columns.
    """
    keys = list(map(heading_key, headings))

    def every(spellings: str) -> list[int]:
        return [keys.index(key) for key in map(heading_key, spellings.split()) if key in keys]

    name, ids, usernames = _name_columns(every), every(_STUDENT_ID), every(_USERNAME)
    canvas_id, is_classroom = None, False
    # Platforms translate their headings, but keep them in order.
    sis = [index for index, each in enumerate(headings) if re.search(r"\bSIS\b", each)]
    if "id" in keys and sis and (name or keys.index("id") in (1, 2)):
        canvas_id = keys.index("id")
        name, usernames = name or list(range(canvas_id))[::-1], sis
        ids = [*(every("sisuserid") or sis[:-1]), canvas_id]
    elif len(keys) > 4 and any(_BLACKBOARD_MARKS.fullmatch(each[:300]) for each in headings):
        name, ids, usernames = name or [1, 0], ids or [3], usernames or [2]
    elif "githubusername" in keys and (identifier := every("rosteridentifier identifier")):
        name, is_classroom = [identifier[0], *every("name githubusername")], True
        ids, usernames = identifier, every("githubusername")
    chosen = [every(heading_key(each)) for each in names]
    chosen_id = every(heading_key(id_heading or ""))
    if not all(chosen) or (id_heading and not chosen_id) or not (chosen or name):
        return None
    return Columns(
        name=[each[0] for each in chosen] or name,
        student_id=chosen_id or ids + usernames,
        other_ids=ids + usernames,
        email=every(_EMAIL),
        canvas_id=canvas_id,
        is_classroom=is_classroom and not names,
    )


def _name_columns(every: Callable[[str], list[int]]) -> list[int]:
    """Beside a given name, a plain "name" is the family's. Beside a family name, it is given."""
    full, plain = every(_FULL_NAME)[:1], every(_ANY_NAME)[:1]
    given, family = every(_GIVEN_NAME)[:1], every(_FAMILY_NAME)[:1]
    if full or not ((given and family) or (plain and (given or family))):
        return full or plain
    parts = (given or plain) + (family or plain)
    return parts[::-1] if family and family == every("姓 姓氏 성 họ vezetéknév")[:1] else parts


def _values(cells: Sequence[str], columns: Sequence[int]) -> list[str]:
    return [cells[index] for index in columns if index < len(cells) and cells[index]]


def _ids(cells: Sequence[str], columns: Sequence[int]) -> list[str]:
    # A spreadsheet may have saved a number as a float.
    return [re.sub(r"^(\d+)\.0$", r"\1", each) for each in _values(cells, columns)]
