"""The bundle that a cluster is sent: a job, and the user's files that it needs."""

import os
import pickle
from dataclasses import replace
from pathlib import Path

import cloudpickle  # type: ignore[import-untyped]
from pydantic import JsonValue

from vbattle_runner.minds.factory import memory_owner
from vbattle_runner.minds.user_code import split_reference
from vbattle_runner.play.plan import RunPlan
from vbattle_runner.tournament.user_files import files_named, user_files
from vbattle_runner.workers.pool import Job
from vbattle_schemas.errors import InputError

_MOST_BYTES = 1 << 30


def pack(job: Job) -> bytes:
    """Pickle a job with its files, and with any classes that a script defines.

    Raises InputError if the minds cannot be sent.
    """
    plans, function = job.plans, job.function
    if any((role.spec.use or "").startswith("__main__:") for p in plans for role in p.roles.all):
        raise InputError("for a cluster, name a script's own mind as file.py:Class")
    needed = user_files(plans, function)
    if isinstance(function, str):
        function = _relative(function, Path.cwd(), Path.cwd())
    sizes = {path: path.stat().st_size for path in needed.code | needed.parameters | needed.data}
    if sum(sizes.values()) > _MOST_BYTES:
        raise InputError(
            f"the minds' files are over the {_MOST_BYTES >> 30} GiB that can be sent to a cluster. "
            f"The largest is {max(sizes, key=sizes.__getitem__)}"
        )
    folders = [_parts(plan.loaded.folder) for plan in plans]
    try:
        files = {_parts(path): path.read_bytes() for path in sizes}
        # So that a link to a mind's file still has that file's neighbours beside it.
        for path in needed.code:
            beside = path.resolve().parent
            for other in sizes if beside != path.parent else ():
                if other.is_relative_to(beside):
                    files[_parts(path.parent / other.relative_to(beside))] = files[_parts(other)]
        portable = replace(job, plans=[*map(_with_relative_paths, plans)], function=function)
        pickled = cloudpickle.dumps(portable)
    except (OSError, TypeError, pickle.PicklingError) as error:
        raise InputError(f"the minds cannot be sent to the cluster: {error}") from error
    return pickle.dumps((files, folders, _parts(Path.cwd()), pickled))


def unpack(bundle: bytes, root: Path) -> Job:
    """Write the files below `root`, laid out as on the user's machine, and return the job.

    The working folder becomes the copy of the user's.
    """
    files, folders, current, pickled = pickle.loads(bundle)
    for parts, content in files.items():
        path = root.joinpath(*parts)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    for parts in (*folders, current):
        root.joinpath(*parts).mkdir(parents=True, exist_ok=True)
    os.chdir(root.joinpath(*current))
    try:
        job: Job = pickle.loads(pickled)
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"a mind's class cannot be loaded ({error}). Install its module on the workers, or "
            "name it in the tournament as file.py:Class"
        ) from error
    plans = [
        replace(plan, loaded=replace(plan.loaded, folder=root.joinpath(*folder)))
        for plan, folder in zip(job.plans, folders, strict=True)
    ]
    return replace(job, plans=plans)


def _parts(path: Path) -> tuple[str, ...]:
    return Path(os.path.normpath(path)).parts[1:]


def _with_relative_paths(plan: RunPlan) -> RunPlan:
    folder, roles = plan.loaded.folder, []
    for role in plan.roles.all:
        spec = role.spec
        changes = {key: _relative(value, Path.cwd(), folder) for key, value in spec.options.items()}
        changes |= {key: _relative(getattr(spec, key), folder, folder) for key in ("use", "load")}
        changes["memory"] = memory_owner(role)
        roles.append(replace(role, spec=spec.model_copy(update=changes)))
    return replace(plan, roles=replace(plan.roles, all=roles))


def _relative(value: JsonValue, start: Path, folder: Path) -> JsonValue:
    """`value`, with absolute paths to files made relative to `start`, or for code to `folder`."""
    if isinstance(value, dict):
        return {key: _relative(each, start, folder) for key, each in value.items()}
    if isinstance(value, list):
        return [_relative(each, start, folder) for each in value]
    if not isinstance(value, str):
        return value
    source = split_reference(value)[0]
    if not (Path(source).is_absolute() and files_named(source, folder)):
        return value
    start = folder if source.endswith(".py") else start
    return Path(os.path.relpath(source, start)).as_posix() + value.removeprefix(source)
