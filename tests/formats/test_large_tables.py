"""The compiled reader of large text tables, against Python's `float` and against the reader that defines it."""

from decimal import Decimal, localcontext

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inertia import InertiaError
from inertia.formats.tables.opening import open_table
from inertia.kernels.rows import read_rows

ONE_NUMBER = np.array([0])


@given(st.integers(0, 10**19 - 1), st.integers(0, 22), st.integers(-220, 220), st.sampled_from(["", "+", "-"]))
def test_numbers_are_rounded_as_python_rounds_them(mantissa, decimals, power, sign):
    digits = f"{mantissa:0{decimals}}"
    cell = f"{sign}{digits[: len(digits) - decimals]}.{digits[len(digits) - decimals :]}e{power}"
    found = read_rows(cell.encode(), ",", ".", ONE_NUMBER)
    if found is None:  # only an exact tie is handed back, and those are large
        assert abs(float(cell)) > 2**49
    else:
        assert found[0][0, 0].hex() == float(cell).hex()


def test_numbers_beside_a_tie_are_rounded_to_the_right_side():
    rng = np.random.default_rng(0)
    values = rng.uniform(1, 10, 3000) * 10.0 ** rng.choice([-200, -30, -3, 0, 2, 40, 200], 3000)
    with localcontext(prec=60):
        cells = [f"{(Decimal(value) + Decimal(np.nextafter(value, np.inf))) / 2:.18e}" for value in values]
    assert read_rows("\n".join(cells).encode(), ",", ".", ONE_NUMBER)[0][0].tolist() == [*map(float, cells)]


@pytest.mark.parametrize(
    "cell", ["9007199254740993.0", "1" * 20, "1e400", "1e", ".", "-", "1.2.3", "1 2", "nan", "1\r2"]
)
def test_what_is_not_certain_is_handed_back(cell):
    assert read_rows(cell.encode(), ",", ".", ONE_NUMBER) is None


def outcome(path, backend, monkeypatch):
    monkeypatch.setenv("INERTIA_BACKEND", backend)
    try:
        table = open_table(path)
        values, lines, _ = table.read(table.numeric_columns[:0:-1])
    except InertiaError as error:
        return str(error)
    return values.tolist(), lines.tolist(), table.notes


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("x,y,m\n", "{},{}, {}\n"),
        ("\ufeffx\ty\tm\r\n", "{}\t{}\t{}\r\n"),
        ("Lab\n\nname;x;y;m;\n", '"a; b";{};{};{};\n'),
        ("# name x y m\n", "  é {}\t{}  {} \n"),
        ("x,y,m\r", "{},{},{}\r"),
    ],
)
@pytest.mark.parametrize("odd", ["", "\n \n", "# 1 2 3\n", "Total", "gap", "wide", "no end"])
def test_both_readers_agree(header, row, odd, tmp_path, monkeypatch):
    monkeypatch.setattr("inertia.formats.tables.text.BLOCK_BYTES", 200)
    rows = [row.format(*values) for values in np.random.default_rng(1).normal(size=(230, 3)).round(5).tolist()]
    odd_rows = {"Total": rows[0].replace("é", odd).replace("a; b", odd), "gap": row.format(1, "", 2)}
    rows.insert(220, (odd_rows | {"wide": row.format(1, 2, "3,4;5\t6"), "no end": ""}).get(odd, odd))
    text = header + "".join(rows)
    path = tmp_path / "t.txt"
    path.write_bytes((text.replace(".", ",") if ";" in row else text).encode()[: -1 if odd == "no end" else None])
    expected = outcome(path, "numpy", monkeypatch)
    if not odd and not row.endswith("\r"):
        assert len(expected[0]) == 230
        monkeypatch.delattr("inertia.formats.tables.text.TextTable._read_plain")  # so the twin has to read it all
    assert outcome(path, "numba", monkeypatch) == expected
