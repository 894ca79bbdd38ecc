"""One motion, applied by SciPy, and small files to apply it to."""

import io

import numpy as np
import trimesh
from numpy.testing import assert_allclose
from PIL import Image
from scipy.spatial import KDTree
from scipy.spatial.transform import RigidTransform

from inertia.base.errors import naming
from inertia.base.units import parse_units
from inertia.formats.read import read_content
from inertia.formats.write import write_moved
from tests.formats.samples import write
from tests.solids import TURN

POSE = RigidTransform.from_components([4.0, -2.5, 0.125], TURN)
MATRIX = POSE.as_matrix()
# (x, y, z) goes to (10 - y, x, z) exactly, so that the expected text can be written out.
QUARTER = [[0, -1, 0, 10], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
RED = (200, 10, 30)


def rewritten(folder, name, content, suffix=None, matrix=MATRIX, **options):
    """The output, which is in another folder, and the notes as one text. `matrix` is in the file's own unit."""
    source = write(folder, name, content)
    (folder / "out").mkdir(exist_ok=True)
    target = folder / "out" / f"moved{suffix or source.suffix}"
    with naming(source):
        declared = read_content(source, options.get("columns"), options.get("units")).metres_per_unit
    in_metres = np.array(matrix, float)
    in_metres[:3, 3] *= parse_units(options.get("units"))[0] or declared or 1
    return target, "\n".join(write_moved(source, target, in_metres, **options))


def png(colour=RED):
    file = io.BytesIO()
    Image.new("RGB", (2, 2), colour).save(file, "png")
    return file.getvalue()


def flattened(path):
    return trimesh.load_scene(path, process=False).to_mesh()


def assert_same_points(actual, expected, tolerance=1e-6):
    """In any order, with any repeats."""
    assert_allclose(KDTree(actual).query(expected)[0], 0, atol=tolerance)
    assert_allclose(KDTree(expected).query(actual)[0], 0, atol=tolerance)
