"""A mesh that its centre sees once needs no rays. One that only looks so is still counted once."""

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from inertia import Mesh
from inertia.geometry.integrals import extent_of
from inertia.solids import solid


@given(st.integers(0, 2**32), st.integers(4, 60))
def test_a_convex_body_needs_no_rays(seed, count):
    hull = trimesh.convex.convex_hull(np.random.default_rng(seed).normal(size=(count, 3)))
    vertices, faces = np.array(hull.vertices), np.array(hull.faces, np.int32)
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(solid, "cast_through")
        layer = solid.already_solid(vertices, faces, extent_of(vertices, faces), 0.0)
    assert layer.moments.weight == pytest.approx(hull.volume)


@pytest.mark.parametrize(("size", "shift"), [(1, 0), (0.5, 0), (0.1, 0.3), (0.3, 0.05)])
def test_a_box_inside_a_box_counts_once(size, shift):
    inner = trimesh.creation.box(size * np.array([1, 2, 3])).apply_translation([shift, 0, 0])
    both = trimesh.creation.box([1, 2, 3]) + inner
    assert Mesh(both.vertices, both.faces).repairs


def test_a_surface_that_winds_twice_around_its_centre_counts_once():
    turns = 4 * np.pi * np.arange(5) / 5
    vertices = np.vstack([np.column_stack([np.cos(turns), np.sin(turns), np.zeros(5)]), [[0, 0, 1], [0, 0, -1]]])
    faces = [face for k in range(5) for face in ([k, (k + 1) % 5, 5], [(k + 1) % 5, k, 6])]
    pentagram = 5 * np.sin(np.pi / 5) * np.cos(2 * np.pi / 5) / np.cos(np.pi / 5)
    assert Mesh(vertices, faces).mass == pytest.approx(2 * pentagram / 3, rel=1e-3)
