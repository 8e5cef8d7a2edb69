"""The manual's links lead somewhere, and the examples of its opening pages run."""

import re

import pytest

from tests.support.paths import ROOT
from tests.support.runs import vbattle_command

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert all(f"({page.relative_to(ROOT)})" in prose(PAGES[0]) for page in PAGES[1:])


@pytest.mark.parametrize(
    "name", ["README.md", "docs/guides/tournaments.md", "docs/guides/search.md"]
)
def test_the_python_example_runs_without_faults(name, capsys):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.DOTALL)
    exec(code, {"__name__": "example"})
    printed = capsys.readouterr().out
    assert printed
    assert not re.search(r"'faults': [1-9]", printed)


def test_the_first_experiment_goes_as_it_is_told(tmp_path):
    page = (ROOT / "docs/tutorials/first-experiment.md").read_text("utf-8")
    for name, text in re.findall(r'```\w+ title="(.*?)"\n(.*?)```', page, re.DOTALL):
        (tmp_path / name).write_text(text, "utf-8")
    said = ""
    for line in re.findall(r"^vbattle ([^#\n]*)", page, re.MULTILINE):
        done = vbattle_command(*line.split(), cwd=tmp_path)
        said += done.stdout + done.stderr
    assert "warning" not in said
    assert "terrains: plain, forest, hill, ford, water\n" in said
    [standings] = re.findall(r"```text\n(.*?)```", page, re.DOTALL)
    assert " ".join(standings.split()) in " ".join(said.replace("─", "").split())
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")

    bare = tmp_path / "study.yaml"
    bare.write_text(re.sub(r".*reward:.*\n", "", bare.read_text("utf-8")), "utf-8")
    warned = vbattle_command("run", bare.name, "--battles", "1", cwd=tmp_path).stderr
    assert re.search(r"warning: study.yaml:\d+: .*pupil may win too seldom", warned)
