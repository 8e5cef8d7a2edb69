"""The rows of a report's tables as text, which the terminal and the page share."""

from collections.abc import Mapping

from vbattle_analysis.captions import percent_interval
from vbattle_analysis.ratings import Rating
from vbattle_analysis.scores import Score
from vbattle_schemas.records.matches import MatchTotals

Row = dict[str, str]
"""One faction's figures, by the heading of each column."""


def match_row(totals: MatchTotals) -> Row:
    return {
        "Won": f"{totals.matches_won:,}",
        "Lost": f"{totals.matches_lost:,}",
        "Drawn": f"{totals.matches_drawn:,}",
        "Damage": f"{totals.damage:,}",
        "Score": f"{totals.score:,.1f}",
    }


def count_columns(score: Score) -> Row:
    """The counts in a row of the standings."""
    return {
        "Battles": f"{score.battles:,}",
        "Wins": f"{score.wins:,}",
        "Losses": f"{score.losses:,}",
        "Draws": f"{score.draws:,}",
    }


def rate_columns(score: Score) -> Row:
    """The percentages in a row of the standings."""
    return {
        "Points": f"{score.share_of_points:.1%}",
        "Won": f"{score.win_rate:.1%}",
        "95% interval": percent_interval(score) or "none",
    }


def rating_rows(ratings: Mapping[str, Rating]) -> dict[str, Row]:
    """Each faction's row, which names its group only if there are several."""
    has_groups = any(rating.group for rating in ratings.values())
    return {
        faction: {"Elo": f"{rating.elo:+z.0f}", "95% interval": rating.interval}
        | ({"Group": str(rating.group)} if has_groups else {})
        for faction, rating in ratings.items()
    }
