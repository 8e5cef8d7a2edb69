"""The functions that make environments. Their libraries are an extra, so are imported late."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack

from vbattle_rl.batch import EnvOptions
from vbattle_rl.benchmarks import is_benchmark
from vbattle_rl.config import ScenarioSource
from vbattle_schemas.errors import InputError, require

if TYPE_CHECKING:
    from gymnasium.vector import AutoresetMode

    from vbattle_rl.decision_env import DecisionEnv
    from vbattle_rl.gymnasium_env import BattleEnv, BattleVectorEnv
    from vbattle_rl.pettingzoo_env import BattleAECEnv, BattleParallelEnv
    from vbattle_rl.smac_env import SmacEnv


def vector_env(
    scenario: ScenarioSource,
    num_envs: int,
    *,
    autoreset_mode: "AutoresetMode | str" = "NextStep",
    copy: bool = True,
    threads: int = 1,
    **options: Unpack[EnvOptions],
) -> "BattleVectorEnv":
    """A Gymnasium VectorEnv of so many battles, which by default controls the first faction.

    With `copy=False` each step writes over the observations of the last. `threads` divide the
    battles among them, and change no result.
    """
    require("gymnasium", "rl")
    from vbattle_rl.gymnasium_env import BattleVectorEnv

    return BattleVectorEnv(scenario, num_envs, autoreset_mode, copy, threads, **options)


def decision_env(
    scenario: ScenarioSource, num_envs: int, *, threads: int = 1, **options: Unpack[EnvOptions]
) -> "DecisionEnv":
    """So many battles, with a row only for each agent that must decide or has finished.

    By default it controls the first faction. `threads` change no result.
    """
    require("gymnasium", "rl")
    from vbattle_rl.decision_env import DecisionEnv

    return DecisionEnv(scenario, num_envs, threads, **options)


def gym_env(scenario: ScenarioSource, **options: Unpack[EnvOptions]) -> "BattleEnv":
    """A Gymnasium Env of one battle, which by default controls the first faction."""
    require("gymnasium", "rl")
    from vbattle_rl.gymnasium_env import BattleEnv

    return BattleEnv(scenario, **options)


def parallel_env(scenario: ScenarioSource, **options: Unpack[EnvOptions]) -> "BattleParallelEnv":
    """A PettingZoo ParallelEnv. By default it controls all but a benchmark's opponent."""
    require("pettingzoo", "rl")
    from vbattle_rl.pettingzoo_env import BattleParallelEnv

    return BattleParallelEnv(scenario, **_for_many_agents(scenario, options))


def env(scenario: ScenarioSource, **options: Unpack[EnvOptions]) -> "BattleAECEnv":
    """A PettingZoo AECEnv. By default it controls all but a benchmark's opponent."""
    require("pettingzoo", "rl")
    from vbattle_rl.pettingzoo_env import BattleAECEnv

    return BattleAECEnv(scenario, **_for_many_agents(scenario, options))


def smac_env(
    map_name: ScenarioSource, seed: int | None = None, *, api: str = "smac", **options: Any
) -> "SmacEnv":
    """One faction's battles, with SMAC's methods. It takes the other environments' options.

    `api` says whose `reset` and `step` it has: "smac", "epymarl" or "mappo".
    """
    require("gymnasium", "rl")
    from vbattle_rl.smac_env import APIS

    if api not in APIS:
        raise InputError(f"api is one of: {', '.join(APIS)}")
    return APIS[api](map_name, seed, **options)


def register_with_gymnasium(scenarios: Iterable[str]) -> None:
    """Give scenarios Gymnasium ids. They are flat, since code that takes an id expects a Box."""
    require("gymnasium", "rl")
    import gymnasium

    for scenario in scenarios:
        gymnasium.register(
            f"vbattle/{scenario}",
            entry_point="vbattle_rl.gymnasium_env:BattleEnv",
            vector_entry_point="vbattle:vector_env",
            kwargs={"scenario": scenario, "flat": True},
        )


def _for_many_agents(scenario: ScenarioSource, options: EnvOptions) -> EnvOptions:
    if options.get("control") is None and not is_benchmark(scenario):
        options["control"] = "all"
    return options
