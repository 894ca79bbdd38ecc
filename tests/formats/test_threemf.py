import numpy as np
import pytest
from numpy.testing import assert_allclose

from inertia import InertiaError, load
from inertia.formats.read import read_surface
from tests.formats.samples import CORNERS, write
from tests.formats.scenes import (
    BOX_OBJECT,
    assert_reads,
    bambu_parts,
    box_at,
    mesh_3mf,
    model,
    moved,
    package,
    prusa_parts,
)

BOTH = f'<item objectid="1"/><item objectid="2" {moved(5)}/>'


@pytest.fixture
def saved(tmp_path):
    return lambda *content, **options: write(tmp_path, "a.3mf", package(*content, **options))


def nested(levels, target):
    components = (f'<component objectid="{target(n)}"/>' * 2 for n in range(2, levels + 2))
    objects = (f'<object id="{n}"><components>{text}</components></object>' for n, text in enumerate(components, 2))
    return model(BOX_OBJECT + "".join(objects), f'<item objectid="{levels + 1}"/>')


@pytest.mark.parametrize(("unit", "metres"), [("", 1e-3), ('unit="micron"', 1e-6), ('unit="foot"', 0.3048)])
def test_units(saved, unit, metres):
    assert_reads(saved(model(attributes=unit)), box_at(scale=metres))
    assert_reads(saved(model(attributes=unit)), box_at(scale=0.01), units="cm")


def test_a_component_is_placed_before_its_item(saved):
    group = f'<object id="2"><components><component objectid="1" {moved(5)}/></components></object>'
    path = saved(model(BOX_OBJECT + group, '<item objectid="2" transform="0 1 0 0 0 1 -1 0 0 0 0 7"/>'))
    x, y, z = CORNERS.T
    assert_allclose(read_surface(path).vertices, np.column_stack([-z, x + 5, y + 7]))
    assert not load(path).repairs


def test_other_parts_have_their_own_ids_and_units(saved):
    root = model(items=f'<item objectid="1"/><item objectid="1" p:path="/b.model" {moved(5)}/>')
    assert_reads(saved(root, {"b.model": model(attributes='unit="centimeter"')}), box_at(), box_at(500, scale=0.01))


def test_names(saved):
    objects = '<basematerials id="7"><base name="PLA"/><base name="TPU"/></basematerials>'
    objects += f'<object id="1" name="tyre" pid="7" pindex="1">{mesh_3mf(0)}</object>'
    assert read_surface(saved(model(objects, '<item objectid="1" partnumber="A7"/>'))).part_names == (
        ("tyre", "TPU", "A7"),
    )


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ([model(f'{BOX_OBJECT}<object id="2" type="support">{mesh_3mf(0)}</object>', BOTH)], "supports"),
        ([model(items=f'<item objectid="1"/><item objectid="1" printable="0" {moved(5)}/>')], "not printable"),
        (prusa_parts("ParameterModifier"), "modifiers"),
        (bambu_parts("support_blocker"), "modifiers"),
        (
            [
                model(
                    f'{BOX_OBJECT}<object id="2"><metadatagroup><metadata name="cura:infill_mesh">True</metadata>'
                    f"</metadatagroup>{mesh_3mf(0)}</object>",
                    BOTH,
                )
            ],
            "modifiers",
        ),
    ],
)
def test_what_is_not_material_is_left_out_with_a_note(saved, content, note):
    assert_reads(saved(*content), box_at())
    assert note in read_surface(saved(*content)).notes[0]


@pytest.mark.parametrize("content", [prusa_parts("ModelPart"), bambu_parts("normal_part")])
def test_a_slicers_parts_have_their_names(saved, content):
    assert_reads(saved(*content), box_at(0, 2), box_at(5, 3), density={"body": 2, "extra": 3})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (prusa_parts("NegativeVolume"), "negative parts"),
        (bambu_parts("negative_part"), "negative parts"),
        ([model(f'<object id="1">{mesh_3mf(0, extra="<b:beamlattice/>")}</object>')], "beam lattices"),
        ([model(f'<object id="1" s:slicestackid="3">{mesh_3mf(0)}</object>')], "slices"),
        ([model('<object id="1"><o:booleanshape/></object>')], "boolean"),
        ([model(attributes='requiredextensions="p o"')], "boolean"),
        ([model(attributes='requiredextensions="n" xmlns:n="urn:new"')], "urn:new"),
        ([model(), None, '<Relationship Type="3dmanufacturing/2019/04/keystore"/>'], "encrypted"),
        ([model(attributes='unit="cubit"')], "cubit"),
        ([model(items="")], "empty"),
        ([model(items=BOTH)], "object '2'"),
        ([model().replace('y="1.0"', 'y="one"')], "line 3: .* not a number"),
        ([model().replace('v1="0"', 'v1="8"')], "vertex 8"),
        ([model()[:-30]], "truncated"),
        (['<!DOCTYPE model [<!ENTITY a "1">]>' + model()], "entities"),
        ([nested(1, lambda n: n)], "cycle"),
        ([nested(60, lambda n: n - 1)], "past the limit"),
    ],
)
def test_refusals(saved, content, cause):
    with pytest.raises(InertiaError, match=cause):
        load(saved(*content))


def test_a_huge_archive_is_refused_unread(saved):
    with pytest.raises(InertiaError, match=r"unpacks to .* past the limit"):
        load(saved(model() + " " * (65 << 20)))


def test_a_cut_archive(tmp_path):
    with pytest.raises(InertiaError, match="truncated"):
        load(write(tmp_path, "a.3mf", package(model())[:-40]))


def test_parts_that_share_a_mesh_keep_their_own_roles(saved):
    root, parts = bambu_parts("modifier_part")
    parts["Metadata/model_settings.config"] = parts["Metadata/model_settings.config"].replace('id="2"', 'id="1"')
    assert_reads(saved(root.replace('objectid="2"', 'objectid="1"'), parts), box_at())


def test_embossed_text_has_an_undeclared_prefix(saved):
    root, parts = prusa_parts("ModelPart")
    parts = {name: text.replace("</volume>", '<slic3rpe:text text="A"/></volume>') for name, text in parts.items()}
    assert_reads(saved(root, parts), box_at(), box_at(5))


ROW = range(0, 60, 5)
LONG_MESH = mesh_3mf(*ROW)


@pytest.mark.parametrize(
    "mesh",
    [
        LONG_MESH,
        LONG_MESH.replace('v1="48"', 'p1="0" v1="48"'),
        f"<!-- {mesh_3mf(*range(100, 160, 5))} -->{LONG_MESH}",
        mesh_3mf(*range(100, 160, 5)).replace("<mesh>", '<mesh xmlns="urn:other">') + LONG_MESH,
    ],
    ids=["plain", "painted", "comment", "namespace"],
)
def test_rows_read_in_bulk_are_those_that_xml_means(saved, mesh):
    assert_reads(saved(model(f'<object id="1">{mesh}</object>')), *map(box_at, ROW))


def test_a_bad_row_after_many_good_ones_is_named_by_its_line(saved):
    text = model(f'<object id="1">{LONG_MESH}</object>').replace('v3="95', 'v3="9x')
    with pytest.raises(InertiaError, match=f"line {len(text.partition('9x')[0].splitlines())}:"):
        load(saved(text))
