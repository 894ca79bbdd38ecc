"""Dropping the stray points of a scan as it is loaded, or saying that they decide its hull."""

from dataclasses import replace

from inertia.base.errors import InertiaError
from inertia.base.results import counted
from inertia.formats.catalogue import Content
from inertia.formats.cloud import Cloud
from inertia.formats.read import as_surface
from inertia.poses.scans.strays import MOLECULE, find_strays, hull_notes


def strays_dropped(content: Content) -> Content:
    """With a note of how many went. A mesh keeps every vertex: those of a CAD part are as uneven as any strays."""
    if isinstance(content, Cloud) and content.atoms:
        raise InertiaError(MOLECULE)
    if len(content.faces):
        return replace(content, notes=(*content.notes, "a mesh has no stray points, so none was left out"))
    kept = ~find_strays(as_surface(content).vertices.astype(float))
    notes = (*content.notes, f"left out {counted(int((~kept).sum()), 'stray point')} of {len(kept):,}")
    if not isinstance(content, Cloud):
        return replace(content, vertices=content.vertices.reshape(-1, 3)[kept], notes=notes)
    masses = None if content.masses is None else content.masses[kept]
    return replace(content, positions=content.positions[kept], masses=masses, notes=notes)


def strays_noted(content: Content) -> Content:
    """With a note if a few far points swell its hull."""
    notes = () if len(content.faces) else hull_notes(as_surface(content).vertices.astype(float))
    return replace(content, notes=content.notes + notes)
