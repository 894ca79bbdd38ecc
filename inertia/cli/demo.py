"""`inertia demo`."""

from pathlib import Path

import click

from inertia.base.results import Table, as_text, counted
from inertia.cli.options import force_option

DEMO_RATE = 10.0  # rad/s
DEMO_NUDGE = 0.03


@click.command
@click.option(
    "-o",
    "--output",
    type=Path,
    default="inertia-demo.png",
    show_default=True,
    metavar="FILE",
    help="Save the picture here.",
)
@force_option
def demo(output: Path, force: bool) -> None:
    """Analyse a built-in T-handle, spin it about each principal axis, and save a picture.

    \b
    Example:
      inertia demo -o demo.png
    """
    from inertia import compare, stability
    from inertia.bodies.samples import t_handle
    from inertia.motion.start import nudged_spins
    from inertia.plot.body import overview_figure
    from inertia.plot.style import save_figure

    body = t_handle(tilted=True)
    comparison, verdicts = compare(body), stability(body, DEMO_RATE)
    motions = nudged_spins(body, DEMO_RATE, DEMO_NUDGE)
    save_figure(overview_figure(comparison, verdicts, motions), output, overwrite=force)
    flips = [(axis.axis, counted(motion.flip_count, "flip")) for axis, motion in zip(verdicts, motions, strict=True)]
    spins = Table(
        f"Spun for {motions[0].times[-1]:.1f} s about each axis, with a nudge of {DEMO_NUDGE:.0%}", rows=flips
    )
    click.echo(as_text([Table("A steel T-handle"), *comparison.tables(), *verdicts.tables(), spins]))
    click.echo(f"\nSaved {output}")
