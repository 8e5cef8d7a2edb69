"""What the name of a submitted file or folder says, as people and learning platforms write it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from vbattle_contest.admin.roster import clean_text
from vbattle_contest.aliases import ASCII_SPELLINGS
from vbattle_contest.folder import Entrant

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)")
# The word before the time is "attempt", in the teacher's language. The .txt is a receipt.
_BLACKBOARD = re.compile(r"(?P<name>.+?)_[^_]+_(?P<time>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt|)")
_CANVAS = re.compile(r"(?P<name>\D*?)(?P<late>_(?i:late))?_(?P<id>\d+)_(?P<order>\d+)_(?P<file>.+)")
_CANVAS_REPEAT = re.compile(r"-\d{1,2}(?=\.\w+$)")  # A second upload of mind.py is mind-1.py.
_SUFFIX = re.compile(r"\.(zip|tar|tar\.gz|tgz|rar|7z|py)$", re.IGNORECASE)
_NAMESAKE = re.compile(r" \(\d+\)$")
_SHORTEST_ID = 4


@dataclass(frozen=True)
class Label:
    """The parts of a file's or a folder's name."""

    platform: Literal["canvas", "moodle", "blackboard"] | None
    owner: str
    """The part that names the entrant."""
    file: str
    """The name that the entrant gave it. It is empty if it is the platform's, and not theirs."""
    number: str = ""
    """The platform's number for the entrant."""
    attempt: str = ""
    """A later attempt sorts higher, and replaces all the files of an earlier one."""
    upload: int = 0
    """A later upload has a higher number, and replaces a file of the same name."""
    is_late: bool = False


def read_label(name: str) -> Label:
    name = clean_text(name)
    if found := _MOODLE.fullmatch(name):
        file = (found["file"] or "files") if found["kind"] == "file" else ""
        return Label("moodle", found["name"], file, found["id"])
    if found := _BLACKBOARD.fullmatch(name):
        file = found["file"] or ("" if name.endswith(".txt") else "files")
        return Label("blackboard", found["name"], file, attempt=found["time"])
    if found := _CANVAS.fullmatch(name):
        file, upload = _CANVAS_REPEAT.sub("", found["file"]), int(found["order"])
        return Label("canvas", found["name"], file, found["id"], "", upload, bool(found["late"]))
    return Label(None, _SUFFIX.sub("", name), name)


class RosterIndex:
    """The logins of a contest's entrants, by all that a label may call them."""

    def __init__(self, entrants: Sequence[Entrant]) -> None:
        self._exact = {each.name.casefold(): each.login for each in entrants}
        self._exact |= {each.login: each.login for each in entrants}
        self._names: dict[str, set[str]] = defaultdict(set)
        self._ids: dict[str, set[str]] = defaultdict(set)
        self._parts: dict[str, set[str]] = defaultdict(set)  # Those that no other word is.
        for each in entrants:
            words = _words(_NAMESAKE.sub("", each.name))
            for start in range(len(words)):  # The family name may come first or last.
                key = "".join(words[start:] + words[:start])
                self._names[key].add(each.login)
                if len(words) > 1:
                    self._parts[key].add(each.login)
            for key in map(_key, _ids_of(each)):
                self._ids[key].add(each.login)
                if len(key) >= _SHORTEST_ID:
                    self._parts[key].add(each.login)

    def owners(self, label: Label) -> tuple[set[str], bool]:
        """Return the logins that a label fits, and whether all of it fits and not only a part."""
        by_name = _first(self._names, [label.owner])
        by_number = _first(self._ids, [label.number])
        if label.platform == "blackboard":  # ASSIGNMENT_USERNAME
            return _first(self._ids, _endings(label.owner, "_")), True
        if label.platform == "canvas" and (by_name or by_number):
            return (by_name & by_number) or by_name or by_number, bool(by_name)
        if label.platform == "moodle":  # Its number is the assignment's own. A group comes first.
            by_name = by_name or _first(self._names, _endings(label.owner, "-"))
            return (by_name & by_number) or by_name, True
        if login := self._exact.get(label.owner.casefold()):
            return {login}, True
        if whole := by_name | _first(self._ids, [label.owner]):
            return whole, True
        words = _words(label.owner)[:20]
        spans = [(a, b) for a in range(len(words)) for b in range(a + 1, len(words) + 1)]
        fits = {span: self._parts.get("".join(words[slice(*span)])) for span in spans}
        found = [span for span, logins in fits.items() if logins]
        widest = [(a, b) for a, b in found if sum(c <= a and b <= d for c, d in found) == 1]
        sets = [fits[span] or set() for span in widest]
        return (set.intersection(*sets) or set.union(*sets) if sets else set()), False


def _ids_of(entrant: Entrant) -> Iterator[str]:
    yield entrant.login
    for each in filter(
        None, (entrant.student_id, entrant.email, entrant.alias, *entrant.other_ids)
    ):
        yield each
        yield each.partition("@")[0]
        if number := re.fullmatch(r"\D{6,}(\d+)", each):  # Moodle's "Participant 4411".
            yield number[1]


def _first(index: dict[str, set[str]], texts: Iterable[str]) -> set[str]:
    return next((index[key] for key in map(_key, texts) if key and key in index), set())


def _endings(text: str, separator: str) -> list[str]:
    """Return what follows each separator, the longest first."""
    parts = text.split(separator)
    return [separator.join(parts[start:]) for start in range(1, len(parts))]


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text).casefold().translate(ASCII_SPELLINGS)
    plain = "".join(c for c in letters if unicodedata.category(c)[0] != "M" and c not in "'\u2019")
    return re.findall(r"[^\W_]+", plain)


def _key(text: str) -> str:
    return "".join(_words(text))
