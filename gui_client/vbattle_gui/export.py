"""The export of a replay as one HTML file, which opens from disk and loads nothing else."""

import base64
import hashlib
from pathlib import Path

from vbattle_gui import page
from vbattle_gui.api_models import replay_json
from vbattle_schemas.atomic_write import writing_output
from vbattle_schemas.records.results import Replay


def write_page(replay: Replay, path: Path | str) -> None:
    """Write the replay's page to `path` atomically."""
    with writing_output(Path(path)) as temporary:
        temporary.write_text(page_text(replay), encoding="utf-8", newline="\n")


def page_text(replay: Replay) -> str:
    """Return the HTML of a page that holds the player and the replay.

    Raises VBattleError if the page has not been built.
    """
    page.require_page()
    script = page.SCRIPT.read_text(encoding="utf-8").replace("</script", r"<\/script")
    style = page.STYLE.read_text(encoding="utf-8")
    licences = page.LICENCES.read_text(encoding="utf-8")
    policy = f"{page.BASE_POLICY}; script-src {_csp_hash(script)}; style-src {_csp_hash(style)}"
    head = f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n<style>{style}</style>'
    # Without a "<", no name or note can end its element. The script comes first so that it can
    # report a file that was cut short.
    document = replay_json(replay).replace("<", r"\u003c")
    body = (
        f'<script type="text/plain" id="licences">{licences}</script>\n'
        f"<script>{script}</script>\n"
        f'<script type="application/json" id="replay">{document}</script>'
    )
    return page.html(head, body)


def _csp_hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
