"""The manual's links lead somewhere, its index is complete, and its short examples run."""

import re

import pytest

from tests.support.manual import Page, all_pages, run_example
from tests.support.paths import DOCS


def targets(page):
    """Each link's text, the file that it leads to, and its anchor."""
    for link in page.links():
        file, _, anchor = link.partition("#")
        yield link, (page.path.parent / file).resolve() if file else page.path, anchor


@pytest.mark.parametrize("page", all_pages(), ids=str)
def test_links_lead_somewhere(page):
    broken = [
        link
        for link, file, anchor in targets(page)
        if not file.exists() or (anchor and anchor not in Page(file).anchors())
    ]
    assert broken == []


def test_the_index_lists_every_page():
    index = Page("docs/index.md")
    listed = {file for _, file, _ in targets(index)}
    assert set(DOCS.rglob("*.md")) - listed == {index.path}


def test_every_picture_is_shown():
    shown = {file for page in all_pages() for _, file, _ in targets(page)}
    assert set((DOCS / "images").iterdir()) - shown == set()


def test_the_readme_s_mind_wins_as_often_as_it_says(capsys):
    [code] = Page("README.md").blocks("python")
    assert run_example(code)["results"].faults == []
    assert code.endswith(f": {capsys.readouterr().out}")


def test_the_tournament_example_prints_its_wins_and_digest(capsys):
    [code] = Page("docs/guides/tournaments.md").blocks("python")
    run_example(code)
    wins = re.fullmatch(r"(\d+) [0-9a-f]{16}\n", capsys.readouterr().out)[1]
    assert 250 < int(wins) <= 500
