"""From a file to a table."""

from pathlib import Path

from inertia.base.errors import require_extra
from inertia.formats.files import StrPath
from inertia.formats.source import refuse_impostors
from inertia.formats.tables.table import DataTable


def open_table(path: StrPath) -> DataTable:
    """The table in a workbook, .npy, Parquet or text file. Call it, and read its rows, inside `errors.naming(path)`.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "people.csv")
    ...     _ = path.write_text("name;height (m);age\\nAda;1,65;36\\nMax;1,8;41\\n")
    ...     table = open_table(path)
    ...     [column.name for column in table.numeric_columns], table.read(table.numeric_columns).values.tolist()
    (['height', 'age'], [[1.65, 36.0], [1.8, 41.0]])
    """
    path = Path(path)
    refuse_impostors(path)
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        from inertia.formats.tables.workbook import WorkbookTable

        return WorkbookTable(path)
    if path.suffix.lower() == ".npy":
        from inertia.formats.tables.arrays import ArrayTable

        return ArrayTable(path)
    if path.suffix.lower() == ".parquet":
        require_extra("pyarrow", "parquet", "reading Parquet")
        from inertia.formats.tables.parquet import ParquetTable

        return ParquetTable(path)
    from inertia.formats.tables.text import TextTable

    return TextTable(path)
