"""The kinds of body. Each is a `MassProperties`, and adding or cutting any two gives a `Shape`.

`composite` has those two classes, over `parts`, `cutting/` and `about`. `points`, `molecule` and `mesh` are the kinds
that are summed from coordinates, and `body` accepts whatever a user passes.
"""
