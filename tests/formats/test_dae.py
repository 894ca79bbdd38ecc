import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

from inertia import InertiaError, load
from inertia.formats.read import read_surface
from tests.formats.samples import CORNERS, QUADS, TRIANGLES, write
from tests.formats.scenes import BOX, assert_reads, box_at, dae, frame_dae, geometry, listed, posed_dae, primitive


@pytest.fixture
def saved(tmp_path):
    return lambda text: write(tmp_path, "a.dae", text)


def library(levels, target):
    nodes = (f'<node id="n{n}">{BOX}' + f'<instance_node url="#n{target(n)}"/>' * 2 + "</node>" for n in range(levels))
    more = f'<library_nodes>{"".join(nodes)}<node id="n{levels}"/></library_nodes>'
    return dae('<node><instance_node url="#n0"/></node>', more=more)


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("polylist", f"<vcount>{'4 ' * 6}</vcount><p>{listed(QUADS)}</p>"),
        ("polygons", "".join(f"<p>{listed(quad)}</p>" for quad in QUADS)),
        ("trifans", "".join(f"<p>{listed(quad)}</p>" for quad in QUADS)),
        ("tristrips", "".join(f"<p>{a} {b} {d} {c}</p>" for a, b, c, d in QUADS)),
        (
            "triangles",
            f'<input semantic="NORMAL" offset="1"/><p>{" <!-- normal --> 9 ".join(listed(TRIANGLES).split())} 9</p>',
        ),
    ],
)
def test_primitives(saved, kind, content):
    assert_reads(saved(dae(geometries=geometry(primitive(kind, content)))), box_at())


def test_a_concave_polygon_keeps_its_area(saved):
    dart = geometry(
        primitive("polylist", "<vcount>4</vcount><p>0 1 2 3</p>"), [[0, 0, 0], [2, 1, 0], [4, 0, 0], [2, 3, 0]]
    )
    assert load(saved(dae(geometries=dart)), model="shell").mass_properties.mass == pytest.approx(4)


def test_polygons_with_holes(saved):
    assert_reads(saved(frame_dae()), box_at(), ((-0.25, -0.5, -1.5), (0.25, 0.5, 1.5), 0))


@pytest.mark.parametrize("unused", [0, 500])
def test_double_precision_and_decimal_commas(saved, unused):
    vertices = np.vstack([CORNERS / 3 + 1e6, np.zeros((unused, 3))])
    text = dae(geometries=geometry(vertices=vertices).replace(".", ","))
    assert_array_equal(read_surface(saved(text)).vertices, vertices[:8])


def test_the_unit_counts_and_the_up_axis_does_not(saved):
    assert_reads(saved(dae(more='<asset><unit meter="0.0254"/><up_axis>X_UP</up_axis></asset>')), box_at(scale=0.0254))


def test_transforms_apply_from_the_last_to_the_first(saved):
    steps = "<translate>1 2 3</translate><rotate>0 3 4 50</rotate><scale>-1 2 1</scale>"
    path = saved(dae(f"<node><matrix>2 0 0 7 0 2 0 0 0 0 2 0 0 0 0 1</matrix><node>{steps}{BOX}</node></node>"))
    inner = Rotation.from_rotvec([0, 30, 40], degrees=True).apply(CORNERS * (-1, 2, 1)) + np.array([1, 2, 3])
    assert_allclose(read_surface(path).vertices, 2 * inner + (7, 0, 0))
    assert not load(path).repairs


def test_lookat_points_minus_z_at_its_target(saved):
    x, y, z = CORNERS.T
    path = saved(dae(f"<node><lookat>5 0 0 0 0 0 0 0 1</lookat>{BOX}</node>"))
    assert_allclose(read_surface(path).vertices, np.column_stack([z + 5, x, y]))


def test_shared_nodes_and_materials_that_may_be_missing(saved):
    def bound(target):
        return f'<instance_geometry url="#box"><instance_material symbol="m" target="#{target}"/></instance_geometry>'

    more = f'<library_nodes><node id="leg">{bound("id3")}</node></library_nodes><material id="id3" name="oak"/>'
    nodes = (
        f'<node name="left"><instance_node url="#leg"/></node><node><translate>3 0 0</translate>{bound("gone")}</node>'
    )
    path = saved(dae(nodes, more=more))
    assert read_surface(path).part_names[0] == ("leg", "box", "oak", "left")
    assert_reads(path, box_at(0, 5), box_at(3, 2), density={"oak": 5, "*": 2})


def test_morph_then_skin(saved):
    assert_reads(saved(posed_dae()), (CORNERS[0], (2.5, 1, 1.5), 1))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_encodings(saved, encoding):
    text = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>' + dae(f'<node name="Tür">{BOX}</node>')
    assert_reads(saved(text.encode(encoding)), box_at(0, 2), density={"Tür": 2})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (dae()[:-50], "truncated"),
        ("<robot/>", "not COLLADA"),
        ('<!DOCTYPE COLLADA [<!ENTITY a "1">]>' + dae(), "entities"),
        (dae().replace('url="#box"', 'url="other.dae#box"'), "another file"),
        (dae().replace('url="#box"', 'url="#gone"'), "not there"),
        (dae().replace('count="8"', 'count="99999999999"'), "does not hold"),
        (dae().replace("<triangles", '<triangles count="13"'), "truncated"),
        (dae().replace("<p>0", "<p>8"), "vertex that is not there"),
        (dae().replace("-1.5", "nan"), "finite"),
        (dae(geometries='<geometry id="box"><brep/></geometry>'), "brep"),
        (dae(geometries=geometry(primitive("lines", "<p>0 1</p>"))), "only sets of lines"),
        (dae(f"<node><skew>45 0 1 0 1 0 0</skew>{BOX}</node>"), "skew"),
        (dae(f'<node><asset><unit meter="2"/></asset>{BOX}</node>'), "<unit> differs"),
        (library(1, lambda n: n), "cycle"),
        (library(60, lambda n: n + 1), "past the limit"),
    ],
    ids=lambda value: value[:25],
)
def test_refusals(saved, text, cause):
    with pytest.raises(InertiaError, match=cause):
        load(saved(text))
