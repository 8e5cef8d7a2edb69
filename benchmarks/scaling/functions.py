"""The jobs of the public functions, and of the public classes that do work."""

import shutil
from collections.abc import Callable
from functools import partial
from typing import Any

import vbattle
from benchmarks.scaling import inputs
from benchmarks.scaling.inputs import Fields, stored
from benchmarks.scaling.jobs import Action, add_job

BENCHMARK = "skirmish-3v3-v1"
STEPS = 50


def add(
    name: str, usual: int, unit: str, arguments: Callable[[int], Fields], variant: str = ""
) -> None:
    """Add the job of a function. `arguments` prepares its input, and gives its keywords."""
    add_job(
        f"vbattle.{name}",
        usual,
        unit,
        lambda n: partial(getattr(vbattle, name), **arguments(n)),
        variant,
    )


def add_frame(table: str, usual: int, unit: str, fields_for: Callable[[int], Fields]) -> None:
    add("frame", usual, unit, lambda n: {"table": table, "db": stored(fields_for(n))}, table)


add("run", 20_000, "battles", lambda n: {"tournament": inputs.duels(n)})
add("run", 500, "pairs", lambda n: {"tournament": inputs.pairs(n)})
add(
    "compare",
    20,
    "series",
    lambda n: {"a": "wolf", "b": "q", "learn": 100, "min_battles": 100 * n, "max_battles": 100 * n},
)
add(
    "evolve",
    40,
    "battles in a trial",
    lambda n: {"mind": "fencer", "battles": n, "generations": 3, "judge_battles": 20, "seed": 1},
)
add("evaluate", 256, "battles", lambda n: {"benchmark": BENCHMARK, "mind": "soldier", "battles": n})
add("load_map", 10_000, "cells", lambda n: {"source": inputs.field(n)})
add(
    "delete",
    20_000,
    "battles",
    lambda n: {"run": "tournament", "db": shutil.copy(stored(inputs.duels(n)), ".")},
)
for table in ("battles", "sides", "curves"):
    add_frame(table, 20_000, "battles", inputs.duels)
for table in ("standings", "pairwise", "ratings"):
    add_frame(table, 500, "pairs", inputs.pairs)
for table in ("actions", "events", "states", "warriors"):
    add_frame(table, 300, "kept battles", inputs.kept_duels)


def vector_env(battles: int) -> None:
    env = vbattle.vector_env(BENCHMARK, battles)
    env.reset(seed=1)
    for _ in range(STEPS):
        env.step(env.sample_actions())


def decision_env(battles: int) -> None:
    env = vbattle.decision_env(BENCHMARK, battles)
    env.reset(seed=1)
    for _ in range(STEPS):
        env.step(env.sample_actions())


def gym_env(warriors: int) -> None:
    env = vbattle.gym_env(inputs.armies(warriors, ticks=1000))
    env.reset(seed=1)
    for _ in range(STEPS):
        env.step(env.action_masks().reshape(len(env.action_space.nvec), -1).argmax(axis=1))


def parallel_env(warriors: int) -> None:
    env = vbattle.parallel_env(inputs.armies(warriors, ticks=1000))
    seen, _ = env.reset(seed=1)
    for _ in range(STEPS):
        seen, *_ = env.step({agent: seen[agent]["action_mask"].argmax() for agent in env.agents})


def env(warriors: int) -> None:
    env = vbattle.env(inputs.armies(warriors, ticks=1000))
    env.reset(seed=1)
    for _ in env.agent_iter(10 * warriors):
        seen, _, terminated, truncated, _ = env.last()
        env.step(None if terminated or truncated else seen["action_mask"].argmax())


def smac_env(warriors: int) -> None:
    env = vbattle.smac_env(inputs.armies(warriors, ticks=1000), seed=1)
    env.reset()
    for _ in range(STEPS):
        env.get_obs(), env.get_state()
        env.step([available.index(1) for available in env.get_avail_actions()])


for play in (vector_env, decision_env):
    add_job(f"vbattle.{play.__name__}", 256, "battles", partial(partial, play))
for play in (gym_env, parallel_env, env, smac_env):
    add_job(f"vbattle.{play.__name__}", 160, "warriors", partial(partial, play))


def commanding(fields: Fields, think: Callable[[Any], object]) -> Action:
    """A battle in which the first decision of one warrior calls `think`."""

    class Thinker(vbattle.Mind):
        def decide(self, view: Any) -> str:
            if view.tick == 0 and view.id == 0:
                think(view)
            return "wait"

    return partial(vbattle.run, fields, minds={"red": Thinker}, strict=True)


def look_ahead(view: Any) -> None:
    model = vbattle.ForwardModel(view)
    for _ in range(STEPS):
        model = model.clone()
        for request in model.requests:
            model.apply(request, "wait")
        model.advance()


def survey(view: Any) -> object:
    ground, goal = vbattle.Survey(view), view.map.places["flag"][0]
    return ground.regions, ground.chokepoints, ground.route(view.me, goal), ground.times(goal)


class FirstAction(vbattle.PolicyMind):
    def act(self, observations: Any, masks: Any) -> Any:
        return masks.argmax(axis=1)


add_job(
    "vbattle.ForwardModel",
    1000,
    "warriors",
    lambda n: commanding(inputs.armies(n, ticks=60), look_ahead),
)
add_job(
    "vbattle.Survey",
    10_000,
    "cells",
    lambda n: commanding(inputs.armies(2, inputs.field(n, "ruins"), 2), survey),
)
add_job(
    "vbattle.PolicyMind",
    50,
    "lanes",
    lambda n: partial(
        vbattle.run, inputs.skirmishes(n, lanes=n), minds={"red": FirstAction}, strict=True
    ),
)
