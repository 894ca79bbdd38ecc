"""A report's cells keep their values, and its sections are found by key."""

import pickle

from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import inertia
from inertia.base.results import Matrix, Table, as_html, as_text, number
from tests.reports.reading import COVARIANCE, LAB, TENSOR, saved


def test_a_comparison_keeps_its_matrices_and_quantities():
    comparison = inertia.compare(inertia.load(saved("lab.csv", LAB)))
    _, covariance, tensor = comparison.section("sides").rows[0]
    assert_allclose([covariance.value, tensor.value], [COVARIANCE, TENSOR], atol=1e-12)
    center = dict(comparison.section("body").rows)["centre of mass"]
    assert_allclose(center.value, [1, 2, 3])
    assert center.unit == "m"


@given(st.floats(allow_nan=False), st.sampled_from(["", "kg·m²"]))
def test_a_quantity_is_not_rounded_even_when_it_goes_to_another_process(value, unit):
    copy = pickle.loads(pickle.dumps(number(value, unit, digits=2)))
    assert (copy, copy.value, copy.unit) == (number(value, unit, digits=2), value, unit)


def test_a_matrix_may_hold_formulas_and_text_is_never_taken_for_one():
    tables = [Table("", rows=[(Matrix.of(None, [["a<b", "0"], ["0", "M/2"]]),), ("1 2 3\n4 5 6\n7 8 9",)])]
    assert as_text(tables).splitlines()[:2] == ["  a<b    0", "    0  M/2"]
    assert as_html(tables).count('class="matrix"') == 1
    assert "a&lt;b    0\n  0  M/2" in as_html(tables)
