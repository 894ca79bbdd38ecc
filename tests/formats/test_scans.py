import io
import struct

import laspy
import lzf
import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from pyproj import CRS
from scipy.spatial.transform import RigidTransform, Rotation

from inertia import InertiaError, load, write_moved
from tests.formats.samples import CORNERS, lines, write
from tests.formats.test_fuzz import EDITS, check, damaged

PLACES = CORNERS + np.array([4, 2, 0])
POSE = RigidTransform.from_components([5, -3, 2], Rotation.from_rotvec([0.3, 0.5, -1]))
PTS = "8\n" + lines("{} {} {} -900 10 20 30", PLACES)


def pcd(storage):
    """An organised cloud of 3 × 3 with one gap. Each normal is its point's offset from the centre."""
    rows = np.insert(np.column_stack([np.full((8, 2), 7), PLACES, CORNERS]), 3, np.nan, axis=0).astype("<f4")
    head = (
        "# .PCD v0.7\nVERSION 0.7\nFIELDS histogram x y z normal_x normal_y normal_z\nSIZE 4 4 4 4 4 4 4\n"
        "TYPE F F F F F F F\nCOUNT 2 1 1 1 1 1 1\nWIDTH 3\nHEIGHT 3\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS 9\n"
        f"DATA {storage}\n"
    )
    packed = lzf.compress(rows[:, :2].tobytes() + rows[:, 2:].T.tobytes())
    compressed = struct.pack("<II", len(packed), rows.nbytes) + packed
    bodies = {"ascii": lines("{} " * 8, rows).encode(), "binary": rows.tobytes(), "binary_compressed": compressed}
    return head.encode() + bodies[storage]


def las(*, compressed=False, point_format=3, records=()):
    cloud = laspy.create(point_format=point_format)
    cloud.header.scales, cloud.header.offsets = [0.01] * 3, [4, 2, 0]
    cloud.x, cloud.y, cloud.z = np.vstack([PLACES, (90, 90, 90)]).T
    cloud.withheld, cloud.intensity = np.arange(9) == 8, np.arange(9) * 100
    cloud.vlrs.extend(laspy.VLR("LASF_Projection", number, record_data=data) for number, data in records)
    file = io.BytesIO()
    cloud.write(file, do_compress=compressed)
    return file.getvalue()


def geo_keys(*pairs):
    return [(34735, np.array([(1, 1, 0, len(pairs)), *((key, 0, 1, code) for key, code in pairs)], "<u2").tobytes())]


SCANS = {
    "two_scans.pts": PTS.replace("8", "9", 1) + "nan nan nan 0 0 0 0\n2\n" + "0 0 0 0 0 0 0\n" * 2,
    "text.pcd": pcd("ascii"),
    "binary.pcd": pcd("binary") + bytes(40),
    "packed.pcd": pcd("binary_compressed"),
    "old.las": las(),
    "new.laz": las(compressed=True, point_format=6),
}


@pytest.mark.parametrize("name", SCANS)
def test_valid_points_have_equal_masses_and_the_others_are_counted(name, tmp_path):
    body = load(write(tmp_path, name, SCANS[name]))
    assert_allclose(body.positions, PLACES)
    assert body.mass == 8
    assert ("3 invalid points" if name.endswith("pts") else "1 invalid point") in str(body)


@pytest.mark.parametrize("name", SCANS)
@pytest.mark.parametrize("suffix", ["", ".ply"])
def test_a_scan_is_moved(name, suffix, tmp_path):
    write_moved(write(tmp_path, name, SCANS[name]), tmp_path / f"moved_{name}{suffix}", POSE)
    assert_allclose(load(tmp_path / f"moved_{name}{suffix}").positions, POSE.apply(PLACES), atol=1e-4)


def test_normals_and_the_viewpoint_turn_with_a_pcd(tmp_path):
    write_moved(write(tmp_path, "a.pcd", pcd("ascii")), tmp_path / "b.pcd", POSE)
    rows = np.delete(np.loadtxt(tmp_path / "b.pcd", skiprows=11), 3, axis=0)
    assert_allclose(rows[:, 5:], POSE.rotation.apply(CORNERS))
    viewpoint = np.array((tmp_path / "b.pcd").read_text().splitlines()[8].split()[1:], float)
    assert_allclose(viewpoint, [5, -3, 2, *POSE.rotation.as_quat(scalar_first=True)])


def test_one_point_at_the_origin_is_valid_and_so_is_any_number(tmp_path):
    spelt_nan = int.from_bytes(b"nan", "little")
    assert load(write(tmp_path, "a.pts", f"0 0 0\n1 {spelt_nan} 0\n")).mass == 2


GEOGRAPHIC = CRS(4269).to_wkt("WKT1_GDAL")
FEET_AND_METRES = CRS("EPSG:2222+5703")  # Arizona East in feet, and NAVD88 in metres


def wkt(text):
    return [(2112, text.encode())]


def test_padding_is_no_point(tmp_path):
    assert load(write(tmp_path, "a.las", las() + bytes(512))).mass == 8


@pytest.mark.parametrize(
    "records",
    [
        geo_keys((1024, 1), (3076, 9002), (4099, 9001)),
        geo_keys((3072, 2222), (4096, 5703)),
        geo_keys((3072, 26917), (3076, 9002), (4096, 6360), (4099, 9001)),
        *(wkt(FEET_AND_METRES.to_wkt(version)) for version in ("WKT1_GDAL", "WKT1_ESRI", "WKT2_2019")),
    ],
)
def test_a_survey_in_feet_with_heights_in_metres(records, tmp_path):
    body = load(write(tmp_path, "a.las", las(records=records)))
    assert_allclose(np.diag(body.tensor), 8 * np.array([0.3048**2 + 2.25, 0.1524**2 + 2.25, 0.1524**2 + 0.3048**2]))


DAMAGED = {
    "short.pts": (PTS.replace("8", "9", 1), "promises 9 points but holds 8"),
    "cut.pts": (PTS[:-8], "line 9.*truncated"),
    "typo.pts": (PTS.replace("4.5", "4.x", 1), "line 6: '4.x'"),
    "weighed.pts": ("x y z mass\n1 2 3 4\n", "as a table"),
    "landmarks.pts": ("version: 1\nn_points: 1\n{\n1 2\n}\n", "line 4"),
    "text.pcd": (pcd("ascii").rsplit(b"\n", 2)[0], "promises 9 points but holds 8"),
    "binary.pcd": (pcd("binary")[:-1], "promises 9 points but holds 8"),
    "packed.pcd": (pcd("binary_compressed")[:-1], "truncated"),
    "huge.pcd": (pcd("binary").replace(b"POINTS 9", b"POINTS 9000000000"), "limit"),
    "features.pcd": (pcd("binary").replace(b" x y z", b" a b c"), "no fields named x"),
    "short.las": (las()[:-5], "promises 9 points but holds 8"),
    "short.laz": (las(compressed=True)[:-40], "truncated"),
    "index.laz": (las(compressed=True).replace(struct.pack("<I", 50_000), bytes(4)), "damaged"),
    "well_log.las": ("~Version\n", "not a LAS point cloud"),
    "degrees.las": (las(records=geo_keys((1024, 2))), "longitude"),
    "wkt2.las": (las(records=wkt(CRS(4979).to_wkt())), "longitude"),
    "own_heights.las": (las(records=geo_keys((3072, 2222), (4096, 32767))), "unit for z"),
    "uncounted.las": (las() + las()[-34:], "promises 9 points but holds 10"),
    "degrees.laz": (las(compressed=True, records=[(2112, GEOGRAPHIC.encode())]), "longitude"),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damage_is_refused_by_cause(name, tmp_path):
    content, cause = DAMAGED[name]
    with pytest.raises(InertiaError, match=cause):
        load(write(tmp_path, name, content))


@pytest.mark.parametrize("name", SCANS)
@given(edits=EDITS)
def test_damage_never_crashes_a_reader(name, edits, tmp_path_factory):
    check(write(tmp_path_factory.getbasetemp(), name, damaged(SCANS[name], edits)))
