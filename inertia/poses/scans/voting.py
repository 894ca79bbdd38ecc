"""Rough poses from pairs of points, after Drost, Ulrich, Navab and Ilic (CVPR 2010).

Seen from an anchor, with its normal as z, a second point has a height, a distance from that axis and a normal. No
motion changes these. So each pair of the scan votes for the target's anchors that have a like pair, and for the turn
about z that lays one on the other. It takes no centre or axes, and so works on a part of a surface.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from inertia.base.arrays import Floats, Ints
from inertia.poses.scans.targets import Discs

ANCHORS, PARTNERS = 400, 300  # points of the target, and how many others each anchor is paired with
CELLS = 20  # along a radius, at most; so heights and distances, with the normals' 16 cells, make a 16-bit key
TURNS = 30
VOTES = 24  # from one pair, at most: a pair that is like many others, as on a plane, says little
WINNERS = 3  # for each anchor of the scan and each sense of its normal
KEYS = 1 << 16


def _frames(normals: Floats) -> Floats:
    """Rotations whose third rows are the normals."""
    first = np.cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)])
    first /= np.linalg.norm(first, axis=1, keepdims=True)
    return np.stack([first, np.cross(normals, first), normals], axis=1)


class Ballot:
    """The target's pairs, sorted by what they look like."""

    def __init__(self, target: Discs) -> None:
        self._anchors, self._frames = target.points[:ANCHORS], _frames(target.normals[:ANCHORS])
        self._cell = max(1 / CELLS, 0.8 * np.sqrt(target.area / len(self._anchors)))
        keys, bearings = self._pairs(self._anchors, self._frames, target.points[-PARTNERS:], target.normals[-PARTNERS:])
        order = np.argsort(keys.ravel(), kind="stable")
        self._owners, self._bearings = order // keys.shape[1], bearings.ravel()[order]
        self._counts = np.bincount(keys.ravel(), minlength=KEYS)
        self._firsts = self._counts.cumsum() - self._counts

    def _pairs(self, anchors: Floats, frames: Floats, points: Floats, normals: Floats) -> tuple[Ints, Floats]:
        """For each anchor and point, a key and the bearing about z, in steps of a turn."""
        rows = frames.transpose(1, 0, 2).astype(np.float32)
        x, y, z = (
            rows @ points.T.astype(np.float32) - np.einsum("kni,ni->kn", rows, anchors.astype(np.float32))[..., None]
        )
        nx, ny, nz = rows @ normals.T.astype(np.float32)
        out, cell = np.sqrt(x * x + y * y) + np.float32(1e-9), np.float32(self._cell)
        keys = (z / cell + 2 * CELLS + 0.5).clip(0, 4 * CELLS).astype(np.uint16) * np.uint16(2 * CELLS + 1)
        keys += (out / cell).clip(0, 2 * CELLS).astype(np.uint16)
        for sine in (np.abs(nz), np.abs(ny * x - nx * y) / out):
            keys *= np.uint16(4)
            for edge in np.sin(np.radians([15, 45, 75])).tolist():
                keys += sine > edge
        return keys, np.arctan2(y, x) * np.float32(TURNS / (2 * np.pi))

    def motions(self, scan: Discs, anchors: Ints, partners: Ints, rng: np.random.Generator) -> Floats:
        """The 3 × 4 motions of the scan that get the most votes from each of these anchors."""
        places, normals = np.tile(scan.points[anchors], (2, 1)), scan.normals[anchors]
        frames = _frames(np.vstack([normals, -normals]))
        keys, bearings = self._pairs(places, frames, scan.points[partners], scan.normals[partners])
        alike = self._counts[keys.ravel()]
        votes = np.minimum(alike, VOTES)
        voter = np.repeat(np.arange(keys.size), votes)
        rank = np.arange(len(voter)) - (votes.cumsum() - votes - rng.random(keys.size))[voter]
        match = self._firsts[keys.ravel()][voter] + (rank * (alike / np.maximum(votes, 1))[voter]).astype(int)
        match = match.clip(max=len(self._owners) - 1)
        turn = (self._bearings[match] - bearings.ravel()[voter] + (TURNS + 0.5)).astype(int) % TURNS
        choices = len(self._anchors) * TURNS
        choice = voter // keys.shape[1] * choices + self._owners[match] * TURNS + turn
        tally = np.bincount(choice, minlength=len(places) * choices).reshape(len(places), choices)

        winners = []
        for _ in range(WINNERS):
            winners.append(tally.argmax(axis=1))
            tally[np.arange(len(places)), winners[-1]] = 0
        owner, turn = np.divmod(np.concatenate(winners), TURNS)
        own = np.tile(np.arange(len(places)), WINNERS)
        turns = self._frames[owner].mT @ turns_about_z(2 * np.pi / TURNS * turn) @ frames[own]
        return np.concatenate([turns, self._anchors[owner, :, None] - turns @ places[own, :, None]], axis=2)


def turns_about_z(angles: Floats) -> Floats:
    return np.asarray(Rotation.from_rotvec(np.outer(angles, [0, 0, 1])).as_matrix())
