"""Tables in NumPy's .npy files."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from inertia.base.errors import InertiaError
from inertia.formats.source import refusing
from inertia.formats.tables.cells import split_unit
from inertia.formats.tables.layout import HEAD_ROWS, Column, sample_of
from inertia.formats.tables.table import CHUNK_CELLS, Chunk, DataTable

COLUMN_LIMIT = 1_000_000
_DAMAGED = (
    "this is not a .npy array of numbers: it is truncated or damaged, or holds pickled objects, "
    "which are never loaded; save it again with numpy.save"
)


def column_of(array: NDArray[Any], column: Column) -> NDArray[Any]:
    """A view of one field of records, or of one column of rows."""
    return array[column.title] if array.ndim == 1 else array[:, column.index]


class ArrayTable(DataTable):
    """A two-dimensional array, or records with named fields. It is memory-mapped, and never unpickled."""

    row_word = "row"

    def __init__(self, path: Path) -> None:
        # The header is a Python literal, which can fail in many ways.
        with refusing(_DAMAGED, Exception), warnings.catch_warnings(action="ignore"):
            mapped = np.lib.format.open_memmap(path, mode="r")
        self.path, self._dtype, self._shape, self._offset = path, mapped.dtype, mapped.shape, mapped.offset
        self._order: Literal["C", "F"] = "C" if mapped.flags.c_contiguous else "F"
        dtype, self.notes = mapped.dtype, []
        if not mapped.size:
            raise InertiaError("the array is empty; save one with a row for each point")
        self.stated_rows = len(mapped) if mapped.ndim else None
        if dtype.names and mapped.ndim == 1 and all(dtype[name].kind in "biufSU" for name in dtype.names):
            self.columns = tuple(
                Column(index, name, *split_unit(name), "label")
                if dtype[name].kind in "SU"
                else Column(index, name, *split_unit(name), "number", sample_of(mapped[name][:HEAD_ROWS].tolist()))
                for index, name in enumerate(dtype.names)
            )
        elif mapped.ndim == 2 and dtype.kind in "biuf":
            if mapped.shape[1] > COLUMN_LIMIT:
                raise InertiaError(f"the array has more than the limit of {COLUMN_LIMIT:,} columns; transpose it")
            self.columns = tuple(Column(index, "", "", "", "number") for index in range(mapped.shape[1]))
        else:
            raise InertiaError(f"the array must be rows of real numbers, not {dtype} of shape {mapped.shape}")

    @property
    def array(self) -> NDArray[Any]:
        """A new map. One that we kept would hold every page that it has touched and, on Windows, lock the file."""
        return np.asarray(np.memmap(self.path, self._dtype, "r", self._offset, self._shape, self._order))

    def chunks(self, numbers: Sequence[Column], labels: Sequence[Column] = ()) -> Iterator[Chunk]:
        step = max(4 * CHUNK_CELLS // len(self.columns), 1)
        for start in range(0, self._shape[0], step):
            yield self._chunk(self.array[start : start + step], start, numbers, labels)

    def read(self, numbers: Sequence[Column], labels: Sequence[Column] = ()) -> Chunk:
        """All the rows. Columns that are side by side in the file are not copied."""
        return self._chunk(self.array, 0, numbers, labels)

    def _chunk(self, rows: NDArray[Any], start: int, numbers: Sequence[Column], labels: Sequence[Column]) -> Chunk:
        indices = [column.index for column in numbers]
        texts = np.empty((len(rows), len(labels)), object)
        for index, column in enumerate(labels):
            texts[:, index] = column_of(rows, column).astype(str)
        if rows.ndim == 1:
            if any(column.kind != "number" for column in numbers):
                raise InertiaError("a field that should hold numbers holds text; save it as numbers")
            values = np.stack([rows[column.title] for column in numbers], axis=1)
        elif indices == list(range(indices[0], indices[0] + len(indices))):
            values = rows[:, indices[0] : indices[-1] + 1]
        else:
            values = rows[:, indices]
        return self._finite_chunk(values, texts, numbers, start + 1)
