"""The viewer's costs: opening, playing and seeking in a large replay, and paging a long list.

Run `python -m benchmarks.viewer [--json] [--replay-only]`. It needs Chromium on the PATH, and the
built page.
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

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.common import report
from vbattle_gui.server import Viewer
from vbattle_recorder.store import Store

FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing"]
REPEATS = 200
SEEKS = 40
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

FRAMES = 120
VIEWS = {
    "from afar, with the charts": "",
    "from afar, with the timeline": "&panel=actions",
    "close up, with a warrior selected": "&panel=actions&warrior=300&camera=follow",
}

# Without a graphics card, drawing would take most of each frame, and the frames would be few.
SKIP_DRAWING = """() => {
    const skip = (context, names) => names.forEach((name) => (context.prototype[name] = () => {}));
    skip(WebGL2RenderingContext, ["clear", "drawArraysInstanced", "drawElementsInstanced"]);
    skip(CanvasRenderingContext2D, ["fill", "stroke", "fillRect", "fillText", "strokeText"]);
    skip(CanvasRenderingContext2D, ["drawImage"]);
}"""

# Each frame moves the battle on as far as it would at 60 frames a second, however long it takes.
PLAY_FRAMES = """async (frames) => {
    let now = performance.now();
    performance.now = () => now;
    const toggle = () => dispatchEvent(new KeyboardEvent("keydown", { key: " " }));
    toggle();
    for (let frame = 0; frame < frames; frame++) {
        await new Promise(requestAnimationFrame);
        now += 1000 / 60;
    }
    toggle();
    delete performance.now;
}"""


def run(tournament: str, battles: int, database: Path) -> str:
    command = [sys.executable, "-m", "vbattle", "run", tournament, "--json", "--seed", "1"]
    options = ["--battles", str(battles), "--series", "1", "--db", str(database)]
    return str(json.loads(subprocess.check_output([*command, *options]))["run"])


def time_opening(browser: Browser, page: Page, link: str) -> dict[str, float]:
    """The time from a link to the first picture, and what the server and browser spend on it."""
    devtools = browser.new_browser_cdp_session()

    def processor_seconds() -> float:
        processes = devtools.send("SystemInfo.getProcessInfo")["processInfo"]
        return time.process_time() + float(sum(process["cpuTime"] for process in processes))

    spent, start = processor_seconds(), time.perf_counter()
    page.goto(link)
    page.wait_for_selector("canvas[data-time]", timeout=300_000)
    return {
        "seconds to open": time.perf_counter() - start,
        "processor seconds to open": processor_seconds() - spent,
    }


def time_frames(page: Page) -> float:
    """The mean milliseconds of processor time that a frame takes of the page's main thread."""
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def seconds() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))

    page.evaluate(PLAY_FRAMES, FRAMES // 4)  # Lets the browser compile the hot code.
    before = seconds()
    page.evaluate(PLAY_FRAMES, FRAMES)
    spent = seconds() - before
    devtools.detach()
    return 1000 * spent / FRAMES


def time_replay(database: Path) -> dict[str, float]:
    key = run("melee", 1, database)
    with Store(database) as store, Viewer(store, port=0) as viewer, sync_playwright() as playwright:
        replay = store.replay(key, 0, 0)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page()
        link = f"{viewer.link(key)}/battles/0/0"
        figures: dict[str, float] = {
            "warriors": len(replay.setup.seats),
            "events": len(replay.events),
        }
        figures |= time_opening(browser, page, f"{link}?t=0")
        page.evaluate(SKIP_DRAWING)
        page.evaluate(TIME_SEEKS, SEEKS // 4)  # Lets the browser compile the hot code.
        early, late = page.evaluate(TIME_SEEKS, SEEKS)
        figures["ms to seek in the first quarter"] = statistics.median(early)
        figures["ms to seek in the last quarter"] = statistics.median(late)
        for name, query in VIEWS.items():
            page.goto(f"{link}?t=200{query}")
            figures[f"ms a frame {name}"] = time_frames(page)
        figures["draw calls close up"] = page.evaluate(
            "+document.querySelector('[data-time]').dataset.drawCalls"
        )
    return figures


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
        figures = time_replay(database)
        report(figures if "--replay-only" in sys.argv else figures | time_pages(database))


if __name__ == "__main__":
    main()
