"""A leaderboard as CSV, with the columns of the grades."""

from collections.abc import Mapping
from dataclasses import asdict

from vbattle_contest.standings import Grade, as_csv
from vbattle_gui.contest.leaderboard import Board

_PUBLIC_COLUMNS = {
    *("rank", "login", "status", "score", "wins", "losses", "draws", "sha256", "image"),
    *("elo", "elo_low", "elo_high", "forfeits"),
}


def board_csv(board: Board, grades: list[Grade], public_names: Mapping[str, str] | None) -> bytes:
    """Return the grades in the board's order, with its ranks and results.

    Without `public_names` it is the organiser's copy, which hides nothing.
    """
    unplaced = {row.login: row for row in grades}
    rows = []
    for place in board.places:
        row = unplaced.pop(place.entrant, None) or Grade(None, place.entrant, place.entrant, "")
        row.rank = place.rank
        if place.score and place.rating:
            row.set_results(place.score, place.rating)
        if place.role != "entrant":
            row.status = place.role
        elif board.kind == "ladder":
            row.status = "rated" if place.score else "no battles"
        rows.append(row)
    if public_names is not None:
        return as_csv(_public_part(row, public_names.get(row.login, row.login)) for row in rows)
    return as_csv([*rows, *(unplaced.values() if board.kind == "graded" else ())])


def _public_part(row: Grade, name: str) -> Grade:
    return Grade(name=name, **{k: v for k, v in asdict(row).items() if k in _PUBLIC_COLUMNS})
