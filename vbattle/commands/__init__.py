"""The commands of `vbattle`: one module for each, named after it, with a Click `command`.

Each imports whatever is slow to load inside its function, so that `vbattle --help` is quick.
"""
