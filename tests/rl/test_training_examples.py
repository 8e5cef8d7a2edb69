"""The training examples, for a few steps each. They need examples/requirements.txt."""

import importlib

import numpy as np
import pytest

import vbattle

torch = pytest.importorskip("torch", reason="examples/requirements.txt is not installed")

BRIEFLY = {"steps": 2048, "envs": 16, "rollout": 64, "test_battles": 16}


@pytest.fixture(params=["duel_ppo", "team_ppo"])
def example(request):
    return importlib.import_module(f"examples.{request.param}")


def test_it_trains_and_enters_a_tournament(example, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    example.main(example.Options(**BRIEFLY))
    assert capsys.readouterr().out.count("'wins'") == 2

    changes = {"factions.red.mind": example.__file__}
    red = vbattle.run(example.SCENARIO, set=changes, battles=4, strict=True).standing("red")
    assert red["wins"] + red["losses"] + red["draws"] == 4


def test_a_seed_fixes_the_weights(example):
    first, again, other = (
        example.train(example.Options(seed=seed, **BRIEFLY))[0].weight for seed in (1, 1, 2)
    )
    assert torch.equal(first, again)
    assert not torch.equal(first, other)


def test_the_mind_acts_as_the_network_that_was_trained(example, tmp_path):
    actor = example.train(example.Options(**BRIEFLY))
    np.savez(tmp_path / "weights.npz", **actor.state_dict())
    kind = getattr(example, "Duellist", None) or example.Team
    rng = np.random.default_rng(1)
    observations = rng.uniform(-1, 1, (64, actor[0].in_features)).astype(np.float32)
    masks = rng.integers(2, size=(64, actor[-1].out_features), dtype=np.int8)
    masks[:, 0] = 1

    logits = actor(torch.from_numpy(observations)).masked_fill(torch.from_numpy(masks) == 0, -1e9)
    actions = kind(tmp_path / "weights.npz").act(observations, masks)
    assert actions.tolist() == logits.argmax(dim=1).tolist()


def test_returns_are_discounted_by_ticks_and_stop_at_the_end_of_a_battle():
    team = importlib.import_module("examples.team_ppo")
    steps = team.Steps(
        states=torch.zeros(3, 1),
        rewards=torch.tensor([1.0, 8.0, 2.0]),
        ticks=torch.tensor([2, 5, 1]),
        over=torch.tensor([False, True, False]),
        outcomes=torch.tensor([0, 1, 0]),
    )
    options = team.Options(envs=1, rollout=3, gamma=0.5, gae_lambda=1)
    _, returns = team.estimate(torch.nn.Identity(), steps, torch.tensor([[6.0]]), options)
    assert returns.tolist() == [1 + 8 / 4, 8, 2 + 6 / 2]
