"""VTK's files of surfaces or of cells, read by VTK itself."""

import re
import tempfile
from pathlib import Path

import numpy as np

from inertia.base.errors import InertiaError, require_extra
from inertia.formats.meshes.isolation import run_isolated
from inertia.geometry.surface import Surface

SECONDS_LIMIT = 600
_SCRIPT = Path(__file__).with_name("vtk_boundary.py")


def read_vtk(path: Path) -> Surface:
    """The boundary of the file's solid cells or, if it has none, its surface."""
    require_extra("vtk", "vtk", "reading VTK's files")
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "surface.npz")
        # In a process of its own, since VTK only prints its errors, and can crash on a damaged file.
        too_slow = f"reading it takes more than the limit of {SECONDS_LIMIT} s; save its surface"
        run = run_isolated(["-P", str(_SCRIPT), str(path.absolute()), str(output)], "vtk", SECONDS_LIMIT, too_slow)
        # It goes on after an error, without the data that it could not read.
        if run.returncode or re.search(rb"ERR\||WARN\|", run.stderr):
            raise InertiaError("VTK cannot read it, so it is truncated, damaged or of another format; export it again")
        with np.load(output) as found:
            if "refusal" in found:
                raise InertiaError(str(found["refusal"]))
            return Surface(found["vertices"], found["faces"], notes=tuple(found["notes"].tolist()))
