"""Tables in Parquet files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.parquet
import pyarrow.types

from inertia.base.errors import InertiaError
from inertia.formats.source import refusing
from inertia.formats.tables.cells import split_unit
from inertia.formats.tables.layout import HEAD_ROWS, Column, sample_of
from inertia.formats.tables.table import CHUNK_CELLS, Chunk, DataTable

_PANDAS_INDEX = "__index_level_"


@contextmanager
def _opened(path: Path) -> Iterator[pyarrow.parquet.ParquetFile]:
    damaged = "this Parquet file is truncated or damaged; write it again"
    with refusing(damaged, pyarrow.ArrowException, OSError, UnicodeError), path.open("rb") as file:
        yield pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)


def _holds_numbers(field: pyarrow.Field) -> bool:
    kinds = (pyarrow.types.is_integer, pyarrow.types.is_floating, pyarrow.types.is_decimal)
    return any(is_kind(field.type) for is_kind in kinds)


class ParquetTable(DataTable):
    """Read one batch of rows at a time."""

    row_word = "row"

    def __init__(self, path: Path) -> None:
        self.path, self.notes = path, []
        with _opened(path) as source:
            fields = [field for field in source.schema_arrow if not field.name.startswith(_PANDAS_INDEX)]
            if not (source.metadata.num_rows and fields):
                raise InertiaError("the table is empty; write one with a row for each point")
            if len({field.name for field in fields}) < len(fields):
                raise InertiaError("two columns have the same name; rename one")
            self.stated_rows = source.metadata.num_rows
            numeric = [field.name for field in fields if _holds_numbers(field)]
            batch = next(source.iter_batches(HEAD_ROWS, columns=numeric), None)
            samples = {name: sample_of(batch[name].to_pylist()) if batch else () for name in numeric}
        self.columns = tuple(
            Column(index, name, *split_unit(name), "number" if name in samples else "label", samples.get(name, ()))
            for index, name in enumerate(field.name for field in fields)
        )

    def chunks(self, numbers: Sequence[Column], labels: Sequence[Column] = ()) -> Iterator[Chunk]:
        for column in numbers:
            if column.kind != "number":
                raise InertiaError(f"{column} should hold numbers, and does not; write it as numbers")
        names, first = list(dict.fromkeys(column.title for column in (*numbers, *labels))), 1
        with _opened(self.path) as source:
            for batch in source.iter_batches(max(CHUNK_CELLS // len(names), 256), columns=names):
                values, texts = np.empty((len(batch), len(numbers))), np.empty((len(batch), len(labels)), object)
                for index, column in enumerate(numbers):
                    values[:, index] = batch[column.title].cast("float64", safe=False).to_numpy(zero_copy_only=False)
                for index, column in enumerate(labels):
                    texts[:, index] = ["" if cell is None else str(cell) for cell in batch[column.title].to_pylist()]
                yield self._finite_chunk(values, texts, numbers, first)
                first += len(batch)
