"""The jobs of a contest's commands that need no broker, and of its site's routes."""

import io
import json
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.scaling import inputs
from benchmarks.scaling.commands import add, vbattle
from benchmarks.scaling.inputs import Fields, stored
from benchmarks.scaling.jobs import Action, job
from benchmarks.scaling.routes import BATTLE, RUN, fetch, path_of
from vbattle_contest.folder import Contest
from vbattle_contest.site import hand_ins
from vbattle_contest.site.actions import FolderContestActions
from vbattle_contest.site.info import FolderContestInfo
from vbattle_gui.contest.visitors import ContestAccess
from vbattle_gui.server import Viewer
from vbattle_recorder.store import Store
from vbattle_schemas.files.contests import Round

ORGANISER_TOKEN = "o" * 32
LADDER, GRADED = Round(kind="ladder"), Round(kind="graded")
MANIFEST = {"tournament.yaml": b"factions: {mine: {mind: mind.py}}", "mind.py": b"pass"}


def played(fields: Fields, runs: int = 1, kind: Round = LADDER) -> Contest:
    """A contest whose entrants have played this tournament."""
    contest = inputs.new_contest(len(fields["factions"]), organiser_token=ORGANISER_TOKEN)
    shutil.copy(stored(fields, runs, kind), contest.database_url)
    return contest


def of_pairs(pairs: int) -> Contest:
    return played(inputs.pairs(pairs))


def of_entrants(entrants: int) -> Contest:
    return played(inputs.league(entrants, 2))


def of_warriors(warriors: int) -> Contest:
    fields = inputs.armies(warriors)
    factions = dict(zip(["e0", "e1"], fields["factions"].values(), strict=True))
    return played(fields | {"factions": factions})


def of_rounds(rounds: int) -> Contest:
    return played(inputs.league(2, 2), rounds, GRADED)


def files_of_project(count: int) -> dict[str, bytes]:
    return MANIFEST | {f"module{number}.py": b"# A comment.\n" * 200 for number in range(count)}


def with_hand_in(files: int) -> Contest:
    contest, project = of_entrants(2), files_of_project(files)
    hand_ins.accept(contest, "e0", [(name, io.BytesIO(text)) for name, text in project.items()])
    return contest


def with_log(lines: int) -> Contest:
    contest = of_entrants(2)
    with Store(contest.database_url) as store:
        log = contest.folder / "logs" / store.run().key / "e0.log"
    log.parent.mkdir(parents=True)
    log.write_text("a line of output\n" * lines)
    return contest


def roster(entrants: int) -> str:
    Path("roster.csv").write_text("name\n" + "".join(f"Entrant {n}\n" for n in range(entrants)))
    return "roster.csv cup"


def submissions(battles: int) -> str:
    inputs.new_contest(2)
    for login in ("e0", "e1"):
        vbattle(f"init handed-in/{login}")
    return f"cup handed-in --set battles={battles}"


def add_command(
    name: str, usual: int, unit: str, contest_for: Callable[[int], Contest], rest: str = ""
) -> None:
    def arguments(size: int) -> str:
        contest = contest_for(size)
        with Store(contest.database_url) as store:
            return f"{contest.folder} {path_of(rest, store)}"

    add(f"contest {name}", usual, unit, arguments)


add("contest init", 99, "entrants", roster)
add("contest check", 200, "files", lambda n: str(with_hand_in(n).hand_ins / "e0"))
add("contest grade", 500, "battles", submissions)
for name, rest in [
    *[("add", "Zoe"), ("entrants", ""), ("link", "--renew"), ("rename", "e1 Zoe")],
    *[("renew", "e1"), ("revoke", "e1"), ("set", "--names aliases"), ("update", "")],
]:
    add_command(name, 50, "entrants", of_entrants, rest)
for name, rest in [("rounds", ""), ("publish", ""), ("name-round", "{run} Final")]:
    add_command(name, 5, "rounds", of_rounds, rest)
add_command("delete-round", 500, "pairs", of_pairs, "{run}")


def as_form(files: dict[str, bytes]) -> tuple[bytes, str]:
    head = '--cut\r\nContent-Disposition: form-data; name="file"; filename="{}"\r\n\r\n'
    parts = (head.format(name).encode() + text + b"\r\n" for name, text in files.items())
    return b"".join(parts) + b"--cut--\r\n", "multipart/form-data; boundary=cut"


def add_route(
    route: str, usual: int, unit: str, contest_for: Callable[[int], Contest], post: object = None
) -> None:
    """`post` is the JSON to send, or a function that gives the files to send for a size."""

    @job(f"contest viewer: {route}", usual, unit)
    def steps(size: int) -> Iterator[Action]:
        contest = contest_for(size)
        token = ORGANISER_TOKEN if "organiser" in route else contest.entrants[0].token
        body = as_form(post(size)) if callable(post) else [json.dumps(post).encode()]
        with (
            Store(contest.database_url) as store,
            FolderContestActions(contest.folder, store) as actions,
            Viewer(store, ContestAccess(FolderContestInfo(contest, store), actions), 0) as viewer,
        ):
            fetch(viewer.port, "/")  # By now the server has started.
            path = f"{path_of(route, store)}?token={token}&entrant=e0"
            yield partial(fetch, viewer.port, path, *(() if post is None else body))


for route in ("/api/contest", "/api/rules", "/api/practice.json", "/api/own", "/api/organiser"):
    add_route(route, 50, "entrants", of_entrants)
for part in ("", "/meetings", "/standings.csv", "/battles", "/own"):
    add_route(RUN + part, 500, "pairs", of_pairs)
for suffix in ("", ".html", ".vbr"):
    add_route(BATTLE + suffix, 500, "warriors", of_warriors)
add_route(RUN + "/log", 5000, "lines", with_log)
add_route("/api/own/alias", 50, "entrants", of_entrants, {"alias": "Zoe"})
add_route("/api/own/hand-in", 50, "files", lambda _: of_entrants(2), files_of_project)
add_route("/api/organiser/hand-ins/{login}.zip", 200, "files", with_hand_in)
add_route("/api/organiser/grade", 50, "entrants", of_entrants, {})
_OPTIONS = {"baselines": [], "deadline": None, "real_names": False}
add_route("/api/organiser/options", 50, "entrants", of_entrants, _OPTIONS)
add_route("/api/organiser/entrants/{login}", 50, "entrants", of_entrants, {"name": "Zoe"})
add_route("/api/organiser/runs/{run}", 5, "rounds", of_rounds, {"published": True})
add_route("/api/organiser/runs/{run}/delete", 500, "pairs", of_pairs, {})
