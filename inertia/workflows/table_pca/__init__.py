"""The job of `inertia pca`: choosing a table's variables, labels and weights, and reporting its components."""
