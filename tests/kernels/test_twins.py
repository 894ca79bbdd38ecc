"""Each compiled loop gives what its NumPy definition gives."""

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from inertia import Mesh, compare
from inertia.geometry import crossings
from inertia.geometry.integrals import simplex_terms, sum_faces, triangle_inertia_terms
from inertia.kernels import hashing, rays
from inertia.kernels.sums import face_loop, offset_loop, point_loop
from inertia.mass.direct import inertia_terms, sum_inertia
from inertia.mass.moments import Moments, moment_terms, sum_points
from inertia.solids.stars import sighting_terms

randoms = st.integers(0, 2**32).map(np.random.default_rng)
counts = st.sampled_from([1, 2, 5, 127, 128, 129, 700, 2500])  # around the ends of tiles and runs


def soup(rng, count):
    """Triangles on whole numbers, so that edges meet rays exactly and some have no area; or in general position."""
    vertices = rng.integers(-6, 7, (40, 3)) + 0.0 if rng.random() < 0.5 else 4 * rng.normal(size=(40, 3))
    return vertices, rng.integers(0, 40, (count, 3)).astype(np.uint32)


def assert_close(found, expected, scale=0.0):
    found, expected = np.hstack(found), np.hstack(expected)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-11 * max(np.abs(expected).max(), scale))


def assert_sums_agree(formula, *arguments):
    expected = sum_faces(formula, *arguments)
    assert_close(face_loop(formula)(*arguments), np.pad(expected, (0, 11 - len(expected))), 1)


@given(randoms, counts, st.sampled_from([0, 1e6]))
def test_sums_of_points(rng, count, offset):
    arguments = (rng.normal(size=3 * count) + offset, rng.random(count) - 0.05)
    results = []
    for loop in (sum_points, point_loop(moment_terms)):
        anchors, rows, negative = loop(*arguments)
        moments = Moments.from_rows(anchors, rows)
        results.append((moments.weight, moments.mean / (1 + offset), moments.scatter.ravel(), negative))
    assert_close(*results)
    origin = rng.normal(size=3) + offset
    assert_close(offset_loop(inertia_terms)(*arguments, origin), sum_inertia(*arguments, origin))


@given(randoms, counts, st.integers(0, 1))
def test_sums_of_triangles(rng, count, solid):
    arguments = (*soup(rng, count), rng.normal(size=3), solid)
    assert_sums_agree(simplex_terms, *arguments)
    assert_sums_agree(triangle_inertia_terms, *arguments)


@given(randoms, counts)
def test_checksums(rng, count):
    vertices, faces = soup(rng, count)
    bits = vertices.view(np.uint64)
    assert hashing.edge_checksum_compiled(bits, faces) == hashing.edge_checksum(bits, faces)


@given(randoms, counts, st.booleans(), st.sampled_from([0, 100_000]))
def test_rays_agree_to_the_bit(rng, count, square, room):
    vertices, faces = soup(rng, count)
    view = np.eye(4, 3) if square else rng.normal(size=(4, 3))
    assert_sums_agree(crossings.survey_terms, vertices, faces, view[3], np.append(view[:2], 5.0))
    for found, expected in zip(
        rays.cast_compiled(vertices, faces, view, room), crossings.cast(vertices, faces, view, room), strict=True
    ):
        np.testing.assert_array_equal(found, expected, strict=True)


@given(randoms, counts | st.just(0), st.sampled_from([1, 4, 60, 2**30]))
def test_hits_in_order(rng, count, reach):
    rows, columns = rng.integers(-reach, reach, (2, 30))[:, rng.integers(0, 30, count)]
    ray, depth, step = rows * rays.ROW + columns, rng.normal(size=count), rng.choice(np.int8([-1, 1]), count)
    order = rays.hit_order_compiled(ray, depth)
    assert order.tolist() == crossings.hit_order(ray, depth).tolist() == np.lexsort((depth, ray)).tolist()
    assert_close(rays.tally_compiled(order, depth, step, 0.3), crossings.tally(order, depth, step, 0.3), 1)


@given(randoms, counts)
def test_sightings(rng, count):
    arguments = (4 * rng.normal(size=(3 * count, 3)), np.arange(3 * count, dtype=np.uint32).reshape(-1, 3))
    assert_sums_agree(sighting_terms, *arguments, rng.normal(size=3), 0.1)


def joined(*meshes):
    mesh = trimesh.util.concatenate(meshes)
    return mesh.vertices, mesh.faces


BALL, BOX = trimesh.creation.icosphere(2), trimesh.creation.box([1, 2, 3])
MESHES = {
    "ring": joined(trimesh.creation.torus(3, 1)),
    "holes": (BALL.vertices, np.delete(BALL.faces, [3, 100, 200], axis=0)),
    "overlap": joined(BOX, BALL.copy().apply_translation([0.5, 0.2, 0.1])),
}


@pytest.mark.parametrize("name", MESHES)
def test_whole_meshes(name, monkeypatch):
    results = []
    for backend in ("numpy", "numba"):
        monkeypatch.setenv("INERTIA_BACKEND", backend)
        mesh = Mesh(*MESHES[name])
        assert compare(mesh).coincide
        results.append((mesh.tensor.ravel(), mesh.center_of_mass, [repair.share for repair in mesh.repairs]))
    assert_close(*results)
