"""The viewer of a contest, whose visitors do not trust each other.

It has no broker, and so shows no running battle. Each route has an audience, and finds rounds
through a `VisitorResults`, which holds what one visitor may see.
"""
