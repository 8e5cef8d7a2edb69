"""Starter projects, made as a user makes them, and the programs built from them."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.paths import ROOT
from tests.support.services import missing
from vbattle_runner.scaffold import MIND_FILES

GSON = Path("/usr/share/java/gson.jar")
PROGRAMS = ["javascript", "java", "go"]
SLOW_TICK, SLOW_SECONDS = -7, 2.5

_TOOLS = {
    "javascript": ("node", "nodejs"),
    "java": ("javac", "default-jdk-headless libgoogle-gson-java"),
    "go": ("go", "golang-go"),
}
# What to put after which line of a mind, so that it thinks for long at a tick that no battle has.
_DELAYS = {
    "javascript": (
        "export function decide(view) {",
        f"if (view.tick === {SLOW_TICK}) "
        f"Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, {SLOW_SECONDS * 1000});",
    ),
    "java": (
        "Order decide(View view) {",
        f"if (view.tick() == {SLOW_TICK}) "
        f"java.util.concurrent.locks.LockSupport.parkNanos({int(SLOW_SECONDS * 1e9)}L);",
    ),
    "go": (
        "func Decide(view View) Order {",
        f"\nif view.Tick == {SLOW_TICK} {{ time.Sleep({int(SLOW_SECONDS * 1e9)}) }}",
    ),
}

# What to put there too, so that the mind fails with the text of its option `fail`.
_FAILURES = {
    "javascript": "if (view.options.fail) throw new Error(view.options.fail);",
    "java": 'if (view.options().containsKey("fail")) '
    'throw new IllegalStateException(view.options().get("fail").getAsString());',
    "go": '\nif text, given := view.Options["fail"]; given { panic(text) }',
}

# And so that, with the option `survey`, it prints what `test_starters_view.Surveyor` records.
# It looks at the cells from (-5, -5) to (14, 14).
_SURVEYS = {
    "javascript": """
if (view.options.survey) {
  const ids = (fighters) => fighters.map((each) => each.id);
  const print = (...values) => console.log(JSON.stringify([view.tick, view.me.id, ...values]));
  print(ids(view.allies), ids(view.ghosts), ids(view.targets("shoot")), view.targetCells("move"));
  for (let index = 0; index < 400; index++) {
    const cell = [Math.floor(index / 20) - 5, (index % 20) - 5];
    if (!view.map.has(cell)) continue;
    print(cell, view.map.neighbours(cell), view.map.terrain(cell).mobility, view.map.smoky(cell),
      view.distance(cell), view.inSight(view.me, cell), view.route(cell));
  }
  return "rest";
}""",
    "java": """
if (view.options().containsKey("survey")) {
    java.util.function.Function<List<Fighter>, Object> ids =
            fighters -> fighters.stream().map(Fighter::id).toList();
    System.out.println(GSON.toJson(List.of(view.tick(), view.me().id(), ids.apply(view.allies()),
            ids.apply(view.ghosts()), ids.apply(view.targets("shoot")), view.targetCells("move"))));
    for (int index = 0; index < 400; index++) {
        var cell = new Cell(index / 20 - 5, index % 20 - 5);
        if (!view.map().has(cell)) continue;
        System.out.println(GSON.toJson(new Object[] {view.tick(), view.me().id(), cell,
                view.map().neighbours(cell), view.map().terrain(cell).mobility(),
                view.map().smoky(cell), view.distance(cell), view.inSight(view.me().cell(), cell),
                view.route(cell)}));
    }
    return new Order("rest");
}""",
    "go": """
if view.Options["survey"] != nil {
    ids := func(fighters []*Fighter) []int {
        found := []int{}
        for _, each := range fighters { found = append(found, each.ID) }
        return found
    }
    print := func(values ...any) {
        println(string(encode(append([]any{view.Tick, view.Actor}, values...))))
    }
    print(ids(view.Allies()), ids(view.Ghosts()), ids(view.Targets("shoot")),
        append([]Cell{}, view.TargetCells("move")...))
    for index := 0; index < 400; index++ {
        cell := Cell{index/20 - 5, index%20 - 5}
        if !view.Map.Has(cell) { continue }
        print(cell, view.Map.Neighbours(cell), view.Map.Terrain(cell).Mobility,
            view.Map.Smoky(cell), view.Distance(cell), view.InSight(view.Me().Cell, cell),
            view.Route(cell))
    }
    return Order{Verb: "rest"}
}""",
}


def vbattle(*arguments, cwd, broker=None):
    """Run the `vbattle` command to its end, with this broker's URL or none in its environment."""
    environment = {key: value for key, value in os.environ.items() if key != "VBATTLE_BROKER"}
    environment |= {"VBATTLE_BROKER": broker} if broker else {}
    command = [sys.executable, "-m", "vbattle", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def init(folder, language):
    """Write a starter project with `vbattle init`. The language's tools must be installed."""
    if language in _TOOLS:
        program, packages = _TOOLS[language]
        if not shutil.which(program) or (language == "java" and not GSON.exists()):
            missing(f"The {language} starter needs: sudo apt install {packages}")
    made = vbattle("init", folder, "--language", language, cwd=folder.parent)
    assert made.returncode == 0, made.stderr
    return folder


def perl():
    """The command of the protocol page's example."""
    if not shutil.which("perl"):
        missing("The Perl example needs: sudo apt install perl")
    return ["perl", "-w", str(ROOT / "examples/mind.pl")]


def build(folder, language):
    """Makes a project and compiles it, as its Dockerfile does. Returns the command that runs it."""
    source = init(folder, language) / MIND_FILES[language]
    line, delay = _DELAYS[language]
    text = source.read_text().replace("package main\n", 'package main\nimport "time"\n')
    assert line in text
    source.write_text(text.replace(line, line + delay + _FAILURES[language] + _SURVEYS[language]))
    if language == "go":
        subprocess.run(["go", "build", "-o", "mind", "."], cwd=folder, check=True)
        return [str(folder / "mind")]
    if language == "java":
        sources = folder.glob("src/*.java")
        subprocess.run(["javac", "-cp", GSON, "-d", folder / "classes", *sources], check=True)
        return ["java", "-XX:TieredStopAtLevel=1", "-cp", f"{folder}/classes:{GSON}", "Main"]
    return ["node", str(folder / "main.js")]


@contextlib.contextmanager
def running(command, settings):
    """A process with these settings in its environment, which is killed afterwards."""
    process = subprocess.Popen(
        command, env=os.environ | settings, stderr=subprocess.PIPE, text=True
    )
    with process:
        try:
            yield process
        finally:
            process.kill()
