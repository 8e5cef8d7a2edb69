"""The search for the entrant that an organiser's command names."""

from collections.abc import Sequence

from vbattle_contest.admin.roster import clean_text
from vbattle_contest.aliases import as_login
from vbattle_contest.folder import Contest, Entrant
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import suggest


def find_entrant(contest: Contest, who: str) -> Entrant:
    """Return the entrant with this login, name or alias. Raises InputError if there is none."""
    entrants = contest.settings.entrants
    return entrants[index_of(who, entrants)]


def index_of(who: str, entrants: Sequence[Entrant]) -> int:
    """Return the place of the entrant that `find_entrant` would."""
    wanted = clean_text(who)
    folded = wanted.casefold()
    for matches in (
        [entrant.login == wanted for entrant in entrants],
        [entrant.name.casefold() == folded for entrant in entrants],
        [as_login(entrant.name) == folded for entrant in entrants],
        [(entrant.alias or "").casefold() == folded for entrant in entrants],
    ):
        if wanted and sum(matches) == 1:
            return matches.index(True)
    known = [text for entrant in entrants for text in (entrant.login, entrant.name)]
    raise InputError(f"nobody has the name or login {wanted[:100]!r}.{suggest(wanted, known)}")
