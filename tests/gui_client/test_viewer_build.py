"""The page's sources and its build."""

import os
import shutil
import subprocess
import sys

from gui_client.write_types import WEB, generated_files
from tests.support.services import missing


def test_the_generated_types_are_current():
    if not (WEB / "node_modules").exists():
        missing("The page's tools are not installed. Run: python gui_client/build_page.py")
    for path, text in generated_files().items():
        assert path.read_text(encoding="utf-8") == text, "run: python gui_client/write_types.py"


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (WEB / "package-lock.json").read_text(encoding="utf-8")


def test_without_npm_the_build_only_warns(tmp_path):
    shutil.copy(WEB.parent / "build_page.py", tmp_path)
    shutil.copytree(WEB, tmp_path / "web", ignore=shutil.ignore_patterns("node_modules"))
    command = [sys.executable, "-c", "from build_page import build_page; print(build_page())"]
    without_npm = os.environ | {"PATH": str(tmp_path)}
    result = subprocess.run(command, cwd=tmp_path, env=without_npm, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "False\n")
    assert "npm is not installed" in result.stderr
