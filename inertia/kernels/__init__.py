"""Compiled twins of the heavy loops, and the only user of numba.

Each loop is defined in NumPy, beside its caller. `switch.choose` picks that or its twin, and `compile` has the
decorators that make a twin.
"""
