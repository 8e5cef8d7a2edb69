"""Reads the manual's pages for the tests: their examples, commands, tables and links."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from tests.support.paths import ROOT

_MARKDOWN = MarkdownIt().enable("table")


class Example(NamedTuple):
    """A fenced block. `file` is from its `title="a.py"` or a first line of `# a.py`, or None."""

    language: str
    file: str | None
    text: str


class Page:
    """One Markdown file, given by its path from the top of the checkout."""

    def __init__(self, path):
        self.path = ROOT / path
        self.text = self.path.read_text("utf-8")
        self._tree = SyntaxTreeNode(_MARKDOWN.parse(self.text))
        self.examples = [_example(node) for node in self._nodes("fence")]

    def __str__(self):
        return self.path.relative_to(ROOT).as_posix()

    def blocks(self, language):
        """The text of each example in this language, in the page's order."""
        return [example.text for example in self.examples if example.language == language]

    def write_files(self, folder="."):
        """Writes each example that names a file into the folder, and returns the names."""
        files = {example.file: example.text for example in self.examples if example.file}
        for name, text in files.items():
            Path(folder, name).write_text(text, "utf-8")
        return list(files)

    def commands(self, inline=False):
        """The arguments of each `vbattle` command in `sh` blocks, and with `inline` in prose."""
        lines = "".join(self.blocks("sh")).replace("\\\n", "").splitlines()
        if inline:
            lines += [node.content for node in self._nodes("code_inline")]
        ours = [line for line in lines if line.startswith("vbattle ")]
        return [shlex.split(line, comments=True)[1:] for line in ours]

    def rows(self, heading):
        """The rows, as lists of Markdown cells, of each table whose first column has this head."""
        found = []
        for table in self._nodes("table"):
            head, *body = [
                [cell.children[0].content for cell in row] for part in table for row in part
            ]
            if head[0] == heading:
                found += body
        return found

    def links(self):
        """The target of each link and image, apart from web addresses."""
        nodes = self._nodes("link", "image")
        targets = [unquote(node.attrs.get("href") or node.attrs["src"]) for node in nodes]
        return [target for target in targets if not re.match("https?:", target)]

    def anchors(self):
        """The anchor that GitHub gives each heading."""
        headings = [node.children[0].content.lower() for node in self._nodes("heading")]
        return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}

    def _nodes(self, *types):
        return [node for node in self._tree.walk() if node.type in types]


def all_pages():
    """The README, the manual, and the reports of the experiments."""
    paths = [*ROOT.glob("docs/**/*.md"), *ROOT.glob("experiments/*.md")]
    return [Page(path) for path in ["README.md", *sorted(paths)]]


def run_example(code):
    """Runs a Python example as a script, in this process, and returns its global variables."""
    variables = {"__name__": "__main__"}
    exec(code, variables)
    return variables


def _example(fence):
    language, _, attributes = fence.info.partition(" ")
    named = re.match(r'title="(.+)"', attributes) or re.match(r"# (\S+\.\w+)\n", fence.content)
    return Example(language, named and named[1], fence.content)
