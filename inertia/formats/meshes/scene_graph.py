"""Scenes whose nodes share nodes and shapes: measured first, and only then expanded."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.geometry.surface import Instance, Surface, flatten, require_within_limit
from inertia.geometry.topology import without_collapsed
from inertia.geometry.triangles import Triangles

MAX_PLACINGS = 1_000_000
MAX_DEPTH = 256


@dataclass(frozen=True, eq=False)
class LazyTriangles:
    """Triangles that are built only once the whole scene is known to be within the limits."""

    size: int
    build: Callable[[], Triangles]
    names: tuple[str | None, ...] = ()
    in_world: bool = False  # a skin is placed by its joints, not by its node


@dataclass(frozen=True, eq=False)
class SceneNode:
    names: tuple[str | None, ...] = ()
    transform: Floats = field(default_factory=lambda: np.eye(4))
    shapes: Sequence[LazyTriangles] = ()
    children: Sequence[Hashable] = ()
    # Transforms of shape (n, 4, 4), each of which places the shapes, but not the children, within the node.
    copies: Floats = field(default_factory=lambda: np.eye(4)[None])


class _Measured(NamedTuple):
    node: SceneNode
    children: list["_Measured"]  # those that hold any shape
    triangles: int
    placings: int
    depth: int


def measure(roots: Iterable[Hashable], node_of: Callable[[Any], SceneNode]) -> _Measured:
    """Refuse cycles and scenes past a limit, looking at each node once however often it is placed."""
    known: dict[Hashable, _Measured | None] = {}

    def visit(node: SceneNode, level: int) -> _Measured:
        children = []
        for key in node.children:
            if key not in known and level < MAX_DEPTH:
                known[key] = None
                known[key] = visit(node_of(key), level + 1)
            child = known.get(key)
            if child is None or level + child.depth > MAX_DEPTH:
                raise InertiaError(
                    f"a part of the scene contains itself, in a cycle, or is nested past the limit of {MAX_DEPTH} "
                    "levels; flatten it on export"
                )
            if child.placings:
                children.append(child)
        triangles = len(node.copies) * sum(shape.size for shape in node.shapes)
        triangles += sum(child.triangles for child in children)
        require_within_limit(triangles)
        placings = len(node.copies) * len(node.shapes) + sum(child.placings + 1 for child in children)
        return _Measured(node, children, triangles, placings, 1 + max((child.depth for child in children), default=0))

    scene = visit(SceneNode(children=list(roots)), 0)
    if scene.placings > MAX_PLACINGS:
        raise InertiaError(
            f"its instances come to {scene.placings:,} nodes and parts, past the limit of {MAX_PLACINGS:,}; "
            "join the parts on export"
        )
    return scene


def expand(roots: Iterable[Hashable], node_of: Callable[[Any], SceneNode]) -> list[Instance]:
    """Every placing of every shape, named by its node, then the shape, then the node's parents."""
    instances = []
    built = cache(lambda build: _checked(build()))

    def place(measured: _Measured, outer: Floats, parents: tuple[str, ...]) -> None:
        node = measured.node
        world = outer @ node.transform
        for shape in node.shapes:
            names = _distinct(*node.names, *shape.names, *parents)
            transforms = node.copies if shape.in_world else world @ node.copies
            vertices, faces = built(shape.build)
            instances.extend([Instance(vertices, faces, transform, names) for transform in transforms])
        for child in measured.children:
            place(child, world, _distinct(*node.names, *parents))

    with np.errstate(all="ignore"):
        place(measure(roots, node_of), np.eye(4), ())
    return instances


def scene_surface(instances: Sequence[Instance], metres_per_unit: float | None, left_out: Iterable[str]) -> Surface:
    """`left_out` has a phrase for each thing that was passed over, such as "lines"."""
    kinds = ", ".join(f"{kind} ({count})" for kind, count in Counter(left_out).items())
    if not any(len(instance.faces) for instance in instances):
        raise InertiaError(f"the scene has no triangles{f', only {kinds}' if kinds else ''}; export it as a mesh")
    surface = flatten(instances, metres_per_unit)
    vertices: NDArray[Any] = surface.vertices
    if all(instance.vertices.dtype == np.float32 for instance in instances):
        with np.errstate(all="ignore"):
            single = vertices.astype(np.float32)
        vertices = single if np.array_equal(single, vertices) else vertices  # the type tells the resolution
    notes = (f"left out: {kinds}",) if kinds else ()
    return replace(surface, vertices=vertices, notes=notes)


def affine(matrix: Floats) -> Floats:
    """A 4 × 4 transform from a file, checked."""
    if not np.isfinite(matrix).all():
        raise InertiaError("a transform is not finite; export the file again")
    if np.abs(matrix[3] - (0, 0, 0, 1)).max() > 1e-5:
        raise InertiaError("a transform's last row is not 0 0 0 1, so it is transposed or damaged; export it again")
    return np.vstack([matrix[:3], (0, 0, 0, 1)])


def rotation_matrices(quaternions: Floats) -> Floats:
    """From rows of x, y, z and w, of any length. Starting SciPy would take longer than reading most scenes.

    >>> rotation_matrices(np.array([0, 0, 1, 1])).astype(int).tolist()
    [[0, -1, 0], [1, 0, 0], [0, 0, 1]]
    """
    rows = quaternions[..., None, :]
    cross = np.cross(np.eye(3), rows[..., :3])
    return np.eye(3) + 2 * (rows[..., 3:] * cross + cross @ cross) / (rows @ rows.mT)


def strip(corners: Ints) -> Ints:
    """A strip's triangles, all wound as the first is.

    >>> strip(np.arange(4)).tolist()
    [[0, 1, 2], [2, 1, 3]]
    """
    faces = np.column_stack([corners[:-2], corners[1:-1], corners[2:]])
    faces[1::2] = faces[1::2][:, [1, 0, 2]]
    return without_collapsed(faces)  # repeated corners only join strips


def fan(corners: Ints) -> Ints:
    return np.column_stack([np.repeat(corners[:1], len(corners[2:])), corners[1:-1], corners[2:]])


def skinned(vertices: NDArray[Any], matrices: Floats, owners: Ints, joints: Ints, weights: Floats) -> Floats:
    """Vertices moved by a weighted mean of their joints' matrices. An influence is an owner, a joint and a weight."""
    owners, joints, weights = (values[weights != 0] for values in (owners, joints, weights))
    totals = np.bincount(owners, weights, len(vertices))
    if not (totals > 0).all() or joints.min(initial=0) < 0 or joints.max(initial=0) >= len(matrices):
        raise InertiaError("a vertex of a skin has no joint; apply the armature and export the file again")
    moved = (
        sum(matrices[joints, :3, axis] * vertices[owners, axis, None] for axis in range(3)) + matrices[joints, :3, 3]
    )
    return np.column_stack([np.bincount(owners, weights * column, len(vertices)) / totals for column in moved.T])


def _checked(triangles: Triangles) -> Triangles:
    """Many small shapes may share one long list of vertices, which must not be copied for each."""
    vertices, faces = triangles
    if not len(faces):
        return triangles
    if len(missing := faces[(faces < 0) | (faces >= len(vertices))]):
        raise InertiaError(f"a face uses vertex {missing[0]} of a mesh that has {len(vertices):,}; export it again")
    return triangles if len(vertices) <= faces.size else triangles.compact()


def _distinct(*names: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for name in names if name and isinstance(name, str)))
