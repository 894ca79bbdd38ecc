"""Which shells lie inside which, and how much of the sky the caps on holes fill."""

import math

from inertia.arrays import Floats, Ints
from inertia.kernels.compile import kernel

FAR = 4.0  # from this many of its radii away, a cap acts as a dipole


@kernel
def settle_shells(
    spans: Ints,
    offsets: Ints,
    lengths: Floats,
    signs: Ints,
    two_sided: Ints,
    inside: Floats,
    flips: Ints,
    around: Ints,
    winding: Ints,
) -> None:
    """Decide which shells to turn, taking them from the largest to the smallest.

    Gaps between hits have `lengths`. Shell s fills the ranges of gaps in spans[offsets[s] : offsets[s + 1]], and
    its volume has signs[s]. It is inside the larger ones if they hold the share inside[s] of it.
    `around` (all -1) and `winding` (all 0) are scratch, with one entry for each gap.
    """
    for shell in range(len(signs)):
        volume = enclosed = in_material = longest = 0.0
        parent = -1
        for span in range(offsets[shell], offsets[shell + 1]):
            for gap in range(spans[span, 0], spans[span, 1]):
                volume += lengths[gap]
                if around[gap] >= 0:
                    enclosed += lengths[gap]
                    if lengths[gap] > longest:
                        longest, parent = lengths[gap], around[gap]
                if winding[gap] > 0:
                    in_material += lengths[gap]
        if volume == 0:
            continue
        sign = 1
        if enclosed >= inside[shell] * volume and in_material > volume / 2:
            sign = signs[shell] * flips[parent]
            if two_sided[shell]:  # it has no inside of its own, so nested ones alternate
                sign = -1 if two_sided[parent] else 1
        flips[shell] = sign * signs[shell]
        for span in range(offsets[shell], offsets[shell + 1]):
            for gap in range(spans[span, 0], spans[span, 1]):
                around[gap] = shell
                winding[gap] += sign


@kernel
def cap_winding(points: Floats, rims: Floats, offsets: Ints, caps: Floats, winding: Floats) -> None:
    """Fill `winding` with the caps' solid angle at each point, over 4π.

    A row of `caps` is an apex (3), a vector area (3) and a radius. Cap h joins its apex to the edges in
    rims[offsets[h] : offsets[h + 1]], each a row of two positions.
    """
    for point in range(len(points)):
        x, y, z = points[point, 0], points[point, 1], points[point, 2]
        angle = 0.0
        for cap in range(len(caps)):
            ax, ay, az = caps[cap, 0] - x, caps[cap, 1] - y, caps[cap, 2] - z
            a = math.sqrt(ax * ax + ay * ay + az * az)
            if a > FAR * caps[cap, 6]:
                angle += (ax * caps[cap, 3] + ay * caps[cap, 4] + az * caps[cap, 5]) / (a * a * a)
                continue
            for edge in range(offsets[cap], offsets[cap + 1]):
                bx, by, bz = rims[edge, 0] - x, rims[edge, 1] - y, rims[edge, 2] - z
                cx, cy, cz = rims[edge, 3] - x, rims[edge, 4] - y, rims[edge, 5] - z
                b, c = math.sqrt(bx * bx + by * by + bz * bz), math.sqrt(cx * cx + cy * cy + cz * cz)
                triple = ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx)
                ab, bc, ca = ax * bx + ay * by + az * bz, bx * cx + by * cy + bz * cz, cx * ax + cy * ay + cz * az
                angle += 2 * math.atan2(triple, a * b * c + ab * c + bc * a + ca * b)
        winding[point] = angle / (4 * math.pi)
