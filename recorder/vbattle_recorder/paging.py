"""Readers of all of a run's battles, which fetch a page at a time."""

from collections.abc import Iterator

from vbattle_schemas.interfaces import ResultsReader
from vbattle_schemas.records.matches import POINT, MatchScore, Scoreboard
from vbattle_schemas.records.results import BattleFilter, Result, ResultArrays, Run

_PAGE = 10_000
_ARRAYS_PAGE = 60_000


def every_battle(
    source: ResultsReader, run: str, where: BattleFilter | None = None
) -> Iterator[Result]:
    """Each battle that passes the filter, by (series, number)."""
    after = None
    while page := source.battles(run, where, after=after, limit=_PAGE):
        yield from page
        after = page[-1].key


def every_page(source: ResultsReader, run: str, where: BattleFilter) -> Iterator[ResultArrays]:
    """The battles that pass the filter, by (series, number). There is at least one page."""
    after = None
    while True:
        yield (page := source.battle_arrays(run, where, after=after, limit=_ARRAYS_PAGE))
        if len(page.number) < _ARRAYS_PAGE:
            return
        after = int(page.series[-1]), int(page.number[-1])


def read_scoreboard(
    source: ResultsReader, run: Run, where: BattleFilter | None = None
) -> Scoreboard:
    """The totals of a run's matches, which are empty unless a match has several rounds."""
    board = Scoreboard(rounds=run.rounds)
    for battle in every_battle(source, run.key, where) if run.rounds > 1 else ():
        if battle.scores:
            scores = [round(score * POINT) for score in battle.scores]
            board.add(battle.series, battle.number, battle.lineup, battle.damage, scores)
    return board


def read_match(source: ResultsReader, run: Run, series: int, number: int) -> MatchScore | None:
    """How a battle's match stood after it, or None unless a match has several rounds."""
    if run.rounds == 1:
        return None
    first = number - number % run.rounds
    where = BattleFilter(series=series, start=first, stop=number + 1)
    scores = {battle.number: battle.scores for battle in every_battle(source, run.key, where)}
    return MatchScore.of(run.rounds, [scores.get(each, ()) for each in range(first, number + 1)])
