"""The viewer of a contest, whose visitors do not trust each other.

It has no broker, and so shows no running battle. Its routes never read the database directly, only
a `VisitorResults`, which holds what one visitor may see.
"""
