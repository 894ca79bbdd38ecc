"""Plant each usual mistake in the sound links of real robots, and count what a fix does about it.

    python -m benchmarks.fixes FOLDER

FOLDER holds URDF files, such as those of the `example-robot-data` package. A link is sound if the audit has no finding
for it. Copies of one inertial count once, and a mistake that changes nothing is not counted.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from scipy.spatial import ConvexHull, QhullError
from scipy.spatial.transform import Rotation

from benchmarks.timing import print_header, print_row
from inertia import InertiaError
from inertia.robots.audit import Auditor
from inertia.robots.causes import placeholder
from inertia.robots.fix import FIXABLE, mend
from inertia.robots.formats.read import read_model
from inertia.robots.geometry import LinkGeometry
from inertia.robots.model import Inertial, Link

RIGHT = 0.02  # of the tensor's norm, and of the radius of gyration
OUTCOMES = ("right", "in part", "declined", "wrong", "not found")

Plant = Callable[[Inertial], Inertial]


def scaled(tensor: float = 1, center: float = 1) -> Plant:
    return lambda it: it.with_written(it.written * tensor).with_center(it.center * center)


def mapped(matrix: np.ndarray, *, center: bool = True) -> Plant:
    return lambda it: it.with_tensor(matrix @ it.tensor @ matrix.T).with_center(
        matrix @ it.center if center else it.center
    )


def turn(axes: str, degrees: float = 90) -> np.ndarray:
    return Rotation.from_euler(axes, [degrees] * len(axes), degrees=True).as_matrix().reshape(3, 3).round()


def about_origin(it: Inertial) -> Inertial:
    return it.with_tensor(it.tensor + it.mass * (it.center @ it.center * np.eye(3) - np.outer(it.center, it.center)))


MISTAKES: dict[str, list[Plant]] = {
    "The tensor's unit": [scaled(factor) for factor in (1e9, 1e7, 1e6, 1e4, 1e3, 1e-6)],
    "The centre in millimetres": [scaled(center=1000)],
    "Both in millimetres": [scaled(1e6, 1000)],
    "The products' signs": [lambda it: it.with_written(2 * np.diag(np.diag(it.written)) - it.written)],
    "The centre's sign": [scaled(center=-1)],
    "The tensor about the origin": [about_origin],
    "The tensor turned": [mapped(turn(axis), center=False) for axis in "xyz"],
    "Both turned": [*(mapped(turn(axes)) for axes in ("x", "y", "z", "xz")), mapped(turn("z", 180))],
    "Both turned oddly": [mapped(Rotation.from_rotvec(it).as_matrix()) for it in ((1, -2, 0.4), (0.9, 0.5, 0.7))],
    "Both mirrored": [mapped(np.diag([1, -1, 1]))],
}


def with_cached_geometry(auditor: Auditor) -> Auditor:
    """Build each link's geometry once, and keep only the corners of its hull, which give the same bounds faster."""
    read = auditor.geometries.readings

    @cache
    def readings(link: Link, members: tuple[Link, ...]) -> list[LinkGeometry]:
        for geometry in (found := read(link, members)):
            with suppress(QhullError):
                vars(geometry)["points"] = geometry.points[ConvexHull(geometry.points).vertices]
        return found

    vars(auditor.geometries)["readings"] = lambda link, members: readings(link, tuple(members))
    return auditor


def sound_links(folder: Path) -> Iterator[tuple[Auditor, Link, Inertial, float]]:
    """Each with its inertial, and its geometry's radius of gyration."""
    seen = set()
    for path in sorted(folder.rglob("*.urdf")):
        with suppress(InertiaError):
            auditor = with_cached_geometry(Auditor(read_model(path)))
            for link in auditor.model.links:
                if not (it := link.inertial) or not it.mass or not it.written.any() or placeholder(it):
                    continue
                if (key := (it.mass, it.pose.tobytes(), it.written.tobytes())) in seen:
                    continue
                seen.add(key)
                faults, geometry = auditor.judge(link, it)
                if not faults and geometry and (solid := geometry.best.rough):
                    yield auditor, link, it, float(np.sqrt(np.trace(solid.tensor) / (2 * solid.mass)))


def is_near(one: Inertial, truth: Inertial, gyration: float) -> bool:
    in_tensor = np.linalg.norm(one.tensor - truth.tensor) / np.linalg.norm(truth.tensor)
    return bool(max(in_tensor, np.linalg.norm(one.center - truth.center) / gyration) < RIGHT)


def outcome(auditor: Auditor, link: Link, planted: Inertial, truth: Inertial, gyration: float) -> str:
    if not (found := {fault.code for fault in auditor.judge(link, planted)[0]}):
        return "not found"
    try:
        mended = mend(auditor, link, planted, found, FIXABLE)[0]
    except InertiaError:
        return "declined"
    if is_near(mended, truth, gyration):
        return "right"
    # The tensor's unit is judged alone, so it is mended even if the centre's own wrong unit cannot be told.
    is_scaled = np.trace(planted.written) > 100 * np.trace(mended.written)
    keeps_center = np.array_equal(mended.center, planted.center)
    return (
        "in part"
        if is_scaled and keeps_center and is_near(mended.with_center(truth.center), truth, gyration)
        else "wrong"
    )


def print_fixes(folder: Path) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    links, wrong = 0, []
    for auditor, link, truth, gyration in sound_links(folder):
        links += 1
        for name, plants in MISTAKES.items():
            for planted in (each for plant in plants if not is_near(each := plant(truth), truth, gyration)):
                counts[name][result := outcome(auditor, link, planted, truth, gyration)] += 1
                wrong += [f"{auditor.model.document.path.name}, {link.name}: {name}"] * (result == "wrong")
    print_header(f"Mistake, in {links} links", *OUTCOMES)
    for name, count in {**counts, "All": sum(counts.values(), Counter())}.items():
        print_row(name, *(f"{count[each]:,}" for each in OUTCOMES))
    print(*wrong, sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fixes", description=__doc__)
    parser.add_argument("folder", type=Path)
    print_fixes(parser.parse_args().folder)
