"""`inertia audit`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from inertia.base.errors import InertiaError
from inertia.base.results import counted
from inertia.cli.many import Jobs, Scheduler, is_batch, refuse_for_many
from inertia.cli.options import Arguments, Force, Json, Packages, pairs, show
from inertia.formats.files import FIGURE, check_outputs

Files = Annotated[
    list[Path], typer.Argument(metavar="FILE", help="URDF, xacro, MJCF or SDF files, or folders of them.")
]
FailOn = Annotated[
    Literal["warning", "error", "never"],
    typer.Option(metavar="warning|error|never", help="Exit with 1 if a finding is at least this severe."),
]
Ignore = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[LINK:]CODE",
        help="Accept the findings with this code, in one link or in all. A * matches any text. Repeat it for several.",
    ),
]
Baseline = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Accept the findings that --save-baseline listed in this file.")
]
SaveBaseline = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Save the present findings in this JSON file, for --baseline.")
]
Fix = Annotated[
    bool, typer.Option("--fix", help="Correct the mistakes that are clear, and save the robot as the file of -o.")
]
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Save the fixed robot here.")]
Links = Annotated[
    list[str] | None, typer.Option("--link", metavar="NAME", help="Fix only this link. Repeat it for several.")
]
Codes = Annotated[
    list[str] | None,
    typer.Option("--code", metavar="CODE", help="Fix only the findings with this code. Repeat it for several."),
]
Plot = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Draw each link with a box that has the same inertia, as PNG, PDF or SVG."),
]
Rows = Annotated[Path | None, typer.Option(metavar="FILE", help="Also save one row for each file, as .csv or .jsonl.")]


def audit(
    files: Files,
    fail_on: FailOn = "warning",
    ignore: Ignore = None,
    baseline: Baseline = None,
    save_baseline: SaveBaseline = None,
    fix: Fix = False,
    output: Output = None,
    link: Links = None,
    code: Codes = None,
    package: Packages = None,
    arg: Arguments = None,
    json: Json = False,
    plot: Plot = None,
    rows: Rows = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    force: Force = False,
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
            files[0], output, links=link, codes=code, ignore=ignore, baseline=baseline, packages=packages,
            arguments=arguments, overwrite=force,
        )  # fmt: skip
        show(fixed, json)
        results = [fixed.after]
    elif is_many:
        for result in audit_files(files, accepted, packages, arguments, jobs=jobs, scheduler=scheduler):
            typer.echo("\n" * bool(results and not json), nl=False)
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
        typer.echo(f"{counted(len(audits), 'file')} audited: {', '.join(counts)}", err=True)
    if save_baseline:
        typer.echo(f"accepted {counted(findings, 'finding')} in {save_baseline}", err=True)
    if set(statuses) - {"skipped"} or not audits:
        raise typer.Exit(2)
    if not save_baseline and {"warning": findings, "error": errors, "never": 0}[fail_on]:
        raise typer.Exit(1)
