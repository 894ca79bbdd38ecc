"""Laying one body's pieces over another's. Difference, union and intersection all follow from that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from inertia.base.errors import InertiaError
from inertia.bodies.cutting.pieces import can_be_cut, coplanar, remainder, shared, uniform_pieces, with_density
from inertia.bodies.cutting.regions import EXTRAPOLATION_TOLERANCE
from inertia.bodies.grading import ACCURACY
from inertia.bodies.parts import Part
from inertia.mass.moments import Moments

SAME_DENSITY = 1e-9  # densities that differ by a smaller share are equal
NEARLY_ALL = 0.99  # of a tool: where less lies in a piece, it is plain that the rest sticks out


class Split(NamedTuple):
    """The three regions of a piece and a tool that meet. `both` has the piece's density."""

    piece_only: Part | None
    both: Part
    tool_only: Part | None


@dataclass
class Overlay:
    """A body of density a, from which tools of density b are taken one after another."""

    left: list[Part]  # max(0, a − b)
    common: list[Part] = field(default_factory=list)  # min(a, b)
    spare: list[Part] = field(default_factory=list)  # max(0, b − a) of the last tool, if tools are used up
    thinned: bool = False  # the body was denser than a tool somewhere

    apart: bool = False  # no two pieces of the body overlap
    everything: bool = False  # the tools take all that they meet, as if b had no limit
    only_common: bool = False  # so `common` is measured to its own size, however small it is beside the rest

    @property
    def _uses_tools_up(self) -> bool:
        """What a tool took from one piece, it cannot take again from another in the same place."""
        return not (self.apart or self.everything)

    def take(self, tool: Part) -> None:
        self.spare = [tool]
        self.left = [rest for piece in self.left for rest in self._take_spare_from(piece)]

    def _take_spare_from(self, piece: Part) -> list[Part]:
        """The fragments of the piece that remain."""
        fragments, tools, self.spare = [piece], self.spare, []
        for tool in tools:
            fragments = list(filter(None, self._take_from(fragments, tool)))
        return fragments

    def _take_from(self, fragments: list[Part], tool: Part) -> Iterator[Part | None]:
        """What remains of fragments that do not overlap each other. The rest of the tool becomes spare."""
        unused: Part | None = tool
        for fragment in fragments:
            if unused and (split := self._split(fragment, unused)):
                yield split.piece_only
                yield self._take_density(split.both, tool)
                unused = split.tool_only if self._uses_tools_up else unused
            else:
                yield fragment
        if unused:
            self.spare.append(unused)

    def _split(self, piece: Part, tool: Part) -> Split | None:
        """None if the tool takes nothing from the piece."""
        alike = piece.dimension == tool.dimension
        if not (can_be_cut(piece) and (alike or self.everything)):
            return None
        smaller = min(piece.measure, tool.measure) if alike else piece.measure
        both = shared(piece, tool, 0 if self.only_common else EXTRAPOLATION_TOLERANCE * smaller / 10)
        if both is None:
            return None
        tool_only: Part | None = tool
        if alike and (self._uses_tools_up or both.measure > NEARLY_ALL * tool.measure):
            tool_only = remainder(tool, piece, both, EXTRAPOLATION_TOLERANCE * both.measure / 4)
        if tool_only is None:  # a hole that lies wholly in material keeps its own, exact moments
            both = replace(with_density(tool, piece.density), name=piece.name)
        piece_only = remainder(piece, tool, both)
        return Split(piece_only, both if piece_only else piece, tool_only)

    def _take_density(self, both: Part, tool: Part) -> Part | None:
        """Where both are, the lesser density is taken. This gives what remains of the body there."""
        taken = replace(both, name=tool.name)
        excess = 0.0 if self.everything else both.density - tool.density
        if excess > SAME_DENSITY * both.density:
            self.thinned = True
            self.common.append(with_density(taken, tool.density))
            return with_density(both, excess)
        self.common.append(taken)
        if excess < -SAME_DENSITY * both.density and self._uses_tools_up:
            self.spare.append(with_density(taken, -excess))
        return None


def overlay(
    body: Sequence[Part], tools: Sequence[Part], operator: str, *, apart: bool, everything: bool = False
) -> Overlay:
    """For `|` and `&`, which need two bodies that are both solid, or both in one plane."""
    body, tools = all_uniform(body), all_uniform(tools)
    if not _can_be_overlaid(body + tools):
        raise InertiaError(
            f"`{operator}` needs two solids, or two flat shapes in one plane; join points, wires, curved sheets, "
            "uneven or printed parts and bare tensors with `+` afterwards"
        )
    result = Overlay(body, apart=apart, everything=everything, only_common=operator == "&")
    for tool in tools:
        result.take(tool)
    return result


def _can_be_overlaid(pieces: list[Part]) -> bool:
    return all(map(can_be_cut, pieces)) and (
        all(piece.dimension == 3 for piece in pieces)
        or all(piece.dimension == 2 and coplanar(pieces[0], piece) for piece in pieces)
    )


def all_uniform(parts: Sequence[Part]) -> list[Part]:
    return [piece for part in parts for piece in uniform_pieces(part)]


def total_of(pieces: Sequence[Part]) -> Moments:
    return Moments.merge([piece.moments() for piece in pieces])


def settled_total(pieces: Sequence[Part]) -> Moments:
    """Their total, unless the errors of their cuts are too large a share of it."""
    total = total_of(pieces)
    if sum(piece.geometry.error * piece.body.mass for piece in pieces) > ACCURACY * total.weight:
        raise InertiaError(
            "what this leaves is too thin, between curved surfaces, to be measured to 3e-4; "
            "give it as a shell, or as a shape with an `inner_radius`"
        )
    return total
