"""docs/reference/commands.md is what its generator writes, and omits nothing."""

import re
import runpy

from tests.support.manual import Page
from tests.support.paths import ROOT

PAGE = Page("docs/reference/commands.md")


def test_the_page_is_up_to_date():
    expected = runpy.run_path(str(ROOT / "docs/write_commands.py"))["render"]()
    assert expected == PAGE.text, f"{PAGE} is stale: run `python docs/write_commands.py`"


def test_the_page_has_every_public_flag_default_and_variable():
    sections = dict(section.split("\n", 1) for section in PAGE.text.split("\n## ")[1:])
    snapshot = (ROOT / "tests/formats/snapshot/commands.txt").read_text("utf-8")
    facts = re.findall(r"^(vbattle(?: [a-z]+)+) (--[\w-]+)(.*)", snapshot, re.MULTILINE)
    assert len(facts) > 100
    for command, flag, rest in facts:
        [row] = re.findall(rf"^\| `(?:-\w, )?{flag}[ `].*", sections[command], re.MULTILINE)
        for default, variable in re.findall(r"\(default (.*)\)|reads \$(\w+)", rest):
            assert f"`{default or variable}`" in row
