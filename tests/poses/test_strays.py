"""Points on an ellipsoid with semi-axes 3, 2 and 1, whose volume is 8π, and strays around it."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inertia import InertiaError, PointMasses, load, orient, orientation
from inertia.poses.scans.strays import find_strays


def on_ellipsoid(count, seed=0):
    points = np.random.default_rng(seed).normal(size=(count, 3))
    return points / np.linalg.norm(points, axis=1, keepdims=True) * [3, 2, 1]


CLEAN = on_ellipsoid(2000)
SCAN = np.vstack([CLEAN, np.random.default_rng(1).uniform(5, 20, (20, 3))])


def saved(name, points):
    np.savetxt(name, points, delimiter=",", header="x,y,z", comments="")
    return name


@settings(max_examples=8)
@given(st.integers(0, 1000), st.integers(1, 100), st.sampled_from([0.01, 3]))
def test_far_points_go_whether_scattered_or_in_a_clump(seed, count, spread):
    far = np.random.default_rng(seed).normal([0, 20, 0], spread, (count, 3))
    strays = find_strays(np.vstack([on_ellipsoid(1000, seed), far]))
    assert strays[1000:].all()
    assert strays[:1000].sum() <= 5


def test_a_side_that_was_scanned_thinly_stays():
    points = on_ellipsoid(40_000)
    points = np.vstack([points[points[:, 0] > 1.5][:6000], points[points[:, 0] < 1.5][:1500]])
    assert find_strays(points).mean() < 0.01


def test_a_hull_names_the_option_and_is_right_with_it():
    swollen, dropped = (load(saved("scan.csv", SCAN), model="hull", drop_strays=drop) for drop in (False, True))
    assert swollen.mass > 100
    assert "20 points far from the rest; for a scan, --drop-strays" in " ".join(swollen.notes)
    assert dropped.mass == pytest.approx(8 * np.pi, rel=0.015)
    assert "drop-strays" not in str(load(saved("clean.csv", CLEAN), model="hull"))


def test_a_pose_names_the_option_and_is_right_with_it():
    assert "--drop-strays" in str(orientation(PointMasses(SCAN)))
    assert "--drop-strays" not in str(orientation(PointMasses(CLEAN)))
    assert np.abs(orient(PointMasses(SCAN), drop_strays=True).rotation.as_matrix().diagonal()).min() > 0.995


def test_the_command_still_writes_every_point(cli):
    report = cli("orient", saved("scan.csv", SCAN), "-o", "posed.csv", "--drop-strays", "--json")[1]
    assert abs(json.loads(report)["matrix"][0][0]) > 0.995
    assert len(np.loadtxt("posed.csv", delimiter=",", skiprows=1)) == len(SCAN)


def test_a_molecule_keeps_its_atoms():
    Path("hcl.xyz").write_text("2\n\nH 0 0 0\nCl 1.27 0 0\n")
    with pytest.raises(InertiaError, match="every atom counts"):
        load("hcl.xyz", drop_strays=True)
