"""The bundled scenarios' first battles as exported pages, in one tab that many tests share."""

import functools
import itertools
import subprocess

from tests.support.viewer_battles import vbattle
from vbattle_gui.export import write_page
from vbattle_recorder.store import Store
from vbattle_schemas.events import describe_all

DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 844}

NO_WEBGL = """
    const real = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind) {
        return kind === "2d" ? real.call(this, kind) : null;
    };
"""

# Keeps what was last painted on each 2D canvas. Tests of that need no 3D picture, which is slow.
RECORD_CANVASES = """
    for (const name of ["drawArraysInstanced", "drawElementsInstanced"]) {
        WebGL2RenderingContext.prototype[name] = () => {};
    }
    for (const name of ["reset", "fillText", "fillRect", "moveTo", "roundRect"]) {
        const real = CanvasRenderingContext2D.prototype[name];
        CanvasRenderingContext2D.prototype[name] = function (...values) {
            if (name === "reset") this.canvas.painted = [];
            this.canvas.painted?.push([name, ...values]);
            return real.apply(this, values);
        };
    }
"""


def events_of(replay, kind):
    events = enumerate(describe_all(replay.setup, replay.events.tolist()))
    return [event | {"index": index} for index, event in events if event["kind"] == kind]


@functools.cache
def bundled_battle(name, folder):
    """A scenario's first battle: its replay and its page's address. It is played only once."""
    database, file = folder / f"{name}.db", folder / f"{name}.html"
    options = ["--battles", 1, "--series", 1, "--set", "swap_sides=false", "--db", database]
    subprocess.run(vbattle("run", name, *options), cwd=folder, check=True, capture_output=True)
    with Store(database) as store:
        replay = store.replay(store.run().key, 0, 0)
    write_page(replay, file)
    return replay, file.as_uri()


class BattlePages:
    """A tab that shows bundled battles. It loads a page only if it is not already there."""

    def __init__(self, page, folder):
        self.page = page
        self.folder = folder
        self._visits = itertools.count()
        page.add_init_script(RECORD_CANVASES)

    def replay(self, name):
        return bundled_battle(name, self.folder)[0]

    def show(self, name, query, size=DESKTOP):
        self.page.set_viewport_size(size)
        self.page.goto(f"{bundled_battle(name, self.folder)[1]}#?{query}&{next(self._visits)}")
        self.page.wait_for_selector("canvas[data-time]")
        self.settle()
        return self.page

    def settle(self):
        """Wait until the page has been laid out and painted."""
        self.page.evaluate(
            "async () => { for (const _ of 'abc') await new Promise(requestAnimationFrame); }"
        )

    def painted(self, canvas, call):
        """The arguments of each such call in the canvas's latest painting."""
        self.settle()
        calls = self.page.locator(canvas).evaluate("canvas => canvas.painted")
        return [values for name, *values in calls if name == call]

    def texts(self, canvas):
        return [text for text, *_ in self.painted(canvas, "fillText")]
