"""The commands of `vbattle`: one module for each, named after it, with a function `command`.

Each imports whatever is slow to load inside that function, so that `vbattle --help` is quick.
"""
