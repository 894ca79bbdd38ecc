"""Laying noisy scans with strays on their models, against Open3D's FPFH, RANSAC and ICP.

`python -m benchmarks.scans [MESH...]` takes your own meshes in place of the generated ones.
"""

import sys
import time
from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np
import trimesh
from scipy.spatial.transform import RigidTransform, Rotation

import inertia
from benchmarks.timing import LOOP_SECONDS, duration, print_header, print_row
from examples import gallery

POINTS, NOISE = 6000, 1e-3  # the noise and the two below are shares of the diagonal of the model's box
VOXEL, RIGHT = 0.025, 2e-3
SCANS = {"Whole, 2% strays": (False, 0.02), "One side": (True, 0.0), "One side, 10% strays": (True, 0.1)}


def scan_of(mesh: trimesh.Trimesh, one_side: bool, strays: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The scan in a random pose, and its true points without noise."""
    rng = np.random.default_rng(seed)
    points, faces = trimesh.sample.sample_surface(mesh, POINTS, seed=seed)
    if one_side:
        points = points[mesh.face_normals[faces] @ rng.normal(size=3) > 0]
    far = points.mean(axis=0) + rng.uniform(-1.5, 1.5, (int(strays * len(points)), 3)) * mesh.scale
    pose = RigidTransform.from_components(rng.normal(size=3) * mesh.scale, Rotation.random(rng=rng))
    return rng.permutation(pose.apply(np.vstack([rng.normal(points, NOISE * mesh.scale), far]))), pose.apply(points)


def ours(points: np.ndarray, mesh: trimesh.Trimesh) -> np.ndarray:
    return inertia.align(inertia.PointMasses(points), inertia.Mesh(mesh.vertices, mesh.faces)).matrix


def theirs(points: np.ndarray, mesh: trimesh.Trimesh) -> np.ndarray:
    """With the radii and limits of Open3D's tutorial on global registration, in voxels."""
    import open3d as o3d

    steps, voxel = o3d.pipelines.registration, VOXEL * mesh.scale
    o3d.utility.set_verbosity_level(o3d.utility.VerbosityLevel.Error)
    model = o3d.geometry.TriangleMesh(
        o3d.utility.Vector3dVector(np.array(mesh.vertices)), o3d.utility.Vector3iVector(np.array(mesh.faces))
    )
    scan = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(points))
    target = model.sample_points_uniformly(POINTS, use_triangle_normal=True)
    coarse, features = [cloud.voxel_down_sample(voxel) for cloud in (scan, target)], []
    for cloud in coarse:
        cloud.normals = o3d.utility.Vector3dVector()  # both get normals of one kind
        cloud.estimate_normals(o3d.geometry.KDTreeSearchParamHybrid(2 * voxel, 30))
        features.append(steps.compute_fpfh_feature(cloud, o3d.geometry.KDTreeSearchParamHybrid(5 * voxel, 100)))
    checks = [
        steps.CorrespondenceCheckerBasedOnEdgeLength(0.9),
        steps.CorrespondenceCheckerBasedOnDistance(1.5 * voxel),
    ]
    rough = steps.registration_ransac_based_on_feature_matching(
        *coarse, *features, True, 1.5 * voxel, steps.TransformationEstimationPointToPoint(), 3, checks,
        steps.RANSACConvergenceCriteria(100_000, 0.999),
    )  # fmt: skip
    planes = steps.TransformationEstimationPointToPlane()
    return np.array(steps.registration_icp(scan, target, 0.4 * voxel, rough.transformation, planes).transformation)


def is_right(matrix: np.ndarray, points: np.ndarray, mesh: trimesh.Trimesh) -> bool:
    """Whether the true points land on the surface, as they do in any pose that symmetry allows."""
    import open3d as o3d

    scene = o3d.t.geometry.RaycastingScene()
    scene.add_triangles(np.array(mesh.vertices, np.float32), np.array(mesh.faces, np.uint32))
    distances = scene.compute_distance(trimesh.transform_points(points, matrix).astype(np.float32)).numpy()
    return bool(np.sqrt(np.mean(distances**2)) < RIGHT * mesh.scale)


def clocks() -> np.ndarray:
    return np.array([time.process_time(), time.perf_counter()])


def print_scans(files: Sequence[str] = ()) -> None:
    if find_spec("open3d") is None:
        print("\nThe scans' table needs the peer: pip install open3d")
        return
    meshes = [trimesh.load_mesh(file) for file in files] or [
        trimesh.Trimesh(*make()) for make in gallery.SHAPES.values()
    ]
    first, end = scan_of(meshes[0], False, 0, 0)[0], time.perf_counter() + LOOP_SECONDS
    while time.perf_counter() < end:  # so that the move to compiled code does not fall into one of the rows
        ours(first, meshes[0])
    theirs(first, meshes[0])
    print_header("Scan", "Right, ours", "Right, Open3D", "CPU time, ours", "Open3D's", "Speed-up", "By the clock")
    for name, kind in SCANS.items():
        right, seconds = np.zeros(2, int), np.zeros((2, 2))
        for seed, mesh in enumerate(meshes):
            points, true = scan_of(mesh, *kind, seed)
            for index, side in enumerate((ours, theirs)):
                start = clocks()
                matrix = side(points, mesh)
                seconds[index] += (clocks() - start) / len(meshes)
                right[index] += is_right(matrix, true, mesh)
        counts = (f"{count} of {len(meshes)}" for count in right)
        print_row(name, *counts, *map(duration, seconds[:, 0]), *(f"{ratio:.1f}×" for ratio in seconds[1] / seconds[0]))


if __name__ == "__main__":
    print_scans(sys.argv[1:])
