"""The contest's side of its site: what the viewer reads, and the changes that it may ask for.

The commands of `vbattle contest` make the same changes, through `settings` and `rounds`.
"""
