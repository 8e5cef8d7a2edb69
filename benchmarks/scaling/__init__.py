"""Every command, public function and viewer route, on a usual input and on one ten times as large.

`python -m benchmarks.scaling [WORD...]` measures the jobs whose names have any of the words, or
else all. It exits with 1 if a job's time or memory grows more than twelve times. It needs Linux.
"""
