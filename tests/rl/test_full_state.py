"""The full state holds all that decides a battle."""

import numpy as np
import pytest
from pytest import approx

import vbattle


def named(env):
    return dict(zip(env.state_features, env.state().tolist(), strict=True))


def views_and_states(name, **options):
    """Red's view and the state on each step, while a veteran takes the flag from dithering red."""
    views = []

    def observe(view, usual):
        views.append(view)
        return usual

    env = vbattle.gym_env(name, observe=observe, **options)
    env.reset(seed=3)
    rng, is_over = np.random.default_rng(3), False
    while not is_over:
        yield views[-1], named(env)
        masks = env.action_masks().reshape(len(env.agents), -1)
        _, _, terminated, truncated, _ = env.step((masks * rng.random(masks.shape)).argmax(axis=1))
        is_over = terminated or truncated


def test_it_begins_with_the_usual_state():
    full, usual = (vbattle.gym_env("flag", layout={"full_state": each}) for each in (True, False))
    for env in full, usual:
        env.reset(seed=1)
    assert list(named(full).items())[: len(usual.state_features)] == list(named(usual).items())
    assert len(set(full.state_features)) == len(full.state_features) > len(usual.state_features)


def test_it_has_how_long_the_flag_has_been_held():
    states = [state for _, state in views_and_states("flag-8v8-v2")]
    assert states[0]["enemy_held"] == 0 and states[-1]["enemy_held"] > 0.9
    assert not any(state["held"] for state in states)
    before, after = states[-2:]
    ticks = (after["time"] - before["time"]) * 600
    assert after["enemy_held"] - before["enemy_held"] == approx(ticks / 61, abs=1e-4)


def test_it_has_each_action_s_target_and_end():
    slots = ["red_0", "red_1", "red_2", "other0", "other1", "other2"]
    aimed = 0
    for view, state in views_and_states("skirmish-3v3-v2"):
        for fighter in [view.me, *view.allies, *view.enemies]:
            me = slots[fighter.id]
            assert state[f"{me}.busy"] * 400 == approx(max(fighter.due - view.tick, 0), abs=1e-3)
            target = round(state[f"{me}.target"] * 6) - 1
            assert target == (-1 if fighter.target is None else fighter.target)
            if target >= 0 and state[f"{slots[target]}.hp"]:
                aimed += 1
                for axis in "xy":
                    assert state[f"{me}.aim_{axis}"] == state[f"{slots[target]}.{axis}"]
    assert aimed > 10


def test_it_has_what_the_fog_hides():
    ghosts = 0
    for view, state in views_and_states("flag-8v8-v2", set={"objective": "kill"}):
        seen, lost = ({each.id - 8 for each in group} for group in (view.enemies, view.ghosts))
        living = {n for n in range(8) if state[f"other{n}.hp"]}
        assert {n for n in living if state[f"other{n}.exposed"]} == seen
        assert {n for n in living if state[f"other{n}.known"]} == (seen | lost) & living
        assert all(state[f"other{n}.known_x"] == state[f"other{n}.x"] for n in seen)
        ghosts += any(state[f"other{n}.known_x"] != state[f"other{n}.x"] for n in lost & living)
    assert ghosts


@pytest.mark.parametrize("control", ["red", "blue"])
def test_it_has_the_terrain_as_the_side_faces_it(control):
    grid = ["1 T . n 2", " . . . .", ". . . . ."]
    army = {"warriors": ["swordsman"]}
    scenario = {"map": {"grid": grid}, "factions": {"red": army, "blue": army}}
    env = vbattle.gym_env(scenario, control=control, layout={"full_state": True})
    env.reset(seed=1)
    cells = env.state()[-14 * 5 :].reshape(14, 5)
    cells = cells if control == "red" else cells[::-1]
    expected = np.tile([0.5, 0, 0, 0, 0], (14, 1))
    expected[1], expected[3] = [0.4, 0.3, 0, 0, 1], [0.4, 0, 0.5, 0, 0]
    assert cells == approx(expected)
    assert env.state_features[-1] == "cell13.opaque"
