"""Principal component analysis of a body's mass."""

from dataclasses import dataclass

import numpy as np

from inertia.arrays import Floats
from inertia.bodies.body import Body, mass_properties
from inertia.mass.principal import eigenpairs
from inertia.results import Result, Table, direction, number, percent


@dataclass(frozen=True, eq=False, repr=False)
class PCA(Result):
    """A mean, a covariance, and its eigenvectors (the rows of `axes`) by descending variance."""

    mean: Floats
    covariance: Floats
    variances: Floats
    axes: Floats

    json_attributes = ("mean", "covariance", "variances", "variance_ratio", "axes")

    @classmethod
    def from_covariance(cls, mean: Floats, covariance: Floats) -> "PCA":
        return cls(mean, covariance, *eigenpairs(covariance, descending=True))

    @property
    def variance_ratio(self) -> Floats:
        return self.variances / (np.trace(self.covariance) or 1.0)

    def tables(self) -> list[Table]:
        columns = map(number, self.variances), map(percent, self.variance_ratio), map(direction, self.axes)
        return [Table("PCA", ("variance", "share", "direction"), list(zip(*columns, strict=True)))]


def pca(body: Body) -> PCA:
    """The PCA of a body's mass."""
    properties = mass_properties(body)
    return PCA.from_covariance(properties.center_of_mass, properties.second_moment / properties.mass)
