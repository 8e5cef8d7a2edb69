"""Contests among people who do not trust each other: the library behind `vbattle contest`.

`folder` holds a contest's settings, and `admin` creates and serves it. The `ladder` and `grading`
both play a `pairing` of two entrants at a time on each thread, and store it through `run_writer`.
"""
