"""The build of the viewer's page, from web/ into vbattle_gui/static/.

setup.py calls `build_page`, so this module needs only the standard library.
To build by hand: python gui_client/build_page.py
"""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

WEB = Path(__file__).resolve().parent / "web"
STATIC = WEB.parent / "vbattle_gui" / "static"
BUILD_STAMP = STATIC / "sources.sha256"
INSTALL_STAMP = WEB / "node_modules" / ".lock.sha256"


def build_page() -> bool:
    """Build the page if it is missing or stale, and return whether it is now current.

    A failure only prints a warning, because everything except the viewer works without the page.
    """
    if not WEB.exists():
        return BUILD_STAMP.exists()
    lock = WEB / "package-lock.json"
    sources = _digest([lock, *WEB.glob("*.ts"), *(WEB / "src").rglob("*.*")])
    if _is_stamped(BUILD_STAMP, sources):
        return True
    npm = shutil.which("npm")
    if npm is None:
        return _warn("npm is not installed (it comes with Node.js 20.19 or later)")
    try:
        if not _is_stamped(INSTALL_STAMP, _digest([lock])):
            subprocess.run([npm, "ci", "--include=dev"], cwd=WEB, check=True)
            INSTALL_STAMP.write_text(_digest([lock]))
        subprocess.run([npm, "run", "--silent", "build"], cwd=WEB, check=True)
    except subprocess.CalledProcessError as error:
        return _warn(f"npm {' '.join(error.cmd[1:])} failed (it needs Node.js 20.19 or later)")
    BUILD_STAMP.write_text(sources)
    return True


def _digest(files: list[Path]) -> str:
    """Hash the files' names and contents. File times are arbitrary in a checkout or an archive."""
    digest = hashlib.sha256()
    for file in sorted(files):
        digest.update(file.relative_to(WEB).as_posix().encode() + file.read_bytes())
    return digest.hexdigest()


def _is_stamped(stamp: Path, digest: str) -> bool:
    return stamp.exists() and stamp.read_text() == digest


def _warn(cause: str) -> bool:
    print(f"warning: the viewer's page was not built: {cause}", file=sys.stderr)
    return False


if __name__ == "__main__":
    sys.exit(0 if build_page() else 1)
