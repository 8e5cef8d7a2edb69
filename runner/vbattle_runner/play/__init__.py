"""The battles of one series, and the loop that plays them.

`series` plays a shard of a `plan`. Its `driver` runs the compiled loop in `waves`, which takes each
battle's lineup and seed from `battle_order`, and holds each battle in a lane: `lanes` is a lane's
compiled side, and `lane` its Python side.
"""
