"""Fights the heats of an evolution on Dask.

`heats` are many and short, so each `heat_task` hands its share to a `heat_job` that stays for the
next.
"""
