"""Writing a file's geometry in another format, and saying what is left behind.

trimesh encodes STL and glTF. The other encoders are ours, because trimesh 5.2 would lose data: its PLY is float32, its
OBJ and OFF have fixed decimals and no polygons, its OFF has no colours, and its 3MF always declares millimetres.
"""

from inertia.base.errors import InertiaError
from inertia.base.units import DALTON, parse_units
from inertia.formats.catalogue import Content, Format
from inertia.formats.moving.job import Job
from inertia.formats.moving.model import (
    ATOMS,
    COLOURS,
    FACES,
    MASSES,
    OPACITY,
    PARTS,
    POLYGONS,
    Model,
    length_name,
    mass_name,
)
from inertia.geometry.surface import Surface


def require_faces(target: Format) -> None:
    if target.needs_faces:
        raise InertiaError(f"it holds points, and {target.name} is written with faces; write .ply or .csv instead")


def require_unit(target: Format) -> None:
    if target.declares_unit:
        raise InertiaError(f'it has no length unit, and {target.name} declares one; give it, as in `units="mm"`')


def convert(job: Job, content: Content, source: Format, target: Format) -> bytes:
    model = _model(job, content)
    if not len(model.faces):
        require_faces(target)
    if not model.metres_per_unit:
        require_unit(target)
    if source.survey:
        source.survey(job, model)
    colours = model.colours
    model.has(
        {
            POLYGONS: model.polygons,
            COLOURS: colours is not None,
            OPACITY: colours is not None and (colours[:, 3:] < 1).any(),
        }
    )
    # Only OBJ, PLY and OFF hand over their polygons and colours.
    left = {POLYGONS: model.polygons is None, COLOURS: colours is None}
    lost = [feature for feature in model.features if feature not in target.carries or left.get(feature)]
    held = [feature for feature in lost if feature in target.carries + target.could_hold]
    if impossible := [feature for feature in lost if feature not in held]:
        job.notes.append(f"{target.name} cannot hold: {', '.join(impossible)}")
    if held:
        job.notes.append(f"not carried over to {target.name}: {', '.join(held)}")
    job.notes += _unit_notes(model, target)
    assert target.encode
    return target.encode(job, model)


def _model(job: Job, content: Content) -> Model:
    metres, kilograms = parse_units(job.units)
    model = Model(job.moved, content.faces, metres or content.metres_per_unit)
    if isinstance(content, Surface):
        job.notes += content.notes
        model.part_names, model.part_of_face = content.part_names, content.part_of_face
        model.has({FACES: len(content.faces), PARTS: len(content.part_names) > 1 or any(content.part_names)})
        return model
    model.masses = content.masses
    model.kilograms_per_unit = DALTON if content.atoms else kilograms or content.kilograms_per_unit
    model.columns += [("element", list(content.atoms))] if content.atoms else []
    model.has({MASSES: content.masses is not None, ATOMS: content.atoms})
    return model


def _unit_notes(model: Model, target: Format) -> list[str]:
    length = length_name(model.metres_per_unit)
    if target.name == "glTF":
        return [] if length == "m" else ["glTF is in metres, so the numbers were converted"]
    in_header = ATOMS in target.carries
    notes = []
    if model.metres_per_unit and not target.declares_unit and not (in_header and length):
        unit = {"in": "inches"}.get(length, length) or f"units of {model.metres_per_unit:g} m"
        notes.append(f"{target.name} has no length unit: the numbers are in {unit}")
    if model.masses is not None and MASSES in target.carries and model.kilograms_per_unit and not in_header:
        notes.append(f"{target.name} has no unit of mass: the masses are in {mass_name(model.kilograms_per_unit)}")
    return notes
