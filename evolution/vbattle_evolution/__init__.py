"""Evolutionary optimisation of a mind: the library behind `vbattle evolve`.

Start at `evolve`, which joins the other modules. `initial_mind` holds the mind that is evolved and
chooses its breeder: the mind's own, or one of the `optimizers`. `opponent_pool` has a matchup for
each opponent. `generations` is the generation loop, whose evaluations run in `evaluation_pool`.
`held_out` then judges the champion, and `output_folder` stores the champion and the checkpoint.
"""
