"""PCA, and what is built on it."""
