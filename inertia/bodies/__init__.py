"""Point masses, meshes, and what turns a surface into a solid."""
