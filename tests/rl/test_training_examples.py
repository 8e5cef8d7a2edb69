"""The training examples, for a few steps each. They need examples/requirements.txt."""

import importlib
from dataclasses import replace

import numpy as np
import pytest

import vbattle

torch = pytest.importorskip("torch", reason="examples/requirements.txt is not installed")

BRIEFLY = {"steps": 2048, "envs": 16, "test_battles": 1}


@pytest.fixture(params=["iql", "mappo"])
def example(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield importlib.import_module(f"examples.{request.param}")
    torch.set_float32_matmul_precision("highest")


def train(example, options, env=None):
    return example.train(env or example.make_env(options), options, lambda *_: None)


def test_it_trains_and_enters_a_tournament(example, capsys):
    example.main(example.Options(**BRIEFLY))
    assert capsys.readouterr().out.count("'wins'") == 2

    changes = {"factions.red.mind": example.__file__}
    results = vbattle.run(example.Options.benchmark, set=changes, battles=4, strict=True)
    assert (results.battles, results.faults) == (4, [])


@pytest.mark.parametrize("benchmark", ["duel-v1", "flag-8v8-v2"])
def test_it_takes_only_actions_that_the_masks_allow(example, benchmark):
    options = example.Options(benchmark, **BRIEFLY)
    env, taken = example.make_env(options), set()
    masks, step = env._batch.masks, env.step

    def checked_step(actions):
        assert np.take_along_axis(masks, actions[..., None], axis=2).all()
        taken.update(actions.ravel().tolist())
        *result, info = step(actions)
        assert not info["refused"].any()
        return *result, info

    env.step = checked_step
    train(example, options, env)
    assert len(taken) >= 7


def test_a_seed_fixes_the_weights(example):
    options = example.Options("duel-v1", **BRIEFLY)
    first, again, other = (
        train(example, replace(options, seed=seed))[-1].weight for seed in (1, 1, 2)
    )
    assert torch.equal(first, again)
    assert not torch.equal(first, other)


def test_the_mind_acts_as_the_network_that_was_trained(example):
    options = example.Options("skirmish-3v3-v1", **BRIEFLY)
    network = train(example, options)
    example.save(network, options)
    rng = np.random.default_rng(1)
    observations = rng.uniform(-1, 1, (64, 175)).astype(np.float32)
    masks = rng.integers(2, size=(64, 28), dtype=np.int8)
    masks[:, 0] = 1

    is_mappo = hasattr(example, "Mappo")
    inputs = np.hstack([observations, masks]) if is_mappo else observations
    torch.set_float32_matmul_precision("highest")
    outputs = network(torch.from_numpy(inputs)).masked_fill(torch.from_numpy(masks) == 0, -1e9)
    mind = example.Mappo() if is_mappo else example.Iql()
    assert mind.act(observations, masks).tolist() == outputs.argmax(dim=1).tolist()
    assert mind.scenario == "skirmish-3v3-v1"


def test_mappo_discounts_by_ticks_and_stops_at_the_end_of_a_battle():
    mappo = importlib.import_module("examples.mappo")
    columns = [1.0, 8.0, 2.0], [2, 5, 1], [False, True, False], [0, 1, 0]
    steps = mappo.Steps(*(torch.tensor(column)[:, None] for column in columns))
    values = torch.tensor([[0.0], [0.0], [0.0], [6.0]])
    _, returns = mappo.estimate(values, steps, mappo.Options(gamma=0.5, gae_lambda=1))
    assert returns.tolist() == [1 + 8 / 4, 8, 2 + 6 / 2]


def test_iql_bootstraps_only_from_legal_actions_and_unfinished_battles():
    iql = importlib.import_module("examples.iql")
    values = torch.tensor([[2.0, 100.0]] * 2)  # The networks pass these on as they are.
    batch = iql.Transitions(
        observations=torch.tensor([[2.0, 0.0], [1.0, 0.0]]),
        actions=torch.tensor([[0], [0]]),
        rewards=torch.tensor([1.0, 1.0]),
        over=torch.tensor([False, True]),
        next_observations=values,
        next_masks=torch.tensor([[1, 0]] * 2),
    )
    same = torch.nn.Identity()
    assert iql.td_loss(same, same, batch, 0.5) == 0 < iql.td_loss(same, same, batch, 0.9)
