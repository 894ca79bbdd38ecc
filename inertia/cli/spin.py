"""`inertia spin`."""

from pathlib import Path
from typing import Any

import click

from inertia.base.errors import InertiaError
from inertia.cli.options import FILE_HELP, POINT_HELP, Point, force_option, json_option, plot_option, show, takes_a_body
from inertia.formats.files import ANIMATION, FIGURE, check_outputs
from inertia.workflows.options import LoadOptions

Triple = tuple[float, float, float]


@click.command
@click.argument("file", type=Path, required=False, help=FILE_HELP)
@click.option(
    "--moments",
    type=float,
    nargs=3,
    metavar="A B C",
    help="Give the principal moments about x, y and z, in kg·m², instead of a file.",
)
@click.option(
    "--axis",
    metavar="smallest|middle|largest",
    help="Spin about the principal axis with this moment.  [default: middle]",
)
@click.option("--rate", type=float, metavar="RATE", help="The rate of spin about that axis, in rad/s.  [default: 1]")
@click.option(
    "--nudge",
    type=float,
    metavar="FRACTION",
    help="Add this fraction of the rate about another axis.  [default: 0.001; 0 for a top]",
)
@click.option(
    "--omega",
    type=float,
    nargs=3,
    metavar="X Y Z",
    help="Give ω in rad/s, in the body's coordinates, instead of --axis, --rate and --nudge.",
)
@click.option(
    "--duration",
    type=float,
    metavar="SECONDS",
    help="Follow the motion for this long.  [default: two periods of ω, which is four flips]",
)
@click.option(
    "--samples",
    type=int,
    metavar="N",
    help="Compute the motion at this many times.  [default: 1001, or more for a long run]",
)
@click.option(
    "--dissipation",
    type=float,
    metavar="NUMBER",
    help="Add internal friction, which keeps L and loses energy. Give a number from 0 to 1, such as 0.05.",
)
@click.option(
    "--attitude", type=float, nargs=3, metavar="PHI THETA PSI", help="Start with these z-x-z Euler angles, in degrees."
)
@click.option("--pivot", nargs=3, metavar="X Y Z", help=f"Hold this point of the body still. {POINT_HELP}")
@click.option(
    "--gravity",
    type=float,
    metavar="G",
    help="Add gravity along the world's −z, in m/s², such as 9.81. This needs --pivot.",
)
@click.option(
    "--rotor",
    type=float,
    nargs=3,
    metavar="X Y Z",
    help="Add a wheel inside the body, with this constant angular momentum in kg·m²/s, in the body's coordinates.",
)
@takes_a_body
@click.option("--csv", "--output", "-o", type=Path, metavar="FILE", help="Save the motion as CSV.")
@json_option
@plot_option
@click.option("--animate", type=Path, metavar="FILE", help="Save an animation, as GIF or MP4.")
@click.option("--three-axes", is_flag=True, help="Animate spin about all three axes, side by side.")
@click.option(
    "--frames",
    type=int,
    metavar="N",
    help="The number of frames in the animation.  [default: 31 per turn, for at most 64 turns]",
)
@force_option
def spin(
    file: Path | None,
    moments: Triple | None,
    axis: str | None,
    rate: float | None,
    nudge: float | None,
    omega: Triple | None,
    duration: float | None,
    samples: int | None,
    dissipation: float | None,
    attitude: Triple | None,
    pivot: Point | None,
    gravity: float | None,
    rotor: Triple | None,
    options: LoadOptions,
    csv: Path | None,
    json: bool,
    plot: Path | None,
    animate: Path | None,
    three_axes: bool,
    frames: int | None,
    force: bool,
) -> None:
    """Spin a body, and say which of its axes are stable.

    The body spins freely, unless you make it a top with --pivot and --gravity.

    \b
    Examples:
      inertia spin part.stl --axis largest --rate 20 --nudge 0.05
      inertia spin --moments 1 2 2.5 --omega 0.3 1 0.5 -o motion.csv
    """
    from inertia.workflows.spinning import MOTION, body_to_spin, spin_and_judge, write_csv

    choices = {"axis": axis, "rate": rate, "nudge": nudge}
    about_axis: dict[str, Any] = {name: value for name, value in choices.items() if value is not None}
    if omega is not None and about_axis:
        raise InertiaError(f"--omega is the whole spin, so --{next(iter(about_axis))} has no part; leave one out")
    inputs = [] if file is None else [file]
    check_outputs((csv, MOTION), (plot, FIGURE), (animate, ANIMATION), inputs=inputs, overwrite=force)
    as_top: dict[str, Any] = {"attitude": attitude, "pivot": pivot, "gravity": gravity, "rotor": rotor}
    _check_animation(animate, three_axes, frames, omega=omega, dissipation=dissipation, **as_top)

    body = body_to_spin(file, moments, options, held=pivot is not None)
    report = spin_and_judge(body, omega, about_axis, duration, samples, dissipation or 0.0, **as_top)
    motion = report.motion
    if animate is not None:
        from inertia.plot.animate import animate_axes, animate_spin

        if three_axes:
            about_axis.pop("axis", None)
            animation = animate_axes(body, **about_axis, duration=duration, frames=frames)
        else:
            animation = animate_spin(body, motion, frames=frames)
        animation.save(animate, inputs=inputs, overwrite=force)
    if csv is not None:
        write_csv(motion, csv, top=any(value is not None for value in as_top.values()), inputs=inputs, overwrite=force)
    if plot is not None:
        from inertia.plot.motion import motion_figure
        from inertia.plot.style import save_figure
        from inertia.plot.top import top_figure

        figure = top_figure(body, motion) if motion.gravity else motion_figure(motion)
        save_figure(figure, plot, inputs=inputs, overwrite=force)
    show(report, json)


def _check_animation(path: Path | None, three_axes: bool, frames: int | None, **others: Any) -> None:
    if path is None:
        if three_axes or frames is not None:
            raise InertiaError(f"--{'three-axes' if three_axes else 'frames'} is for an animation; add --animate FILE")
        return
    from inertia.plot.movie import check_frames, find_ffmpeg

    if path.suffix.lower() == ".mp4":
        find_ffmpeg()  # refuses before the long work
    check_frames(frames)
    if three_axes and (given := [name for name, value in others.items() if value]):
        raise InertiaError(f"--three-axes shows free spin about each axis, so --{given[0]} has no part; leave one out")
