"""Plays the shares of a run on Dask.

The `client` gives each task some shares and a `parcel` of the plan and the user's files. A `task`
plays them in a `job`, a process of its own, and passes the reports back through a Dask queue. The
client takes battles only up to a checkpoint, so what a lost worker leaves can be played elsewhere.
"""
