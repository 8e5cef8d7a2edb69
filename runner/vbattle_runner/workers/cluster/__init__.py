"""The worker pool of `--cluster`, on Dask.

`pool` submits a Dask task for each of its own, and publishes a `bundle` of the job and the user's
files. On a Dask worker, `task` hands the item to a `process` that has unpacked the bundle, and
passes its messages back through a Dask queue.
"""
