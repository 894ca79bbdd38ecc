"""Matplotlib artists for 3-D axes that hide one another rightly, from whichever side they are seen."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox
from mpl_toolkits.mplot3d import Axes3D, proj3d
from mpl_toolkits.mplot3d.art3d import Line3D
from PIL import Image

from inertia.base.arrays import Floats, Ints
from inertia.geometry.integrals import vector_areas
from inertia.geometry.triangles import join, owners
from inertia.plot.pieces import Piece, directions
from inertia.plot.raster import nearest_faces

_SUPERSAMPLING = 2  # samples along a pixel's side, which smooth the edges
_MOST_LAYERS = 64


def camera(elevation: Any, azimuth: Any) -> Floats:
    """The unit vector towards the viewer, from Matplotlib's angles in degrees."""
    up, around = np.radians(elevation), np.radians(azimuth)
    return np.stack([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)], axis=-1)


class SolidArtist(Artist):
    """Shaded pieces, drawn through a depth buffer at the resolution of the output. Assign `pieces` to move them."""

    def __init__(
        self, ax: Axes3D, pieces: Sequence[Piece], *, alpha: float = 1.0, shade: float = 0.46, zorder: float = 3
    ) -> None:
        super().__init__()
        self.pieces, self.shade = pieces, shade
        self._depths: Floats | None = None
        self.set(alpha=alpha, zorder=zorder, in_layout=False)
        ax.computed_zorder = False
        ax.add_artist(self)

    def draw(self, renderer: Any) -> None:
        self._depths = None
        if not self.get_visible():
            return
        ax: Axes3D = self.axes
        pieces = _apart(self.pieces)
        (vertices, faces), piece_of_face = join(pieces), owners(pieces)
        screen = _projected(ax, vertices)
        window = Bbox.intersection(Bbox([screen[:, :2].min(axis=0), screen[:, :2].max(axis=0)]).padded(2), ax.bbox)
        if window is None:
            return
        zoom = renderer.get_image_magnification()
        self._corner, self._zoom, self._thickness = np.floor(window.min), _SUPERSAMPLING * zoom, np.ptp(screen[:, 2])
        width, height = _SUPERSAMPLING * np.ceil((window.max - self._corner) * zoom + 1).astype(int)
        normals = vector_areas(vertices, faces)
        normals = directions(normals) * np.sign(normals @ camera(ax.elev, ax.azim))[:, None]
        signs = np.array([piece.sign for piece in self.pieces])[piece_of_face]
        self._depths, nearest = _seen(self._on_grid(screen), faces, signs, (height, width))

        colors = np.zeros((len(faces) + 1, 4), np.uint8)  # the last is for pixels with no face
        colors[:-1] = 255 * to_rgba_array([piece.color for piece in self.pieces], self.get_alpha())[piece_of_face]
        brightness = 1 + self.shade * (normals @ _light(ax) - 0.75)
        colors[:-1, :3] = np.minimum(colors[:-1, :3] * brightness[:, None], 255)
        pixels = colors.view(np.uint32).take(nearest).view(np.uint8).reshape(-1, 4)
        creases = _creases(nearest, normals)
        pixels[creases, :3] = 0.6 * pixels[creases, :3]
        image = Image.fromarray(pixels.reshape(height, width, 4)).reduce(_SUPERSAMPLING)
        context = renderer.new_gc()
        renderer.draw_image(context, *self._corner, np.array(image))
        context.restore()
        self.stale = False

    def _on_grid(self, screen: Floats) -> Floats:
        return np.column_stack([(screen[:, :2] - self._corner) * self._zoom - 0.5, screen[:, 2]])

    def hides(self, points: Floats) -> np.ndarray:
        """Which points were behind the surface when it was last drawn. Those on it were not."""
        if self._depths is None:
            return np.zeros(len(points), bool)
        grid = self._on_grid(_projected(self.axes, points))
        # The buffer's border is empty, so a point outside it is in the open.
        column, row = np.clip(grid[:, :2].round(), 0, np.array(self._depths.shape[::-1]) - 1).astype(int).T
        return grid[:, 2] > self._depths[row, column] + 0.02 * self._thickness


class Curve(Line3D):
    """A line that is faint where a `SolidArtist` hides it. Its points must be close together."""

    def __init__(self, points: Floats, behind: SolidArtist, *, faint: float = 0.15, **style: Any) -> None:
        super().__init__(*points.T, **{"zorder": behind.zorder + 1, **style})
        self._behind, self._faint = behind, faint
        ax: Axes3D = behind.axes
        ax.add_artist(self)

    def draw(self, renderer: Any) -> None:
        points = np.column_stack(self.get_data_3d())
        x, y, _ = proj3d.proj_transform(*points.T, self.axes.M)
        hidden, alpha = self._behind.hides(points), self.get_alpha()
        for shown, strength in ((hidden, self._faint), (~hidden, 1.0)):
            self.set_data(np.where(shown, x, np.nan), y)
            self.set_alpha(strength * (1.0 if alpha is None else alpha))
            Line2D.draw(self, renderer)
        self.set_alpha(alpha)
        self.stale = False


def open_frame(ax: Axes3D, center: Any, reach: float) -> None:
    """Let the ball of radius `reach` fill the axes, at equal aspect and with no perspective, box or ticks."""
    for name, middle in zip("xyz", center, strict=True):
        ax.set(**{f"{name}lim": (middle - reach, middle + reach)})
    ax.set_proj_type("ortho")
    ax.set_box_aspect((1, 1, 1), zoom=1.7)
    ax.set_axis_off()


def fill_frame(ax: Axes3D, points: Floats) -> None:
    """As `open_frame`, so that the points fill the axes as they are now seen."""
    basis = np.array([camera(0, ax.azim + 90), camera(ax.elev + 90, ax.azim), camera(ax.elev, ax.azim)])
    seen = points @ basis.T
    open_frame(ax, (seen.min(axis=0) + seen.max(axis=0)) / 2 @ basis, 0.53 * np.ptp(seen[:, :2], axis=0).max())


def face_axes(ax: Axes3D, axes: Floats) -> None:
    """Look from where the three axes are distinct, and mostly along the last, which shows a body's broad side."""
    elevation, azimuth = (angles.ravel() for angles in np.meshgrid(np.arange(14, 52, 2), np.arange(-180, 180, 2)))
    cosines = np.abs(camera(elevation, azimuth) @ axes.T)
    misfit = np.linalg.norm(cosines - (0.4, 0.5, 0.77), axis=1) + 3 * np.maximum(0.3 - cosines.min(axis=1), 0)
    # Ticks crowd on a coordinate axis that is seen end on.
    misfit += 0.3 * np.abs(np.cos(np.radians(2 * azimuth))) ** 4 + 1e-4 * np.abs(azimuth + 60) + 2e-3 * elevation
    ax.view_init(elevation[misfit.argmin()], azimuth[misfit.argmin()])


def _projected(ax: Axes3D, points: Floats) -> Floats:
    x, y, depth = proj3d.proj_transform(*points.T, ax.M)
    return np.column_stack([ax.transData.transform(np.column_stack([x, y])), depth])


def _light(ax: Axes3D) -> Floats:
    """From above the viewer's left shoulder."""
    aside = 0.6 * camera(ax.elev + 90, ax.azim) + 0.35 * camera(0, ax.azim - 90)
    light = 0.9 * camera(ax.elev, ax.azim) + np.cos(np.radians(ax.roll)) * aside
    return light / np.linalg.norm(light)


def _creases(nearest: Ints, normals: Floats) -> Ints:
    """The pixels where the surface bends sharply. Two faces that catch the same light would merge without them."""
    faces, found = nearest.ravel(), []
    for step in (1, nearest.shape[1]):
        at = np.flatnonzero(faces[step:] != faces[:-step])
        at = at[(faces[at] >= 0) & (faces[at + step] >= 0)]
        found.append(at[np.einsum("ij,ij->i", normals[faces[at]], normals[faces[at + step]]) < 0.5])
    return np.concatenate(found)


def _apart(pieces: Sequence[Piece]) -> Sequence[Piece]:
    """Swell each piece by its own trifle, and a cut by more, so that faces that are flush come in a definite order."""
    if all(piece.sign > 0 for piece in pieces):
        return pieces
    swollen = []
    for index, piece in enumerate(pieces):
        swell = 1e-5 * index + (3e-3 if piece.sign < 0 else 0)
        piece = _thickened(piece, 1e-6 * (index + 1) + (1e-4 if piece.sign < 0 else 0))
        swollen.append(piece.mapped((1 + swell) * np.eye(3), -swell * piece.vertices.mean(axis=0)))
    return swollen


def _thickened(piece: Piece, share: float) -> Piece:
    """A flat sheet as two, back to back, so that it has an inside to cut or be cut. A closed piece is left as it is."""
    vertices, faces = piece.vertices, piece.faces
    areas = vector_areas(vertices, faces)
    total = np.hypot.reduce(areas.sum(axis=0))
    if total <= 0.5 * np.hypot.reduce(areas, axis=1).sum():
        return piece
    lift = share * np.ptp(vertices, axis=0).max() * areas.sum(axis=0) / total
    both = np.vstack([faces, faces[:, ::-1] + len(vertices)])
    return replace(piece, vertices=np.vstack([vertices + lift, vertices - lift]), faces=both)


def _seen(points: Floats, faces: Ints, signs: Ints, shape: tuple[int, int]) -> tuple[Floats, Ints]:
    """The depth and the face at each pixel. Where parts are taken away, peel off faces until there is matter."""

    def layer(beyond: Floats) -> tuple[Floats, Ints]:
        depths, nearest = np.full(shape, np.inf), np.full(shape, -1, np.int32)
        nearest_faces(points, faces, beyond, depths, nearest)
        return depths, nearest

    depths, nearest = layer(np.empty((0, 0)))
    if signs.min() > 0:
        return depths, nearest
    steps = np.append(signs * np.sign(vector_areas(points, faces)[:, 2]), 0)  # 1 into matter, and −1 out of it
    inside = steps[nearest]
    for _ in range(_MOST_LAYERS):
        empty = (inside <= 0) & (nearest >= 0)
        if not empty.any():
            break
        deeper, behind = layer(np.where(empty, depths + 1e-10 * np.ptp(points[:, 2]), np.inf))
        depths[empty], nearest[empty] = deeper[empty], behind[empty]
        inside[empty] += steps[behind[empty]]
    return depths, nearest
