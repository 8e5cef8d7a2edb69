"""Observations list the nearest warriors, however they are searched for."""

import pytest

import vbattle


@pytest.mark.parametrize(
    "layout", [{}, {"allies": 0, "enemies": 1}, {"allies": 40, "enemies": 150}]
)
def test_the_slots_of_a_large_battle_hold_the_nearest(layout):
    army = {"warriors": [{"warrior": "swordsman", "count": 140}]}
    changes = {"sides": [army, army], "map.width": 24, "map.height": 31, "sight": 12}
    checked = []

    def observe(view, usual):
        if features and (view.id + view.tick) % 37 == 0:
            for group, known in ("ally", [view.allies]), ("enemy", [view.enemies, view.ghosts]):
                steps = [step for some in known for step in sorted(map(view.distance, some))]
                slots = [at for name, at in features if name.startswith(group)]
                expected = [step / (step + 4) for step in steps] + [0] * len(slots)
                assert usual[slots].tolist() == pytest.approx(expected[: len(slots)])
            checked.append(len(view.enemies))
        return usual

    features = []
    env = vbattle.vector_env("melee", 1, control="all", set=changes, layout=layout, observe=observe)
    features += [(name, at) for at, name in enumerate(env.layout.features) if "distance" in name]
    env.reset(seed=1)
    for _ in range(300):
        env.step(env.sample_actions())
    assert len(checked) > 100 and max(checked) > 100
