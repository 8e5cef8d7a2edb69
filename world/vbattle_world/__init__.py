"""What the engine and the minds share: geometry, dice, knowledge, orders and Mind.

The modules that a Python mind can call into turn Cython's checks back on, in their first line.
"""
