"""The RL environments beside SMAX and MAgent2. Rates are per second of CPU time, unless marked.

As for the peers, every side takes random actions, observations and resets are timed, and start-up
is not. Only a warrior that must decide counts as a decision: a busy one does not.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import vbattle
from benchmarks.common import Figures, measure, medians, peer, report, with_ratios

SECONDS = 3
WARM_UP_DECISIONS = 300_000  # The first battles on each map survey it.


def vector(battles: int, **options: Any) -> Iterator[int]:
    """Yields the decisions made in each step."""
    env = vbattle.vector_env("skirmish-3v3-v1", battles, control="all", **options)
    env.reset(seed=0)
    while True:
        before = env.decisions
        env.step(env.sample_actions())
        yield env.decisions - before


def parallel(**options: Any) -> Iterator[int]:
    env = vbattle.parallel_env("battle-80v80-v1", control="all", **options)
    env.reset(seed=0)
    while True:
        while env.agents:
            actions = env.sample_actions()
            env.step(actions)
            yield len(actions)
        env.reset()


WORKLOADS: dict[str, Callable[[], Iterator[int]]] = {
    "vector_env": partial(vector, 256),  # As many battles as the peer steps at once.
    "vector_env, 32 battles, copy=False": partial(vector, 32, copy=False),
    "parallel_env": parallel,
    "parallel_env, observe_busy=True": partial(parallel, observe_busy=True),
}
PEERS = {name: "smax-3m" if "vector" in name else "magent2-pettingzoo" for name in WORKLOADS}
ONE_PROCESS = "decisions/s by the wall clock: vector_env, one process"
TWO_PROCESSES = "decisions/s by the wall clock: vector_env, two processes"
RATIOS = {
    f"ratio: {name} to {rival}": (f"decisions/s: {name}", f"decisions/s: {rival}")
    for name, rival in PEERS.items()
} | {"ratio: two processes to one": (TWO_PROCESSES, ONE_PROCESS)}


def time_workload(name: str) -> dict[str, float]:
    steps = WORKLOADS[name]()
    decisions = 0
    while decisions < WARM_UP_DECISIONS:
        decisions += next(steps)
    decisions = 0
    wall_start, cpu_start = time.perf_counter(), time.process_time()
    while (wall := time.perf_counter() - wall_start) < SECONDS:
        decisions += next(steps)
    return {"cpu": decisions / (time.process_time() - cpu_start), "wall": decisions / wall}


def in_a_process(name: str) -> dict[str, float]:
    return measure([sys.executable, "-m", "benchmarks.environments", "--time", name]).output


def one_round() -> Figures:
    rates = {name: in_a_process(name) for name in WORKLOADS}
    figures = {f"decisions/s: {name}": rate["cpu"] for name, rate in rates.items()}
    figures |= {f"decisions/s: {name}": peer(name, SECONDS) for name in sorted({*PEERS.values()})}
    with ThreadPoolExecutor(2) as pool:
        together = sum(each["wall"] for each in pool.map(in_a_process, ["vector_env"] * 2))
    return figures | {ONE_PROCESS: rates["vector_env"]["wall"], TWO_PROCESSES: together}


def main() -> None:
    if "--time" in sys.argv:
        print(json.dumps(time_workload(sys.argv[-1])))
    else:
        report(with_ratios(medians(one_round), RATIOS))


if __name__ == "__main__":
    main()
