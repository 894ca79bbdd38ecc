"""Small glTF, 3MF and DAE files around the 1 × 2 × 3 box, written from the specifications."""

import io
import json
import struct
import zipfile

import numpy as np

from inertia import load
from tests.formats.samples import CORNERS, TRIANGLES, lines
from tests.solids import assert_measures, painted_boxes

COMPONENT_TYPES = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}


def box_at(x=0.0, density=1.0, scale=1.0):
    """The box as `painted_boxes` takes it."""
    return (CORNERS[0] + (x, 0, 0)) * scale, (CORNERS[7] + (x, 0, 0)) * scale, density


class Gltf:
    def __init__(self, **document):
        self.binary = b""
        self.document = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}
        indices = self.accessor(np.ravel(TRIANGLES), "uint16")
        self.primitive = {"attributes": {"POSITION": self.accessor(CORNERS)}, "indices": indices}
        self.document |= {"meshes": [{"primitives": [self.primitive]}], "nodes": [{"mesh": 0}]}
        self.document |= {"scenes": [{"nodes": [0]}], **document}

    def view(self, data, **fields):
        self.document["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)} | fields
        )
        self.binary += data + bytes(-len(data) % 4)
        self.document["buffers"] = [{"byteLength": len(self.binary)}]
        return len(self.document["bufferViews"]) - 1

    def declare(self, count, kind="VEC3", dtype="float32", **fields):
        self.document["accessors"].append(
            {"count": count, "type": kind, "componentType": COMPONENT_TYPES[dtype]} | fields
        )
        return len(self.document["accessors"]) - 1

    def accessor(self, rows, dtype="float32", **fields):
        rows = np.array(rows, dtype).reshape(len(rows), -1)
        kind = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[rows.shape[1]]
        return self.declare(len(rows), kind, dtype, bufferView=self.view(rows.tobytes()), **fields)

    def sparse(self, places, rows):
        indices = {"bufferView": self.view(bytes(places)), "componentType": 5121}
        return {
            "count": len(places),
            "indices": indices,
            "values": {"bufferView": self.view(np.float32(rows).tobytes())},
        }

    def text(self, uri):
        return json.dumps(self.document | {"buffers": [{"byteLength": len(self.binary), "uri": uri}]})

    def glb(self):
        text = json.dumps(self.document).encode()
        text += b" " * (-len(text) % 4)
        body = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        )
        return struct.pack("<4sII", b"glTF", 2, len(body) + 12) + body


def posed_gltf():
    """A morph takes the box's +x side to 1.5, and a joint then takes it to 2.5."""
    file = Gltf()
    shift = file.declare(8, sparse=file.sparse([4, 5, 6, 7], [[2, 0, 0]] * 4))
    file.primitive["targets"] = [{"POSITION": shift}]
    file.primitive["attributes"] |= {
        "JOINTS_0": file.accessor([[0, 1, 0, 0]] * 8, "uint8"),
        "WEIGHTS_0": file.accessor([[255, 0, 0, 0]] * 4 + [[0, 255, 0, 0]] * 4, "uint8", normalized=True),
    }
    unbind = np.array([np.eye(4)] * 2)
    unbind[:, 3, 0] = -1, -4
    file.document["meshes"][0]["weights"] = [1]
    file.document |= {
        "nodes": [
            {"mesh": 0, "skin": 0, "weights": [0.5], "scale": [9, 9, 9]},
            {"translation": [1, 0, 0], "children": [2]},
            {"translation": [4, 0, 0]},
        ],
        "scenes": [{"nodes": [0, 1]}],
        "skins": [{"joints": [1, 2], "inverseBindMatrices": file.accessor(unbind)}],
    }
    return file


def instanced_gltf():
    file = Gltf(extensionsRequired=["EXT_mesh_gpu_instancing", "KHR_texture_basisu"])
    attributes = {
        "TRANSLATION": file.accessor([[0, 0, 0], [5, 0, 0]]),
        "ROTATION": file.accessor([[0, 0, 0, 127], [0, 0, 90, 90]], "int8", normalized=True),
        "SCALE": file.accessor([[1, 1, 1], [2, 0.5, 1]]),
    }
    file.document["nodes"][0] |= {
        "scale": [2, 2, 2],
        "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}},
    }
    return file


def draco_gltf():
    import DracoPy

    file = Gltf(extensionsRequired=["KHR_draco_mesh_compression"])
    view = file.view(DracoPy.encode(CORNERS, np.array(TRIANGLES), quantization_bits=20))
    file.primitive |= {
        "attributes": {"POSITION": file.declare(8)},
        "indices": file.declare(36, "SCALAR", "uint16"),
        "extensions": {"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}},
    }
    return file


def mesh_3mf(*places, extra=""):
    """One mesh with a box at each x."""
    vertices = np.concatenate([np.add(CORNERS, (x, 0, 0)) for x in places])
    faces = np.concatenate([np.add(TRIANGLES, 8 * number) for number in range(len(places))])
    return "<mesh><vertices>{}</vertices><triangles>{}</triangles>{}</mesh>".format(
        lines('<vertex x="{}" y="{}" z="{}"/>', vertices), lines('<triangle v1="{}" v2="{}" v3="{}"/>', faces), extra
    )


BOX_OBJECT = f'<object id="1">{mesh_3mf(0)}</object>'
PREFIXES = {
    "p": "production/2015/06",
    "b": "beamlattice/2017/02",
    "s": "slice/2015/07",
    "o": "booleanoperations/2023/07",
}


def model(objects=BOX_OBJECT, items='<item objectid="1"/>', attributes='unit="meter"'):
    base = "http://schemas.microsoft.com/3dmanufacturing/"
    spaces = " ".join(f'xmlns:{prefix}="{base}{name}"' for prefix, name in PREFIXES.items())
    return (
        f'<model xmlns="{base}core/2015/02" {spaces} {attributes}><resources>{objects}</resources>'
        f"<build>{items}</build></model>"
    )


def package(root, parts=None, links=""):
    kind = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"
    links = f'<Relationships><Relationship Target="/3D/Main%20.model" Type="{kind}"/>{links}</Relationships>'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in {"_rels/.rels": links, "3D/main .model": root, **(parts or {})}.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def moved(x):
    return f'transform="1 0 0 0 1 0 0 0 1 {x} 0 0"'


def prusa_parts(role):
    volumes = "".join(
        f'<volume firstid="{first}" lastid="{first + 11}"><metadata key="name" value="{name}"/>'
        f'<metadata key="volume_type" value="{kind}"/></volume>'
        for first, name, kind in ((0, "body", "ModelPart"), (12, "extra", role))
    )
    settings = {"Metadata/Slic3r_PE_model.config": f'<config><object id="1">{volumes}</object></config>'}
    return model(f'<object id="1">{mesh_3mf(0, 5)}</object>'), settings


def bambu_parts(role):
    components = "".join(f'<component p:path="/3D/o.model" objectid="{n}" {moved(x)}/>' for n, x in ((1, 0), (2, 5)))
    parts = "".join(
        f'<part id="{number}" subtype="{kind}"><metadata key="name" value="{name}"/></part>'
        for number, name, kind in ((1, "body", "normal_part"), (2, "extra", role))
    )
    return model(f'<object id="1"><components>{components}</components></object>'), {
        "3D/o.model": model(BOX_OBJECT + f'<object id="2">{mesh_3mf(0)}</object>', ""),
        "Metadata/model_settings.config": f'<config><object id="1">{parts}</object></config>',
    }


def listed(values):
    return " ".join(map(str, np.ravel(values).tolist()))


def source(name, rows):
    return (
        f'<source id="{name}"><float_array id="{name}-a">{listed(rows)}</float_array><technique_common>'
        f'<accessor source="#{name}-a" count="{len(rows)}" stride="{np.size(rows[0])}"/></technique_common></source>'
    )


def primitive(kind, content):
    return f'<{kind} material="m"><input semantic="VERTEX" source="#v" offset="0"/>{content}</{kind}>'


def geometry(primitives=None, vertices=CORNERS, name="box"):
    return (
        f'<geometry id="{name}"><mesh>{source("xyz", vertices)}<vertices id="v"><input semantic="POSITION" '
        f'source="#xyz"/></vertices>{primitives or primitive("triangles", f"<p>{listed(TRIANGLES)}</p>")}'
        "</mesh></geometry>"
    )


BOX = '<instance_geometry url="#box"/>'


def dae(nodes=f"<node>{BOX}</node>", geometries=None, more=""):
    return (
        f'<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema">{more}'
        f"<library_geometries>{geometries or geometry()}</library_geometries>"
        f'<library_visual_scenes><visual_scene id="s">{nodes}</visual_scene></library_visual_scenes>'
        '<scene><instance_visual_scene url="#s"/></scene></COLLADA>'
    )


def posed_dae():
    """As `posed_gltf`."""
    unbind = np.array([np.eye(4)] * 2)
    unbind[:, 0, 3] = -2, -5
    controllers = (
        '<controller id="morph"><morph source="#box"><source id="t"><IDREF_array>long</IDREF_array></source>'
        f'{source("share", [0.5])}<targets><input semantic="MORPH_TARGET" source="#t"/>'
        '<input semantic="MORPH_WEIGHT" source="#share"/></targets></morph></controller>'
        '<controller id="skin"><skin source="#morph"><bind_shape_matrix>1 0 0 1 0 1 0 0 0 0 1 0 0 0 0 1'
        f'</bind_shape_matrix><source id="j"><Name_array>a b</Name_array></source>'
        f"{source('i', unbind)}{source('w', [1])}"
        '<joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#i"/></joints>'
        '<vertex_weights><input semantic="JOINT" source="#j" offset="0"/><input semantic="WEIGHT" source="#w" '
        f'offset="1"/><vcount>{"1 " * 8}</vcount><v>{"0 0 " * 4}{"1 0 " * 4}</v></vertex_weights></skin></controller>'
    )
    return dae(
        '<node id="hip" sid="a"><translate>1 0 0</translate><node sid="b"><translate>4 0 0</translate></node></node>'
        '<node><instance_controller url="#skin"><skeleton>#hip</skeleton></instance_controller></node>',
        geometry() + geometry(vertices=CORNERS + (CORNERS > 0) * (2, 0, 0), name="long"),
        f"<library_controllers>{controllers}</library_controllers>",
    )


def frame_dae():
    """The box with a hole half its width along z: two polygons with holes, and eight walls."""
    quads = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6]]
    walls = "".join(f"<p>{listed(quad)}</p><p>{listed(np.add(quad, 8)[::-1])}</p>" for quad in quads)
    ends = "".join(
        f"<ph><p>{listed(end)}</p><h>{listed(np.add(end, 8))}</h></ph>" for end in ([0, 2, 6, 4], [1, 5, 7, 3])
    )
    return dae(geometries=geometry(primitive("polygons", walls + ends), np.vstack([CORNERS, CORNERS * (0.5, 0.5, 1)])))


def assert_reads(path, *boxes, tolerance=1e-12, **options):
    """The file is these boxes, and needed no repair, which could hide a misread face."""
    body = load(path, **options)
    assert_measures(body, painted_boxes(*boxes), tolerance)
    assert not body.repairs
