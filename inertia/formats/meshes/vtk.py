"""VTK's files of surfaces or of cells, read by VTK itself."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from inertia.base.errors import InertiaError, require_extra
from inertia.geometry.surface import Surface

SECONDS_LIMIT = 600
_SCRIPT = Path(__file__).with_name("vtk_boundary.py")


def read_vtk(path: Path) -> Surface:
    """The boundary of the file's solid cells or, if it has none, its surface."""
    require_extra("vtk", "vtk", "reading VTK's files")
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "surface.npz")
        # In a process of its own, since VTK only prints its errors, and can crash on a damaged file.
        command = [sys.executable, "-P", str(_SCRIPT), str(path.absolute()), str(output)]
        try:
            run = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=SECONDS_LIMIT)
        except subprocess.TimeoutExpired as error:
            raise InertiaError(
                f"reading it takes more than the limit of {SECONDS_LIMIT} s; save its surface"
            ) from error
        if failure := re.search(r"^(?:Import|ModuleNotFound)Error: (.*)", run.stderr, re.M):
            raise InertiaError(f"vtk does not load ({failure[1]}); install it again")
        # It goes on after an error, without the data that it could not read.
        if run.returncode or re.search(r"ERR\||WARN\|", run.stderr):
            raise InertiaError("VTK cannot read it, so it is truncated, damaged or of another format; export it again")
        with np.load(output) as found:
            if "refusal" in found:
                raise InertiaError(str(found["refusal"]))
            return Surface(found["vertices"], found["faces"], notes=tuple(found["notes"].tolist()))
