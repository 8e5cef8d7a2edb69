"""Whether the viewer's costs stay flat: seeking in a long replay, and paging a long list.

Run `python -m benchmarks.viewer [--json]`. It needs Chromium on the PATH, and the built page.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.common import report
from vbattle_gui.server import Viewer
from vbattle_recorder.store import Store

REPEATS = 200
PAGED = (2_000, 2_000_000)

# Seeks alternate between the first and the last quarter, so that each starts from a keyframe.
# A time covers the state, the score, the inspector and the log. It leaves out drawing, whose cost
# depends on the graphics card and not on the seek.
TIME_SEEKS = """async (repeats) => {
    const slider = document.querySelector("input[type=range]");
    const seek = async (share) => {
        slider.value = share * slider.max;
        const start = performance.now();
        slider.dispatchEvent(new Event("input"));
        await null;
        return performance.now() - start;
    };
    const [early, late] = [[], []];
    for (let n = 0; n < repeats; n++) {
        early.push(await seek((0.25 * n) / repeats));
        late.push(await seek(0.75 + (0.25 * n) / repeats));
    }
    return [early, late];
}"""


def run(tournament: str, battles: int, database: Path) -> str:
    command = [sys.executable, "-m", "vbattle", "run", tournament, "--json", "--seed", "1"]
    options = ["--battles", str(battles), "--series", "1", "--db", str(database)]
    return str(json.loads(subprocess.check_output([*command, *options]))["run"])


def time_seeks(database: Path) -> dict[str, float]:
    key = run("melee", 1, database)
    with Store(database) as store, Viewer(store, port=0) as viewer, sync_playwright() as playwright:
        replay = store.replay(key, 0, 0)
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
        ).new_page()
        page.goto(f"{viewer.link(key)}/battles/0/0?t=0")
        page.wait_for_selector("canvas[data-time]", timeout=300_000)
        page.evaluate(TIME_SEEKS, REPEATS // 4)  # Lets the browser compile the hot code.
        early, late = page.evaluate(TIME_SEEKS, REPEATS)
        draw_calls = int(page.evaluate("document.querySelector('canvas').dataset.drawCalls"))
    return {
        "warriors": len(replay.setup.seats),
        "events": len(replay.events),
        "draw calls": draw_calls,
        "ms to seek in the first quarter": statistics.median(early),
        "ms to seek in the last quarter": statistics.median(late),
    }


def time_pages(database: Path) -> dict[str, float]:
    keys = {battles: run("duel", battles, database) for battles in PAGED}
    figures = {}
    with Store(database) as store, Viewer(store, port=0) as viewer:
        winner = store.run().factions[0]
        for battles, key in keys.items():
            queries = {
                "the first page": "",
                "a late page": f"after_number={battles - 500}",
                "a late page of wins": f"after_number={battles - 500}&winner={winner}",
                "a page with replays": "has_replay=true",
            }
            for name, query in queries.items():
                url = f"{viewer.link()}api/runs/{key}/battles?{query}"
                figures[f"ms for {name} of {battles:,}"] = time_request(url, REPEATS)
            url = f"{viewer.link()}api/runs/{key}"
            figures[f"ms for the standings and curves of {battles:,}"] = time_request(url, 9)
    return figures


def time_request(url: str, repeats: int) -> float:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        with opener.open(url) as response:
            response.read()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "results.db")
        report(time_seeks(database) | time_pages(database))


if __name__ == "__main__":
    main()
