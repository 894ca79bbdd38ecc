"""A table whose samples are its columns, turned so that they are rows."""

from collections.abc import Iterator, Sequence

import numpy as np

from inertia.base.errors import InertiaError
from inertia.formats.tables.cells import NotANumberError, split_unit, words_of
from inertia.formats.tables.layout import Column, column_list
from inertia.formats.tables.summaries import SummaryCheck
from inertia.formats.tables.table import MEAN, Chunk, DataTable, mentions_summary
from inertia.workflows.table_pca.labels import is_code, is_date

_SCALE_WORDS = {"wavelength", "wavenumber", "lambda", "nm", "frequency", "shift", "ppm", "mz", "energy", "time", "gene"}
_SAMPLE_CELLS = 12


class TransposedTable(DataTable):
    """Held in memory. Each row of the source is a column, and a last column has the samples' names.

    `aside` are columns of numbers in the source that are no samples.
    """

    row_word = "sample"

    def __init__(self, source: DataTable, aside: Sequence[Column]) -> None:
        samples = [c for c in source.numeric_columns if c not in aside and not _names_rows(c, source)]
        if len(samples) < 2:
            raise InertiaError("fewer than two columns hold samples; leave out --transpose")
        for column in samples:
            # A mean is checked by its values, once they are read.
            if mentions_summary(MEAN.sub("", column.title.lower())) and len(words_of(column.name)) == 1:
                raise InertiaError(f"{column} looks like a summary of the samples; set it aside with `label=`")
        others = source.columns_besides(samples)
        self.values, self.lines, names = source.read(samples, others[:1])
        self._samples = np.array([column.heading for column in samples], object)
        titles = names[:, 0] if others else [""] * len(self.lines)
        columns = [
            Column(index, title, *split_unit(title), "number", tuple(map(str, row)))
            for index, (title, row) in enumerate(zip(titles, self.values[:, :_SAMPLE_CELLS].tolist(), strict=True))
        ]
        self.columns = (*columns, Column(len(columns), "sample", "sample", "", "label"))
        self.notes = [*source.notes, f"transposed, so the samples are columns {column_list(samples)}"]
        self.notes += [f"the variables are named by {others[0]}"] if others else []
        self.notes += [f"columns not used: {column_list(others[1:], len(others))}"] if others[1:] else []

    @property
    def has_header(self) -> bool:
        return bool(self.columns[0].title)

    def chunks(self, numbers: Sequence[Column], labels: Sequence[Column] = ()) -> Iterator[Chunk]:
        if self.columns[-1] in numbers:
            raise NotANumberError("the samples' names are no numbers; choose among the file's rows")
        texts = np.empty((len(self._samples), len(labels)), object)
        for place, column in enumerate(labels):
            if column.kind == "label":
                texts[:, place] = self._samples
            else:
                texts[:, place] = [str(value).removesuffix(".0") for value in self.values[column.index].tolist()]
        values = np.ascontiguousarray(self.values[[column.index for column in numbers]].T)
        places, summaries = np.arange(1, len(values) + 1), SummaryCheck(values[0])
        summaries.add(values, places)
        summaries.refuse(self.row_word)
        means = [[place] for place, name in enumerate(self._samples, 1) if MEAN.search(name.lower())]
        summaries.refuse_means(self.row_word, means, {})
        yield Chunk(values, places, texts)


def _names_rows(column: Column, table: DataTable) -> bool:
    """Whether its numbers say which variable each row is, as ids and wavelengths do."""
    words = words_of(column.name)
    if column.index or not table.has_header:
        return words[-1:] == ["id"]
    is_scale = len(words) < 3 and not _SCALE_WORDS.isdisjoint(words) and not words[-1].isdigit()
    return is_scale or is_code(column, table) or is_date(column) or (len(column.sample) > 4 and column.counts_rows)
