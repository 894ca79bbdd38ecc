"""Tables in text, workbooks, arrays and Parquet, read as columns (`opening`) or as point masses (`points`)."""
