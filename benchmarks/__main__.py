"""Print the tables of docs/explanation/performance.md: all of them, or those that are named."""

import argparse
import itertools

from benchmarks.files import file_races
from benchmarks.fits import print_fits
from benchmarks.pca import pca_races
from benchmarks.placing import print_placing
from benchmarks.processes import print_first_runs, print_large_files, process_races
from benchmarks.repairs import print_repairs
from benchmarks.scans import print_scans
from benchmarks.spin import spin_races
from benchmarks.sums import loop_races, mesh_races, point_races
from benchmarks.tables import table_races
from benchmarks.timing import print_races
from benchmarks.tops import top_races

TABLES = {
    "peers": lambda: print_races(
        itertools.chain(
            process_races(),
            loop_races(),
            mesh_races(),
            file_races(),
            point_races(),
            table_races(),
            pca_races(),
            spin_races(),
            top_races(),
        )
    ),
    "first": print_first_runs,
    "poses": print_placing,
    "fits": print_fits,
    "repairs": print_repairs,
    "scans": print_scans,
    "large": print_large_files,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--only", choices=TABLES, action="append")
for name in parser.parse_args().only or TABLES:
    TABLES[name]()
