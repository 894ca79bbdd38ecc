"""`inertia audit`."""

from collections.abc import Sequence
from pathlib import Path

import click

from inertia.base.errors import InertiaError
from inertia.base.results import counted
from inertia.cli.many import files_argument, is_batch, jobs_option, refuse_for_many, scheduler_option
from inertia.cli.options import arg_option, force_option, json_option, package_option, pairs, show
from inertia.formats.files import FIGURE, check_outputs


@click.command
@files_argument(help="URDF, xacro, MJCF or SDF files, or folders of them.")
@click.option(
    "--fail-on",
    type=click.Choice(["warning", "error", "never"]),
    default="warning",
    show_default=True,
    metavar="warning|error|never",
    help="Exit with 1 if a finding is at least this severe.",
)
@click.option(
    "--ignore",
    multiple=True,
    metavar="[LINK:]CODE",
    help="Accept the findings with this code, in one link or in all. A * matches any text. Repeat it for several.",
)
@click.option(
    "--baseline", type=Path, metavar="FILE", help="Accept the findings that --save-baseline listed in this file."
)
@click.option(
    "--save-baseline", type=Path, metavar="FILE", help="Save the present findings in this JSON file, for --baseline."
)
@click.option("--fix", is_flag=True, help="Correct the mistakes that are clear, and save the robot as the file of -o.")
@click.option("--output", "-o", type=Path, metavar="FILE", help="Save the fixed robot here.")
@click.option("--link", multiple=True, metavar="NAME", help="Fix only this link. Repeat it for several.")
@click.option(
    "--code", multiple=True, metavar="CODE", help="Fix only the findings with this code. Repeat it for several."
)
@package_option
@arg_option
@json_option
@click.option(
    "--plot", type=Path, metavar="FILE", help="Draw each link with a box that has the same inertia, as PNG, PDF or SVG."
)
@click.option("--rows", type=Path, metavar="FILE", help="Also save one row for each file, as .csv or .jsonl.")
@jobs_option
@scheduler_option
@force_option
def audit(
    files: Sequence[Path],
    fail_on: str,
    ignore: Sequence[str],
    baseline: Path | None,
    save_baseline: Path | None,
    fix: bool,
    output: Path | None,
    link: Sequence[str],
    code: Sequence[str],
    package: Sequence[str],
    arg: Sequence[str],
    json: bool,
    plot: Path | None,
    rows: Path | None,
    jobs: int | None,
    scheduler: str | None,
    force: bool,
) -> None:
    """Check the inertials of a robot against physics and against its geometry.

    The exit status is 0 if no findings remain, 1 if some do, and 2 for bad input. Reading a xacro file runs the code in
    it, so use only files that you trust.

    \b
    Examples:
      inertia audit robot.urdf
      inertia audit robot.urdf --fix -o fixed.urdf
    """
    from inertia.robots import accepting
    from inertia.robots.audit import Auditor
    from inertia.robots.findings import Audit
    from inertia.robots.fix import fix as write_fixed
    from inertia.robots.formats.read import read_model
    from inertia.workflows.auditing import LAYOUT, Unaudited, audit_files, row_of
    from inertia.workflows.batch.rows import check_rows, save_rows

    is_many = is_batch(files, rows, scheduler)
    if fix != (output is not None):
        raise InertiaError("--fix and -o go together, as in --fix -o fixed.urdf; the input is never changed")
    if (link or code) and not fix:
        raise InertiaError("--link and --code choose what --fix changes; to leave findings out, use --ignore")
    if fix and (is_many or save_baseline):
        raise InertiaError("--fix takes one file, and no --save-baseline; run them one at a time")
    if fix and plot:
        raise InertiaError("--plot draws a robot as it is; fix it first, and then plot the fixed file")
    if is_many:
        refuse_for_many(plot=plot)
    check_outputs((plot, FIGURE), (save_baseline, accepting.BASELINE), rows, inputs=files, overwrite=force)
    if rows:
        check_rows(rows, LAYOUT, inputs=files, overwrite=force)
    packages, arguments = pairs("--package", package), pairs("--arg", arg)
    baseline = None if save_baseline else baseline  # a new baseline has every finding
    accepted = accepting.Accepted(ignore, baseline)
    results: list[Audit | Unaudited] = []
    if output:
        fixed = write_fixed(
            files[0], output, links=link or None, codes=code or None, ignore=ignore, baseline=baseline,
            packages=packages, arguments=arguments, overwrite=force,
        )  # fmt: skip
        show(fixed, json)
        results = [fixed.after]
    elif is_many:
        for result in audit_files(files, accepted, packages, arguments, jobs=jobs, scheduler=scheduler):
            click.echo("\n" * bool(results and not json), nl=False)
            show(result, json)
            results.append(result)
    else:
        auditor = Auditor(read_model(files[0], packages, arguments))
        results = [found := accepted.applied(auditor.audit())]
        if plot:
            from inertia.plot.robot import audit_figure
            from inertia.plot.style import save_figure

            save_figure(audit_figure(auditor, found), plot, inputs=auditor.model.files(), overwrite=force)
        show(found, json)
    if rows:
        save_rows(
            list(map(row_of, results)), LAYOUT, rows, inputs=[Path(each.path) for each in results], overwrite=force
        )
    audits = [result for result in results if isinstance(result, Audit)]
    if save_baseline:
        accepting.save_baseline(audits, save_baseline, overwrite=force)
    findings, errors = sum(len(each.findings) for each in audits), sum(len(each.errors) for each in audits)
    statuses = [result.status for result in results if isinstance(result, Unaudited)]
    if is_many:
        counts = [counted(errors, "error"), counted(findings - errors, "warning")]
        counts += [f"{statuses.count(status):,} {status}" for status in dict.fromkeys(statuses)]
        click.echo(f"{counted(len(audits), 'file')} audited: {', '.join(counts)}", err=True)
    if save_baseline:
        click.echo(f"accepted {counted(findings, 'finding')} in {save_baseline}", err=True)
    if set(statuses) - {"skipped"} or not audits:
        raise click.exceptions.Exit(2)
    if not save_baseline and {"warning": findings, "error": errors, "never": 0}[fail_on]:
        raise click.exceptions.Exit(1)
