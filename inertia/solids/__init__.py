"""From a surface to a solid. Start at `solid.py`; `shell.py` makes a thin wall instead. Both give a `Matter`.

Most meshes are shown there to be closed. The others go through `mending.py`, which calls a file for each step.

A *rim* is a loop of edges with a face on one side only, and a *cap* is the cone of triangles that closes it. A *patch*
is faces that join two to an edge, and a *shell* is a piece that is closed by itself. A face is *two-sided* if the mesh
also holds its reverse. A point's *winding number* is how many times the surface goes around it: 1 in a solid, 0 outside
and in a cavity, 2 where parts overlap. Two things *touch* if they are nearer than the length `touching`.
"""
