"""What an exported body looks like, and what it collides as."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from inertia.base.arrays import EPSILON, TINY, Floats
from inertia.base.errors import InertiaError, naming, require_extra
from inertia.bodies.body import Body
from inertia.export.loadable import Loadable, numbers
from inertia.formats.files import UNMARKED, StrPath, writing
from inertia.geometry.integrals import vector_areas
from inertia.geometry.topology import without_collapsed
from inertia.geometry.triangles import Triangles, weld
from inertia.shapes.shape import part

Collision = Literal["hull", "box", "parts"]

CONVEX = 1e-3  # a surface counts as convex if its hull holds no more than this share beyond it
CONCAVITY = 0.03  # CoACD's limit on the depth of a hollow that a part may bridge, in halves of the longest side
THINNEST_BOX = 1e-3  # of its length, so that a flat body can be seen and touched


@dataclass(frozen=True, eq=False)
class Block:
    """A box in the body's coordinates, with the rotation from its own axes to the body's in two forms."""

    center: Floats
    size: Floats
    quaternion: Floats  # scalar first
    roll_pitch_yaw: Floats  # turns about the fixed x, y and z

    @classmethod
    def of(cls, center: Floats, axes: Floats, size: Floats) -> "Block":
        """The rows of `axes` run along its sides."""
        from scipy.spatial.transform import Rotation

        turn, size = Rotation.from_matrix(axes.T), np.maximum(size, THINNEST_BOX * size.max())
        quaternion = turn.as_quat(canonical=True, scalar_first=True)
        return cls(center, size, quaternion, turn.as_euler("xyz", suppress_warnings=True))


def equivalent_block(loadable: Loadable) -> Block:
    box = loadable.body.equivalent_box
    return Block.of(box.center, box.axes, box.size)


def solid_surfaces(body: Body) -> list[Triangles]:
    """The welded triangles of each piece, as it was cut, that is thick enough to collide."""
    surfaces = []
    for each in {(each.geometry, each.pose.tobytes()): each for each in part(body).pieces if each.sign > 0}.values():
        if not each.bare and each.dimension >= 2:
            vertices, faces = weld(*each.cells())
            if has_thickness(vertices):
                surfaces.append(Triangles(vertices, without_collapsed(faces)))
    return surfaces


def has_thickness(vertices: Floats) -> bool:
    """Whether a simulator, working in single precision, can find their convex hull."""
    if len(vertices) < 4:
        return False
    widths = np.linalg.svd(vertices - vertices.mean(axis=0), compute_uv=False) / np.sqrt(len(vertices))
    return bool(widths[2] > 1e-5 * np.abs(vertices).max() and widths.prod() > 1e-14)


def check_collision(collision: str | None, whole: bool) -> None:
    if collision not in (None, "hull", "box", "parts"):
        raise InertiaError(f'unknown collision {collision!r}; give `collision="hull"` (or box, parts)')
    if collision and not whole:
        raise InertiaError("an inertial alone has no geometry to collide; add `whole=True`")


def colliders(body: Body, collision: Collision | None) -> list[Triangles | Block]:
    """Convex shapes that stand for the body in contacts, if any are asked for."""
    if not collision:
        return []
    from inertia.poses.box import bounding_box

    shape = part(body)
    if any(piece.bare for piece in shape.pieces if piece.sign > 0):
        raise InertiaError(
            "a bare tensor has no geometry to collide; leave out `collision=`, or give a mesh or a shape"
        )
    if collision == "box":
        box = bounding_box(shape)
        back = box.transform.inv()
        return [Block.of(back.translation, back.rotation.as_matrix().T, box.size)]
    if collision == "hull":
        clouds = [np.concatenate([piece.cells().vertices for piece in shape.pieces if piece.sign > 0])]
    else:
        clouds = [cloud for surface in solid_surfaces(shape) for cloud in _convex_parts(surface)]
    if hulls := [_hull(cloud) for cloud in clouds if has_thickness(cloud)]:
        return [*hulls]
    raise InertiaError(f'this body has no volume to collide as its {collision}; give `collision="box"`')


def hollow_share(surface: Triangles) -> float:
    """The share of its hull that a closed surface leaves empty."""
    center = surface.vertices.mean(axis=0)
    own, hull = (np.linalg.det(each.corners - center).sum() for each in (surface, _hull(surface.vertices)))
    return float(1 - own / hull)


def _hull(points: Floats) -> Triangles:
    from inertia.geometry.hull import hull_faces

    return Triangles(points, hull_faces(points, EPSILON)).compact()


def _convex_parts(surface: Triangles) -> list[Floats]:
    """The corners of each."""
    if abs(hollow_share(surface)) < CONVEX:
        return [surface.vertices]
    require_extra("coacd", "collision", "cutting a body into convex parts")
    import coacd

    coacd.set_log_level("off")  # it would print into the exported text
    found = coacd.run_coacd(
        coacd.Mesh(*surface), threshold=CONCAVITY, mcts_nodes=10, mcts_iterations=40, mcts_max_depth=2
    )
    return [vertices for vertices, _ in found]


def saved_mesh(surface: Triangles, folder: StrPath, name: str, role: str) -> str:
    """Write an OBJ of one object, and give its path from `folder`. Its content names it, so it replaces nothing."""
    normals = vector_areas(*surface)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), TINY)
    lines = [f"v {numbers(vertex)}" for vertex in surface.vertices]
    lines += [f"vn {numbers(normal)}" for normal in normals.round(6)]
    lines += [f"f {a}//{n} {b}//{n} {c}//{n}" for n, (a, b, c) in enumerate((surface.faces + 1).tolist(), 1)]
    data = "\n".join([*lines, ""]).encode()
    stem = re.sub(r"\W", "_", name, flags=re.ASCII)
    path = f"{stem}_meshes/{role}_{hashlib.sha256(data).hexdigest()[:10]}.obj"
    write_mesh_file(Path(folder, path), data)
    return path


def write_mesh_file(path: Path, data: bytes) -> None:
    with naming(path.parent):
        path.parent.mkdir(exist_ok=True)
    with writing(path, UNMARKED, inputs=(), overwrite=False) as scratch:
        scratch.write_bytes(data)
