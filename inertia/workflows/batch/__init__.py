"""Many files, on local processes or on a Dask cluster."""
