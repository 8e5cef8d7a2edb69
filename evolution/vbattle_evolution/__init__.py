"""`vbattle evolve`.

A `stock` is the mind that is bred, with a breeder: its own, or else `genetic` or `cma_es` over its
`parameters`. The `programme` has `rings`, one for each opponent. The `course` asks for each
generation and has its `trials` fought in them, wherever `fighting` chooses. `judging` then measures
the champion. `evolving` joins them.
"""
