"""The forms that rigid-body dynamics libraries take, in Pinocchio's order, about the origin of the body's frame."""

import numpy as np

from inertia.base.arrays import Floats


def spatial_inertia(mass: float, center: Floats, tensor_about_origin: Floats) -> Floats:
    coupling = mass * np.cross(np.eye(3), center)  # the matrix of m c × ·
    return np.block([[mass * np.eye(3), coupling.T], [coupling, tensor_about_origin]]) + 0.0


def dynamic_parameters(mass: float, center: Floats, tensor_about_origin: Floats) -> Floats:
    return np.concatenate([[mass], mass * center, tensor_about_origin[np.tril_indices(3)]])
