"""The workings of `resting_poses` and `bounding_box`, which depend on a body only through its outside.

`outline` is that outside and its convex hull. `toppling` follows a hull as it falls over, and `rests` counts the ways
in which it ends up, asking `curves` where a round surface would. `least_box` searches for the tightest box around one,
measuring with `calipers`.
"""
