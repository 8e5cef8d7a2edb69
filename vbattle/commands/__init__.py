"""The commands of `vbattle`: one module for each, named after it, with a function `command`.

Each imports what it needs inside that function, so that `vbattle --help` loads nothing heavy.
"""
