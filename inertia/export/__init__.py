"""A body as a simulator reads it: URDF, SDF, MJCF and USD."""
