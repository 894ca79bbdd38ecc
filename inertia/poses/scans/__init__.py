"""Scans: noisy points on some of a surface, with strays among them.

`patches` fits a plane around each point, and `strays` finds the points that belong to no surface. `align` then runs
`registration`, which refines the poses that `pair_features` proposes on one of the `targets`, and `judging` says what
is left, with the help of `missing`.
"""
