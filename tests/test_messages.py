"""Common slips get an InertiaError that names what the user called, or says what to give."""

import numpy as np
import pytest
import trimesh

import inertia
from inertia import InertiaError, shapes
from inertia.cli.main import main

BOX = shapes.box([1, 2, 3], mass=1)
SLIPS = {
    "^load needs the name of a file.*Shape": lambda: inertia.load(BOX),
    "^load_recording needs the name of a file": lambda: inertia.load_recording(None),
    "^read_surface needs the name of a file": lambda: inertia.read_surface(BOX),
    "^write_moved needs the name of a file": lambda: inertia.write_moved(BOX, "out.stl", np.eye(4)),
    "^orient_file needs the name of a file": lambda: inertia.orient_file(BOX),
    "^align_files needs the name of a file": lambda: inertia.align_files("part.stl", BOX),
    "robot needs the name of a file": lambda: inertia.audit(BOX),
    "^orient_file has no option 'unit'.* units": lambda: inertia.orient_file("part.stl", unit="mm"),
    "^analyze_files has no option 'unit'": lambda: inertia.analyze_files("part.stl", unit="mm"),
    r"^orient needs a body.*load\('part.stl'\)": lambda: inertia.orient("part.stl"),
    "^the export to URDF needs a body.*from_tensor": lambda: inertia.to_urdf(np.eye(3)),
    "^compare needs a body(?!.*from_tensor)": lambda: inertia.compare(np.eye(3)),  # which it would refuse next
    r"torque\(time, omega, attitude\)": lambda: inertia.integrate_spin(BOX, [1, 2, 3], 1, torque=lambda t: [0, 0, t]),
    "unknown axis 'x'.*middle": lambda: inertia.stability(BOX)["x"],
    "^times must be numbers, not None": lambda: inertia.spin(BOX, [1, 2, 3], None),
    "^size must be a list of 3 numbers, not one number": lambda: shapes.box(1),
    "^radius .* not as the text '5 cm'": lambda: shapes.sphere("5 cm"),
}


@pytest.mark.parametrize("message", SLIPS)
def test_a_slip_is_explained(message):
    with pytest.raises(InertiaError, match=message):
        SLIPS[message]()


@pytest.mark.parametrize("command", ["pca", "audit"])
def test_a_mesh_is_sent_to_the_command_that_reads_it(command, tmp_path, capsys):
    path = tmp_path / "part.stl"
    trimesh.creation.box().export(path)
    assert main([command, str(path)]) == 2
    assert "inertia analyze" in capsys.readouterr().err
