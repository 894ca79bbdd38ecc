"""Rough poses from point pair features, after Drost, Ulrich, Navab and Ilic (CVPR 2010).

Seen from a reference point, with its normal as z, a second point has a height, a distance from that axis and a normal.
No motion changes these. So each pair of the scan votes for the target's references that have a like pair, and for the
turn about z that lays one on the other. It takes no centre or axes, and so works on a part of a surface.
"""

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.geometry.frames import frame_about, turned_about_third
from inertia.poses.icp import motions_about
from inertia.poses.scans.targets import Surfels

TARGET_REFERENCES, PARTNERS = 400, 300  # points of the target, and how many others each is paired with
RADIAL_CELLS = 20  # along a radius, at most; so heights and distances, with the normals' 16 cells, make a 16-bit key
ANGLE_BINS = 30
VOTES = 24  # from one pair, at most: a pair that is like many others, as on a plane, says little
PEAKS = 3  # for each reference point of the scan and each sense of its normal
KEYS = 1 << 16


class PairFeatureTable:
    """The target's pairs, sorted by their quantised features."""

    def __init__(self, target: Surfels) -> None:
        self._references, self._frames = (
            target.points[:TARGET_REFERENCES],
            frame_about(target.normals[:TARGET_REFERENCES]),
        )
        self._cell = max(1 / RADIAL_CELLS, 0.8 * np.sqrt(target.area / len(self._references)))
        keys, azimuths = self._features(
            self._references, self._frames, target.points[-PARTNERS:], target.normals[-PARTNERS:]
        )
        order = np.argsort(keys.ravel(), kind="stable")
        self._owners, self._azimuths = order // keys.shape[1], azimuths.ravel()[order]
        self._counts = np.bincount(keys.ravel(), minlength=KEYS)
        self._firsts = self._counts.cumsum() - self._counts

    def _features(self, references: Floats, frames: Floats, points: Floats, normals: Floats) -> tuple[Ints, Floats]:
        """For each reference and each other point, a key and the azimuth about z, in steps of a turn."""
        rows = frames.transpose(1, 0, 2).astype(np.float32)
        x, y, z = (
            rows @ points.T.astype(np.float32) - np.einsum("kni,ni->kn", rows, references.astype(np.float32))[..., None]
        )
        nx, ny, nz = rows @ normals.T.astype(np.float32)
        out, cell = np.sqrt(x * x + y * y) + np.float32(1e-9), np.float32(self._cell)
        keys = (z / cell + 2 * RADIAL_CELLS + 0.5).clip(0, 4 * RADIAL_CELLS).astype(np.uint16) * np.uint16(
            2 * RADIAL_CELLS + 1
        )
        keys += (out / cell).clip(0, 2 * RADIAL_CELLS).astype(np.uint16)
        for sine in (np.abs(nz), np.abs(ny * x - nx * y) / out):
            keys *= np.uint16(4)
            for edge in np.sin(np.radians([15, 45, 75])).tolist():
                keys += sine > edge
        return keys, np.arctan2(y, x) * np.float32(ANGLE_BINS / (2 * np.pi))

    def motions(self, scan: Surfels, references: Ints, partners: Ints, rng: np.random.Generator) -> Floats:
        """The 3 × 4 motions of the scan that get the most votes from each of these reference points."""
        places, normals = np.tile(scan.points[references], (2, 1)), scan.normals[references]
        frames = frame_about(np.vstack([normals, -normals]))
        keys, azimuths = self._features(places, frames, scan.points[partners], scan.normals[partners])
        alike = self._counts[keys.ravel()]
        votes = np.minimum(alike, VOTES)
        voter = np.repeat(np.arange(keys.size), votes)
        rank = np.arange(len(voter)) - (votes.cumsum() - votes - rng.random(keys.size))[voter]
        match = self._firsts[keys.ravel()][voter] + (rank * (alike / np.maximum(votes, 1))[voter]).astype(int)
        match = match.clip(max=len(self._owners) - 1)
        turn = (self._azimuths[match] - azimuths.ravel()[voter] + (ANGLE_BINS + 0.5)).astype(int) % ANGLE_BINS
        choices = len(self._references) * ANGLE_BINS
        choice = voter // keys.shape[1] * choices + self._owners[match] * ANGLE_BINS + turn
        accumulator = np.bincount(choice, minlength=len(places) * choices).reshape(len(places), choices)

        peaks = []
        for _ in range(PEAKS):
            peaks.append(accumulator.argmax(axis=1))
            accumulator[np.arange(len(places)), peaks[-1]] = 0
        owner, turn = np.divmod(np.concatenate(peaks), ANGLE_BINS)
        own = np.tile(np.arange(len(places)), PEAKS)
        turns = self._frames[owner].mT @ turned_about_third(frames[own], -2 * np.pi / ANGLE_BINS * turn)
        return motions_about(turns, places[own], self._references[owner])
