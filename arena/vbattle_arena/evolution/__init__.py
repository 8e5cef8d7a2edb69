"""`vbattle evolve`.

A `stock` is the mind that is bred, with a breeder: its own, or else `genetic` or `cma_es` over its
`parameters`. The `course` asks for each generation and has its `trials` fought, here or by `jobs`,
in `rings`, one for each opponent. `judging` then measures the champion. `evolving` joins them.
"""
