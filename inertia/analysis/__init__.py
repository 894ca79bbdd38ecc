"""What is asked of a body or a table: PCA, its comparison with the inertia tensor, and the two best lines."""
