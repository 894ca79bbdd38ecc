"""Robot models: one `RobotModel` behind URDF, xacro, MJCF and SDF.

`formats/` reads and edits the files. `body` sums a model in a pose, `audit` judges it with `checks` and `causes`,
and `fix` and `fill` write it again.
"""
