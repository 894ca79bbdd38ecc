"""Each shape's closed form in symbols, and the regions where its mass lies."""

import inspect
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

import numpy as np
import sympy
from sympy import Expr, ImmutableMatrix, S, pi

from inertia import shapes
from inertia.base.errors import InertiaError
from inertia.base.units import parse_density
from inertia.bodies.composite import Shape
from inertia.shapes import closed_forms
from inertia.shapes.closed_forms import ClosedForm
from inertia.symbolic.algebra import as_positive, column, exact, is_nonnegative, tidy
from inertia.symbolic.body import SymbolicShape
from inertia.symbolic.holes import can_be_real
from inertia.symbolic.integrals import moments
from inertia.symbolic.parts import Part
from inertia.symbolic.regions import PLACE, Region, Z, ball, block, doughnut, fan, swept
from inertia.symbolic.trials import Values, evaluated, numbers, trial_values, unknowns

Definition = tuple[ClosedForm, list[Region]]

TRIALS = 200  # sets of values, of which the numeric shape must accept one
PARAMETERS = {
    "length": ("expression", "The full length."),
    "size": ("sequence of expressions", "The full length of each side."),
    "semi_axes": ("sequence of expressions", "The three half-lengths."),
    "radius": ("expression", "The distance from the z axis, or from a sphere's centre."),
    "inner_radius": ("expression, optional", "The radius of the hollow."),
    "tube_radius": ("expression", "The radius of the cross-section, at most `radius`."),
    "height": ("expression", "The length along z."),
    "angle": ("expression", "In radians, up to 2π."),
    "points": ("sequence of pairs of expressions", "The corners, in order. The sides must not cross."),
    "mass": ("expression, optional", "The whole mass."),
    "density": (
        "expression, str or callable, optional",
        "Mass per length, area or volume; a material's name; or a function of the shape's own x, y and z.",
    ),
}
PROFILE = {
    "radius": ("callable", "The radius at height z, written with SymPy's functions."),
    "start": ("expression", "The z of one end."),
    "end": ("expression", "The z of the other end."),
}


def _like_numeric(define: Callable[..., Definition]) -> Callable[..., SymbolicShape]:
    """Give it the arguments and the checks of the function of the same name in `shapes`, and make it return a body."""
    make = getattr(shapes, define.__name__)
    bare = [each.replace(annotation=each.empty) for each in inspect.signature(make).parameters.values()]
    signature = inspect.Signature(bare, return_annotation=SymbolicShape)

    @wraps(define)
    def shape(*args: Any, **keywords: Any) -> SymbolicShape:
        given = signature.bind(*args, **keywords).arguments
        given = {name: _taken(value, name) for name, value in given.items() if value is not None}
        uniform = {name: value for name, value in given.items() if not (name == "density" and callable(value))}
        if make is shapes.revolution and not isinstance(given.get("radius"), sympy.Lambda):
            raise InertiaError("radius must be a function of z, such as lambda z: R * sympy.sqrt(z / h)")
        next(_valid_trials(make, uniform))
        sizes = {name: value for name, value in given.items() if name not in ("mass", "density")}
        only = _part(define.__name__.replace("_", " "), *define(**sizes), given.get("mass"), given.get("density"))
        return SymbolicShape([only], lambda values: _numeric(make, given, values))

    shape.__doc__ = _docstring(define, signature)
    shape.__signature__ = signature  # type: ignore[attr-defined]
    return shape


def _docstring(define: Callable[..., Definition], signature: inspect.Signature) -> str:
    """The definition's summary and example, with the sections that all shapes share."""
    summary, _, example = (inspect.getdoc(define) or "").partition("\n\n")
    described = PARAMETERS | (PROFILE if define.__name__ == "revolution" else {})
    parameters = "\n".join("{} : {}\n    {}".format(name, *described[name]) for name in signature.parameters)
    sections = {"Parameters": parameters, "Returns": "SymbolicShape", "Examples": example}
    return "\n\n".join([summary, *(f"{title}\n{'-' * len(title)}\n{text}" for title, text in sections.items())])


def _taken(value: Any, name: str) -> Any:
    """An argument as exact expressions. A function becomes a `sympy.Lambda` of the coordinates."""
    if name == "density" and isinstance(value, str):
        return value
    if not callable(value) or (isinstance(value, Expr) and not isinstance(value, sympy.Lambda)):
        value = exact(value, name)
        if name == "density" and {str(each) for each in unknowns(value)} & set("xyz"):
            raise InertiaError(f"a density that varies must be a function; write density=lambda x, y, z: {value}")
        return value
    coordinates = PLACE if name == "density" else (Z,)
    try:
        return sympy.Lambda(coordinates, exact(value(*coordinates), name))
    except (TypeError, AttributeError) as error:
        raise InertiaError(
            f"the {name} must take the symbols {', '.join(each.name for each in coordinates)} ({error}); use SymPy's "
            "functions in place of NumPy's, and sympy.Piecewise in place of if"
        ) from error


def _numeric(make: Callable[..., Shape], given: dict[str, Any], values: Values) -> Shape:
    def converted(value: Any) -> Any:
        if not isinstance(value, sympy.Lambda):
            return value if isinstance(value, str) else numbers(value, values)
        fixed = {each: values[each] for each in unknowns(value)}
        return lambda *place: evaluated([value.expr], fixed | dict(zip(value.variables, place, strict=True)))[0]

    return make(**{name: converted(value) for name, value in given.items()})


def _valid_trials(make: Callable[..., Shape], given: dict[str, Any]) -> Iterator[Values]:
    """Trial values that the numeric shape accepts. If there are none, its own refusal says why."""
    columns = trial_values([value for value in given.values() if not isinstance(value, str)], (), TRIALS)
    refusals = []
    for trial in range(count := TRIALS if columns else 1):
        values = {each: float(f"{value[trial]:.2g}") for each, value in columns.items()}
        try:
            _numeric(make, given, values)
        except InertiaError as error:
            refusals.append(
                f"no values of the symbols make this {make.__name__}; with {values}, {error}" if values else error
            )
        else:
            yield values
    if len(refusals) == count:
        raise InertiaError(str(refusals[0]))


def _part(name: str, form: ClosedForm, regions: list[Region], mass: Expr | None, density: Any) -> Part:
    weighed = mass is not None or density is not None
    if isinstance(density, sympy.Lambda):
        part = Part(name, tuple(regions), density.expr, *moments(regions, density.expr), weighed)
        if not can_be_real([part], [part]):
            raise InertiaError(
                f"this density is negative somewhere in the {name}, for all values of the symbols; it takes x, y and z "
                "in the shape's own coordinates, before any move"
            )
    else:
        measure, spread = S(form.measure), ImmutableMatrix(form.variances)
        second = measure * (spread if spread.is_square else ImmutableMatrix.diag(*spread))
        part = Part(name, tuple(regions), S.One, measure, ImmutableMatrix(form.center), second, weighed)
        if density is not None:
            is_material = isinstance(density, str)
            return part.scaled(exact(parse_density(density, length_known=True), "density") if is_material else density)
    return part if mass is None else part.scaled(mass / part.mass)


def point(position: Any = (0, 0, 0), *, mass: Any = 1) -> SymbolicShape:
    """A point mass.

    Parameters
    ----------
    position : sequence of expressions
        Its x, y and z.
    mass : expression
        Its mass.

    Returns
    -------
    SymbolicShape

    Examples
    --------
    >>> from sympy.abc import a, m
    >>> point([a, 0, 0], mass=m).moment_about([0, 0, 1], [0, 0, 0])
    a**2*m
    """
    only = _part("point", closed_forms.box(S.Zero, S.Zero, S.Zero), [block(0, 0, 0)], S.One, None)
    return SymbolicShape([only], lambda _: shapes.point()).with_mass(mass).translated(column(position, "position"))


@_like_numeric
def rod(length: Expr) -> Definition:
    """A rod of no thickness, along z.

    >>> from sympy.abc import L, M
    >>> rod(L, mass=M).tensor[0, 0]
    L**2*M/12
    """
    return closed_forms.box(S.Zero, S.Zero, length), [block(0, 0, length)]


@_like_numeric
def plate(size: Any) -> Definition:
    """A rectangle in the plane z = 0, with its sides along x and y.

    >>> from sympy.abc import M, a, b
    >>> plate([a, b], mass=M).tensor[2, 2]
    M*(a**2 + b**2)/12
    """
    return closed_forms.box(*size, S.Zero), [block(*size, 0)]


@_like_numeric
def box(size: Any) -> Definition:
    """A box with these full lengths along x, y and z.

    >>> from sympy.abc import M, a, b, c
    >>> box([a, b, c], mass=M).tensor[0, 0]
    M*(b**2 + c**2)/12
    """
    return closed_forms.box(*size), [block(*size)]


@_like_numeric
def ring(radius: Expr) -> Definition:
    """A hoop of no thickness, in the plane z = 0.

    >>> from sympy.abc import M, R
    >>> ring(R, mass=M).tensor[2, 2]
    M*R**2
    """
    return closed_forms.ring(sympy, radius), [swept(radius, radius)]


@_like_numeric
def arc(radius: Expr, angle: Expr) -> Definition:
    """A wire bent through `angle` radians around the origin, in z = 0. It is symmetric about +x.

    >>> from sympy.abc import M, R
    >>> arc(R, sympy.pi, mass=M).center_of_mass[0]
    2*R/pi
    """
    return closed_forms.arc(sympy, radius, angle), [swept(radius, radius, angle=angle)]


@_like_numeric
def disc(radius: Expr, inner_radius: Expr = S.Zero) -> Definition:
    """A disc in the plane z = 0, or with an `inner_radius` an annulus.

    >>> from sympy.abc import M, R, r
    >>> disc(R, inner_radius=r, mass=M).tensor[2, 2]
    M*(R**2 + r**2)/2
    """
    return closed_forms.tube(sympy, radius, inner_radius, S.Zero), [swept(inner_radius, radius)]


@_like_numeric
def cylinder(radius: Expr, height: Expr) -> Definition:
    """A cylinder along z.

    >>> from sympy.abc import M, R, h
    >>> cylinder(R, h, mass=M).tensor[0, 0]
    M*(3*R**2 + h**2)/12
    """
    return closed_forms.tube(sympy, radius, S.Zero, height), [swept(0, radius, -height / 2, height / 2)]


@_like_numeric
def tube(radius: Expr, height: Expr, inner_radius: Expr | None = None) -> Definition:
    """A tube along z with open ends: a surface, or with an `inner_radius` a solid wall.

    >>> from sympy.abc import M, R, h
    >>> tube(R, h, mass=M).tensor[0, 0]
    M*(6*R**2 + h**2)/12
    """
    inner = radius if inner_radius is None else inner_radius
    return closed_forms.tube(sympy, radius, inner, height), [swept(inner, radius, -height / 2, height / 2)]


@_like_numeric
def cone(radius: Expr, height: Expr) -> Definition:
    """A cone with its base on z = 0 and its tip at z = height.

    >>> from sympy.abc import M, R, h
    >>> cone(R, h, mass=M).tensor[2, 2]
    3*M*R**2/10
    """
    return closed_forms.cone(sympy, radius, height), [swept(0, radius * (1 - Z / height), 0, height)]


@_like_numeric
def conical_shell(radius: Expr, height: Expr) -> Definition:
    """The sloping surface of a cone, with no base. Its rim is on z = 0, and its tip at z = height.

    >>> from sympy.abc import M, R, h
    >>> conical_shell(R, h, mass=M).tensor[2, 2]
    M*R**2/2
    """
    side, slope = radius * (1 - Z / height), sympy.sqrt(radius**2 + height**2) / height
    return closed_forms.conical_shell(sympy, radius, height), [swept(side, side, 0, height, slope=slope)]


@_like_numeric
def sphere(radius: Expr) -> Definition:
    """A solid ball.

    >>> from sympy.abc import M, R
    >>> sphere(R, mass=M).tensor[2, 2]
    2*M*R**2/5
    """
    return closed_forms.ellipsoid(sympy, radius, radius, radius), [ball(0, radius)]


@_like_numeric
def ellipsoid(semi_axes: Any) -> Definition:
    """A solid ellipsoid with these half-lengths along x, y and z.

    >>> from sympy.abc import M, a, b, c
    >>> ellipsoid([a, b, c], mass=M).tensor[2, 2]
    M*(a**2 + b**2)/5
    """
    return closed_forms.ellipsoid(sympy, *semi_axes), [ball(0, 1, stretch=semi_axes)]


@_like_numeric
def spherical_shell(radius: Expr, inner_radius: Expr | None = None) -> Definition:
    """A hollow sphere: a surface, or with an `inner_radius` a solid wall.

    >>> from sympy.abc import M, R
    >>> spherical_shell(R, mass=M).tensor[2, 2]
    2*M*R**2/3
    """
    inner = radius if inner_radius is None else inner_radius
    return closed_forms.spherical_shell(sympy, radius, inner), [ball(inner, radius)]


@_like_numeric
def hemisphere(radius: Expr) -> Definition:
    """The half of a solid ball above z = 0.

    >>> from sympy.abc import M, R
    >>> hemisphere(R, mass=M).tensor[0, 0]
    83*M*R**2/320
    """
    return closed_forms.hemisphere(sympy, radius), [ball(0, radius, (0, pi / 2))]


@_like_numeric
def hemispherical_shell(radius: Expr) -> Definition:
    """The half of a sphere's surface above z = 0, with its rim on that plane.

    >>> from sympy.abc import M, R
    >>> hemispherical_shell(R, mass=M).tensor[0, 0]
    5*M*R**2/12
    """
    return closed_forms.hemispherical_shell(sympy, radius), [ball(radius, radius, (0, pi / 2))]


@_like_numeric
def capsule(radius: Expr, height: Expr) -> Definition:
    """A cylinder of this height along z, with a hemisphere added at each end.

    >>> from sympy.abc import M, R
    >>> capsule(R, 2 * R, mass=M).tensor[2, 2]
    23*M*R**2/50
    """
    ends = ball(0, radius, (0, pi / 2), lift=height / 2), ball(0, radius, (pi / 2, pi), lift=-height / 2)
    return closed_forms.capsule(sympy, radius, height), [swept(0, radius, -height / 2, height / 2), *ends]


@_like_numeric
def torus(radius: Expr, tube_radius: Expr) -> Definition:
    """A solid torus about z. `radius` reaches to the middle of its tube.

    >>> from sympy.abc import M, R, r
    >>> torus(R, r, mass=M).tensor[2, 2]
    M*(4*R**2 + 3*r**2)/4
    """
    return closed_forms.torus(sympy, radius, tube_radius), [doughnut(radius, tube_radius)]


@_like_numeric
def polygon(points: Any) -> Definition:
    """A flat polygon in z = 0, with these (x, y) corners in order around it, either way.

    >>> from sympy.abc import M, a, b
    >>> polygon([(0, 0), (a, 0), (0, b)], mass=M).tensor[0, 0]
    M*b**2/18
    """
    return _prism(points, S.Zero)


@_like_numeric
def extrusion(points: Any, height: Expr) -> Definition:
    """A prism on the polygon with these (x, y) corners, from z = 0 up to `height`.

    >>> from sympy.abc import M, a, b, h
    >>> extrusion([(0, 0), (a, 0), (0, b)], h, mass=M).tensor[2, 2]
    M*(a**2 + b**2)/18
    """
    return _prism(points, height)


def _prism(points: Any, height: Expr) -> Definition:
    measure, covariance, center = closed_forms.prism(np.array([(*each, S.Zero) for each in points]), height)
    sign = _orientation(points, tidy(measure / (height or 1)))
    form = ClosedForm(tidy(sign * measure), tidy(ImmutableMatrix(covariance)), tidy(ImmutableMatrix(center)))
    return form, fan(points, height, sign)


def _orientation(points: Any, area: Expr) -> Expr:
    """1 if the corners run anticlockwise. For an L or a T, that holds only at the values where no sides cross."""
    signs = {sign for sign in (1, -1) if is_nonnegative(sign * area)}
    signs = signs or {int(np.sign(numbers(area, each))) for each in _valid_trials(shapes.polygon, {"points": points})}
    return S(signs.pop()) if len(signs) == 1 else as_positive(abs, area) / area


@_like_numeric
def revolution(radius: sympy.Lambda, start: Expr, end: Expr) -> Definition:
    """The solid within `radius(z)` of the z axis, from z = `start` to `end`.

    >>> from sympy.abc import M, R, h
    >>> revolution(lambda z: R * sympy.sqrt(z / h), 0, h, mass=M).tensor[2, 2]
    M*R**2/3
    """
    if is_nonnegative(start - end):
        start, end = end, start
    regions = [swept(0, radius(Z), start, end)]
    volume, center, second = moments(regions, S.One)
    return ClosedForm(volume, second / volume, center), regions
