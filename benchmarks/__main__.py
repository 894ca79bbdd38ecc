"""Print the tables of docs/explanation/performance.md: all of them, or those that are named."""

import argparse
from itertools import chain, islice

from benchmarks.commands import COMMANDS, LOOPS, print_commands
from benchmarks.files import file_races
from benchmarks.fits import print_fits
from benchmarks.lab import print_lab
from benchmarks.pca import pca_races
from benchmarks.placing import print_boxes, print_placing
from benchmarks.processes import print_large_files
from benchmarks.repairs import print_repairs
from benchmarks.scans import print_scans
from benchmarks.spin import spin_races
from benchmarks.sums import loop_races, mesh_races, point_races
from benchmarks.tables import table_races
from benchmarks.timing import print_races, use_backend
from benchmarks.tops import top_races

TABLES = {
    "commands": lambda: print_commands(COMMANDS, options.repeats),
    "script": lambda: print_commands(LOOPS, 1),
    "calls": lambda: print_races(chain(islice(mesh_races(), 1), point_races(), spin_races()), "auto"),
    "numpy": lambda: print_races(chain(point_races(), spin_races()), "numpy"),
    "boxes": print_boxes,
    "loops": lambda: print_races(loop_races()),
    "meshes": lambda: print_races(chain(mesh_races(), file_races())),
    "points": lambda: print_races(chain(point_races(), table_races())),
    "pca": lambda: print_races(pca_races()),
    "spin": lambda: print_races(chain(spin_races(), top_races())),
    "poses": print_placing,
    "fits": print_fits,
    "repairs": print_repairs,
    "scans": print_scans,
    "lab": print_lab,
    "large": print_large_files,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--only", choices=TABLES, action="append")
parser.add_argument("--repeats", type=int, default=3, help="how often each whole command runs")
options = parser.parse_args()
for name in options.only or TABLES:
    print(f"\n## {name}")
    use_backend("auto")
    TABLES[name]()
