import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from inertia.plot import raster


@given(st.integers(0, 2**32 - 1), st.integers(0, 40), st.booleans(), st.booleans())
def test_each_pixel_has_the_nearest_face_that_covers_it(seed, count, on_pixels, peeling):
    rng = np.random.default_rng(seed)
    points, faces = rng.uniform(-15, 45, (20, 3)), rng.integers(0, 20, (count, 3))
    if on_pixels:
        points[:, :2] = points[:, :2].round(-1)
    beyond = rng.uniform(-15, 45, (25, 31) if peeling else (0, 0))
    depths, nearest = np.full((25, 31), np.inf), np.full((25, 31), -1, np.int32)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(raster, "_PIXELS_AT_ONCE", 2000)
        raster.nearest_faces(points, faces, beyond, depths, nearest)

    rows, columns = np.indices(depths.shape)
    layers = np.full((count + 1, *depths.shape), np.inf)  # the last is for pixels with no face
    for layer, (x, y, z) in zip(layers, points[faces].mT, strict=False):
        if abs(np.linalg.det([x, y, np.ones(3)])) > 1e-9:
            weights = np.stack([columns, rows, 0 * rows + 1], axis=-1) @ np.linalg.inv([x, y, np.ones(3)]).T
            seen = (weights.min(axis=-1) > -1e-9) & (weights @ z > (beyond if peeling else -np.inf))
            layer[seen] = (weights @ z)[seen]
    assert_allclose(depths, layers.min(axis=0), atol=1e-8)
    assert_allclose(depths, layers[nearest, rows, columns], atol=1e-8)
