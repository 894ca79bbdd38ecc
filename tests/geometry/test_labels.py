import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from inertia.geometry.topology import label_rows


@given(st.integers(0, 2**32), st.integers(0, 300), st.integers(1, 3))
def test_equal_rows_share_a_label_in_order_of_first_appearance(seed, count, columns):
    rows = np.random.default_rng(seed).integers(-3, 3, (count, columns))
    seen = {}
    labels = [seen.setdefault(tuple(row), len(seen)) for row in rows]
    assert [part.tolist() for part in label_rows(rows)] == [labels, [labels.index(k) for k in range(len(seen))]]
