import itertools

from benchmarks.spin import scipy_races
from benchmarks.sums import mesh_races, point_races
from benchmarks.timing import print_races

print_races(itertools.chain(mesh_races(), point_races(), scipy_races()))
