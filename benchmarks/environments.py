"""The RL environments beside SMAX and MAgent2. Rates are per second of CPU time, unless marked.

As for the peers, every side takes random actions, observations and resets are timed, and start-up
is not. The peers count each living agent on each step. For the environments that observe them all,
so does this. For `decision_env` it counts only the warriors that must decide.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

import vbattle
from benchmarks.common import Figures, measure, medians, peer, report, with_ratios

SECONDS = 3
WARM_UP = 300_000  # Decisions or observations. The first battles on each map survey it.


def decisions(battles: int, **options: Any) -> Iterator[int]:
    """Yields the decisions made in each step."""
    env = vbattle.decision_env("skirmish-3v3-v1", battles, control="all", **options)
    env.reset(seed=0)
    while True:
        before = env.decisions
        env.step(env.sample_actions())
        yield env.decisions - before


def vector(battles: int) -> Iterator[int]:
    """Yields the living agents that are observed in each step, as `parallel` does."""
    env = vbattle.vector_env("skirmish-3v3-v1", battles, control="all")
    env.reset(seed=0)
    while True:
        *_, info = env.step(env.sample_actions())
        yield int(np.count_nonzero(info["alive"]))


def parallel() -> Iterator[int]:
    env = vbattle.parallel_env("battle-80v80-v1", control="all")
    env.reset(seed=0)
    while True:
        while env.agents:
            *_, infos = env.step(env.sample_actions())
            yield sum(map(itemgetter("alive"), infos.values()))
        env.reset()


DECISIONS = "decisions/s: decision_env"
VECTOR, PARALLEL = "observed agents/s: vector_env", "observed agents/s: parallel_env"
WORKLOADS: dict[str, Callable[[], Iterator[int]]] = {
    DECISIONS: partial(decisions, 256),  # As many battles as the peer steps at once.
    VECTOR: partial(vector, 256),
    PARALLEL: parallel,
}
PEERS = {DECISIONS: "smax-3m", VECTOR: "smax-3m", PARALLEL: "magent2-pettingzoo"}
ONE_PROCESS = "decisions/s by the wall clock: decision_env, one process"
TWO_PROCESSES = "decisions/s by the wall clock: decision_env, two processes"
RATIOS = {
    f"ratio: {name.partition(': ')[2]} to {rival}": (name, f"decisions/s: {rival}")
    for name, rival in PEERS.items()
} | {"ratio: two processes to one": (TWO_PROCESSES, ONE_PROCESS)}


def time_workload(name: str) -> dict[str, float]:
    steps = WORKLOADS[name]()
    count = 0
    while count < WARM_UP:
        count += next(steps)
    count = 0
    wall_start, cpu_start = time.perf_counter(), time.process_time()
    while (wall := time.perf_counter() - wall_start) < SECONDS:
        count += next(steps)
    return {"cpu": count / (time.process_time() - cpu_start), "wall": count / wall}


def time_first_reset() -> float:
    env, start = vbattle.vector_env("skirmish-3v3-v1", 1024), time.process_time()
    env.reset(seed=0)
    return 1000 * (time.process_time() - start)


def in_a_process(name: str) -> dict[str, float]:
    return measure([sys.executable, "-m", "benchmarks.environments", "--time", name]).output


def one_round() -> Figures:
    rates = {name: in_a_process(name) for name in WORKLOADS}
    figures = {name: rate["cpu"] for name, rate in rates.items()}
    figures |= {f"decisions/s: {name}": peer(name, SECONDS) for name in sorted({*PEERS.values()})}
    figures["ms: the first reset of 1,024 battles"] = time_first_reset()
    with ThreadPoolExecutor(2) as pool:
        together = sum(each["wall"] for each in pool.map(in_a_process, [DECISIONS] * 2))
    return figures | {ONE_PROCESS: rates[DECISIONS]["wall"], TWO_PROCESSES: together}


def main() -> None:
    if "--time" in sys.argv:
        print(json.dumps(time_workload(sys.argv[-1])))
    else:
        report(with_ratios(medians(one_round), RATIOS))


if __name__ == "__main__":
    main()
