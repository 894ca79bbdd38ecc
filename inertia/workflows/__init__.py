"""Whole jobs on files: the one `load`, orienting and exporting files, the PCA of a table, and batches."""
