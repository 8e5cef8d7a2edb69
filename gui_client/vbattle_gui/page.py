"""The built page: where its files are, and the HTML that loads them."""

from pathlib import Path

from vbattle_schemas.errors import VBattleError

STATIC = Path(__file__).parent / "static"
SCRIPT = STATIC / "viewer.js"
STYLE = STATIC / "viewer.css"
LICENCES = STATIC / "licences.txt"

BASE_POLICY = (
    "default-src 'none'; img-src data:; font-src data:; base-uri 'none'; form-action 'none'; "
    "require-trusted-types-for 'script'"
)
"""The Content Security Policy of any page, before its own script and style are allowed."""

_ICON = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E"
    "%3Cpath d='M8 0l7 4v8l-7 4-7-4V4z' fill='%23ffcf6b'/%3E%3C/svg%3E"
)


def require_page() -> None:
    """Raise VBattleError, with the remedy, if the page has not been built."""
    if not (SCRIPT.exists() and STYLE.exists()):
        raise VBattleError(
            "the viewer's page was not built when vBattle was installed, because that needs npm. "
            "Install Node.js 20.19 or later. Then, in the vBattle checkout, run: "
            'pip install ".[view]"'
        )


def html(head: str, body: str) -> str:
    """Return the page's HTML. `head` and `body` are markup, so escape any user's text in them."""
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>vBattle</title>
<link rel="icon" href="{_ICON}">
{head}
</head>
<body>
<noscript>The vBattle viewer needs JavaScript.</noscript>
<div id="app"></div>
{body}
</body>
</html>
"""
