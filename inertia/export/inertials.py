"""A body as a simulator reads it: URDF, SDF, MJCF and USD, in SI and at full precision."""

import re
from xml.etree.ElementTree import Comment, Element, SubElement, indent, tostring

import numpy as np

from inertia.base.arrays import positive_number
from inertia.base.errors import InertiaError
from inertia.bodies.body import Body
from inertia.export.collision import (
    Block,
    Collision,
    check_collision,
    colliders,
    equivalent_block,
    saved_mesh,
    solid_surfaces,
)
from inertia.export.loadable import Loadable, numbers
from inertia.formats.files import StrPath
from inertia.geometry.triangles import Triangles

# MuJoCo refuses a full tensor with a moment under 1e-14, and a moving body with a mass or moment under 1e-15.
LEAST_IN_URDF = 1.01e-14
LEAST_IN_MJCF = 1.01e-15
SINGLE = np.finfo(np.float32)
STAND_IN = "The uniform box with the same inertia, to look at. It does not collide."
PYBULLET = "PyBullet keeps this inertia only if loadURDF is given flags=URDF_USE_INERTIA_FROM_FILE."


def to_urdf(
    body: Body,
    *,
    whole: bool = False,
    name: str = "body",
    collision: Collision | None = None,
    folder: StrPath | None = None,
    mesh: StrPath | None = None,
    mesh_scale: float = 1.0,
) -> str:
    """Write a body's mass, centre and tensor as URDF text.

    The numbers are in SI, with the shortest digits that read back exactly. A point mass, or mass on one line, is
    refused, because simulators divide by its moment of 0. PyBullet uses the tensor only if ``loadURDF`` is given
    ``flags=URDF_USE_INERTIA_FROM_FILE``.

    Parameters
    ----------
    body : Body
        A body from a file needs a known length unit, and a mass or a density. Numbers given in code are taken as SI.
    whole : bool
        If true, the text is a robot of one link on a floating joint. Otherwise it is the ``<inertial>`` alone.
    name : str
        The name of the whole model and of its link.
    collision : {"hull", "box", "parts"}, optional
        A whole model collides as its convex hull, as its tightest box, or as convex parts that follow its hollows.
        By default it collides as the mesh that it shows. "hull" and "parts" need `folder`, and "parts" needs the
        ``collision`` extra unless the body's parts are convex already.
    folder : str or Path, optional
        The folder in which you will save the text. The model's meshes are written there, as OBJ files in metres.
    mesh : str or Path, optional
        An existing mesh file for the link to show. Without it, the link shows the body's own surface if `folder` is
        given. Otherwise it shows the box with the same inertia, which does not collide.
    mesh_scale : float
        The length of one unit of `mesh`, in m.

    Returns
    -------
    str
        The XML text. It is not saved.

    Examples
    --------
    >>> from inertia import shapes
    >>> print(to_urdf(shapes.sphere(radius=1, mass=5)))
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0" />
      <mass value="5" />
      <inertia ixx="2" ixy="0" ixz="0" iyy="2" iyz="0" izz="2" />
    </inertial>
    """
    check_collision(collision, whole)
    loadable = Loadable.of(body, "export to URDF", least=LEAST_IN_URDF)
    center = numbers(loadable.body.center_of_mass)
    inertial = Element("inertial")
    SubElement(inertial, "origin", xyz=center, rpy="0 0 0")
    SubElement(inertial, "mass", value=numbers(loadable.body.mass))
    SubElement(inertial, "inertia", loadable.entries())
    if not whole:
        return _text(inertial)
    robot = Element("robot", name=_checked(name))
    SubElement(robot, "link", name="world")
    link = SubElement(robot, "link", name=name)
    link.extend([Comment(f" {PYBULLET} "), inertial])
    for role, shape, scale in _linked_geometry(link, body, loadable, name, collision, folder, mesh, mesh_scale):
        element = SubElement(link, role)
        if isinstance(shape, Block):
            SubElement(element, "origin", xyz=numbers(shape.center), rpy=numbers(shape.roll_pitch_yaw))
            SubElement(SubElement(element, "geometry"), "box", size=numbers(shape.size))
        else:
            SubElement(SubElement(element, "geometry"), "mesh", filename=shape, scale=scale)
    joint = SubElement(robot, "joint", name=f"{name}_free", type="floating")
    SubElement(joint, "parent", link="world")
    SubElement(joint, "child", link=name)
    # Gazebo's converter drops a floating joint, and then fails for want of a frame with its name.
    SubElement(SubElement(robot, "gazebo"), "frame", name=f"{name}_free")
    return _text(robot)


def to_sdf(
    body: Body,
    *,
    whole: bool = False,
    name: str = "body",
    collision: Collision | None = None,
    folder: StrPath | None = None,
    mesh: StrPath | None = None,
    mesh_scale: float = 1.0,
) -> str:
    """Write a body's mass, centre and tensor as SDFormat text for Gazebo, in SI.

    Parameters
    ----------
    body : Body
        A body from a file needs a known length unit, and a mass or a density. Numbers given in code are taken as SI.
    whole : bool
        If true, the text is an SDFormat 1.7 model of one link. Otherwise it is the ``<inertial>`` alone.
    name, collision, folder, mesh, mesh_scale : optional
        They give the whole model its name and its geometry, as for `to_urdf`.

    Returns
    -------
    str
        The XML text. It is not saved.

    Examples
    --------
    >>> from inertia import shapes
    >>> "<ixx>2</ixx>" in to_sdf(shapes.sphere(radius=1, mass=5))
    True
    """
    check_collision(collision, whole)
    loadable = Loadable.of(body, "export to SDF")
    center = numbers(loadable.body.center_of_mass)
    inertial = Element("inertial")
    _add_values(inertial, pose=f"{center} 0 0 0", mass=numbers(loadable.body.mass))
    _add_values(SubElement(inertial, "inertia"), **loadable.entries())
    if not whole:
        return _text(inertial)
    sdf = Element("sdf", version="1.7")
    link = SubElement(SubElement(sdf, "model", name=_checked(name)), "link", name=name)
    link.append(inertial)
    for role, shape, scale in _linked_geometry(link, body, loadable, name, collision, folder, mesh, mesh_scale):
        count = len(link.findall(role))
        element = SubElement(link, role, name=f"{role}_{count}" if count else role)
        if isinstance(shape, Block):
            _add_values(element, pose=f"{numbers(shape.center)} {numbers(shape.roll_pitch_yaw)}")
            _add_values(SubElement(SubElement(element, "geometry"), "box"), size=numbers(shape.size))
        else:
            _add_values(SubElement(SubElement(element, "geometry"), "mesh"), uri=shape, scale=scale)
    return _text(sdf)


def _linked_geometry(
    link: Element,
    body: Body,
    loadable: Loadable,
    name: str,
    collision: Collision | None,
    folder: StrPath | None,
    mesh: StrPath | None,
    mesh_scale: float,
) -> list[tuple[str, Block | str, str]]:
    """The role, the box or mesh file, and the scale of each shape, for formats that hold no triangles themselves."""

    def saved(shape: Triangles | Block, role: str) -> tuple[Block | str, str]:
        return shape if isinstance(shape, Block) else saved_mesh(shape, folder or ".", name, role), _scale(1)

    if collision in ("hull", "parts") and folder is None:
        raise InertiaError(
            f"this format keeps its {collision} in mesh files; say where the model goes, with -o (folder= in Python)"
        )
    touched = [saved(shape, "collision") for shape in colliders(body, collision)]
    shown: list[tuple[Block | str, str]] = [] if mesh is None else [(_printable(mesh), _scale(mesh_scale))]
    if mesh is None and folder is not None:
        shown = [saved(surface, "surface") for surface in solid_surfaces(body)]
    touched = touched or shown
    if not shown:
        link.append(Comment(f" {STAND_IN} "))
        shown = [(equivalent_block(loadable), "")]
    return [(role, *each) for role, shapes in (("visual", shown), ("collision", touched)) for each in shapes]


def _held_geometry(
    body: Body, loadable: Loadable, collision: Collision | None
) -> list[tuple[Triangles | Block, bool, bool]]:
    """Each shape, whether it is seen and whether it collides, for formats that hold their own triangles."""
    shown = [(surface, True, not collision) for surface in solid_surfaces(body)]
    touched = [(shape, False, True) for shape in colliders(body, collision)]
    return [*shown, *touched] if shown else [(equivalent_block(loadable), True, False), *touched]


def to_mjcf(body: Body, *, whole: bool = False, name: str = "body", collision: Collision | None = None) -> str:
    """Write a body's mass, centre, principal moments and principal axes as MJCF text for MuJoCo, in SI.

    Parameters
    ----------
    body : Body
        A body from a file needs a known length unit, and a mass or a density. Numbers given in code are taken as SI.
    whole : bool
        If true, the text is a model of one free body. It holds the body's surface, so it needs no other file.
        Otherwise the text is the ``<inertial>`` alone.
    name : str
        The name of the body in a whole model.
    collision : {"hull", "box", "parts"}, optional
        What a whole model collides as; see `to_urdf`. By default it is the convex hull of each surface.

    Returns
    -------
    str
        The XML text. It is not saved.

    Examples
    --------
    >>> from inertia import shapes
    >>> print(to_mjcf(shapes.sphere(radius=1, mass=5)))
    <inertial pos="0 0 0" quat="1 0 0 0" mass="5" diaginertia="2 2 2" />
    """
    check_collision(collision, whole)
    loadable = Loadable.of(body, "export to MJCF", least=LEAST_IN_MJCF)
    frame = _frame(equivalent_block(loadable))
    inertial = Element("inertial", frame, mass=numbers(loadable.body.mass), diaginertia=numbers(loadable.moments))
    if not whole:
        return _text(inertial)
    model = Element("mujoco", model=_checked(name))
    free = SubElement(SubElement(model, "worldbody"), "body", name=name)
    SubElement(free, "freejoint")
    free.append(inertial)
    assets = SubElement(model, "asset")
    for index, (shape, seen, collides) in enumerate(_held_geometry(body, loadable, collision)):
        # The viewer hides group 3.
        role = ({} if collides else {"contype": "0", "conaffinity": "0"}) | ({} if seen else {"group": "3"})
        if isinstance(shape, Block):
            free.extend([Comment(f" {STAND_IN} ")] * seen)
            SubElement(free, "geom", _frame(shape) | role, type="box", size=numbers(shape.size / 2))
        else:
            vertices, faces = map(numbers, shape)
            SubElement(free, "geom", role, type="mesh", mesh=f"{name}_{index}")
            SubElement(assets, "mesh", name=f"{name}_{index}", inertia="convex", vertex=vertices, face=faces)
    return _text(model)


def _frame(block: Block) -> dict[str, str]:
    return {"pos": numbers(block.center), "quat": numbers(block.quaternion)}


def to_usd(body: Body, *, whole: bool = False, name: str = "body", collision: Collision | None = None) -> str:
    """Write a body's mass, centre, principal moments and principal axes as USD text, in SI.

    USD holds single precision, so a body whose numbers are outside that range is refused.

    Parameters
    ----------
    body : Body
        A body from a file needs a known length unit, and a mass or a density. Numbers given in code are taken as SI.
    whole : bool
        If true, the text is a .usda stage of one rigid body with its surface, with z up. Otherwise it is the four
        attributes of ``PhysicsMassAPI``.
    name : str
        The name of the body in a whole model.
    collision : {"hull", "box", "parts"}, optional
        What a whole model collides as; see `to_urdf`. By default it is the convex hull of each surface.

    Returns
    -------
    str
        The text. It is not saved.

    Examples
    --------
    >>> from inertia import shapes
    >>> print(to_usd(shapes.sphere(radius=1, mass=5)))
    float physics:mass = 5
    point3f physics:centerOfMass = (0, 0, 0)
    float3 physics:diagonalInertia = (2, 2, 2)
    quatf physics:principalAxes = (1, 0, 0, 0)
    """
    check_collision(collision, whole)
    # The schema holds single precision, so the margin has to outlast that rounding.
    loadable = Loadable.of(body, "export to USD", least=float(SINGLE.tiny), margin=4 * float(SINGLE.eps))
    center = loadable.body.center_of_mass
    if max(loadable.body.mass, *loadable.moments, *np.abs(center)) > float(SINGLE.max):
        raise InertiaError("cannot export to USD: its numbers are too large for single precision; check the units")
    lines = [
        f"float physics:mass = {numbers(loadable.body.mass)}",
        f"point3f physics:centerOfMass = {_tuple(center)}",
        f"float3 physics:diagonalInertia = {_tuple(loadable.moments)}",
        f"quatf physics:principalAxes = {_tuple(equivalent_block(loadable).quaternion)}",
    ]
    if not whole:
        return "\n".join(lines)
    for index, (shape, seen, collides) in enumerate(_held_geometry(body, loadable, collision)):
        schemas, purpose = ["PhysicsCollisionAPI"] * collides, ['uniform token purpose = "guide"'] * (not seen)
        if isinstance(shape, Block):
            lines += _prim("Cube", "equivalent_box" if seen else "collision", schemas, [
                *(purpose or [f"# {STAND_IN}"]),
                "double size = 1",
                f"double3 xformOp:translate = {_tuple(shape.center)}",
                f"quatf xformOp:orient = {_tuple(shape.quaternion)}",
                f"float3 xformOp:scale = {_tuple(shape.size)}",
                'uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient", "xformOp:scale"]',
            ])  # fmt: skip
        else:
            schemas += ["PhysicsMeshCollisionAPI"] * collides
            lines += _prim("Mesh", f"{'surface' if seen else 'collision'}_{index}", schemas, [
                *purpose,
                f"point3f[] points = [{', '.join(map(_tuple, shape.vertices))}]",
                f"int[] faceVertexCounts = [{', '.join('3' * len(shape.faces))}]",
                f"int[] faceVertexIndices = [{numbers(shape.faces, ', ')}]",
                'uniform token subdivisionScheme = "none"',
                *['uniform token physics:approximation = "convexHull"'] * collides,
            ])  # fmt: skip
    identifier = re.sub(r"\W|^(?=\d)", "_", _checked(name), flags=re.ASCII)
    stage = [f'defaultPrim = "{identifier}"', "metersPerUnit = 1", "kilogramsPerUnit = 1", 'upAxis = "Z"']
    prim = _prim("Xform", identifier, ["PhysicsRigidBodyAPI", "PhysicsMassAPI"], lines)
    return "\n".join(["#usda 1.0", "(", *_indented(stage), ")", *prim])


def _prim(kind: str, name: str, schemas: list[str], lines: list[str]) -> list[str]:
    listed = ", ".join(f'"{schema}"' for schema in schemas)
    return [
        "",
        f'def {kind} "{name}"' + (f" (prepend apiSchemas = [{listed}])" if schemas else ""),
        "{",
        *_indented(lines),
        "}",
    ]


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}".rstrip() for line in lines]


def _tuple(values: np.ndarray) -> str:
    return f"({numbers(values, ', ')})"


def _scale(factor: float) -> str:
    return numbers([positive_number(factor, "mesh_scale")] * 3)


def _add_values(parent: Element, **values: str) -> None:
    for tag, text in values.items():
        SubElement(parent, tag).text = text


def _printable(text: StrPath) -> str:
    if not str(text).isprintable():
        raise InertiaError(f"{str(text)!r} has a control character, which a model's file cannot hold; rename it")
    return str(text)


def _checked(name: str) -> str:
    if (
        not _printable(name).strip()
        or name == "world"
        or "::" in name
        or (name.startswith("__") and name.endswith("__"))
    ):
        raise InertiaError(f"simulators reserve or refuse the name {name!r}; give another as `name=`")
    return name


def _text(element: Element) -> str:
    indent(element)
    return tostring(element, encoding="unicode")
