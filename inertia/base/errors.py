"""The one exception that bad input raises."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from os import PathLike


class InertiaError(ValueError):
    """The error that bad input raises. Its message is one line that gives the cause, and then the remedy.

    A message names an option in backticks, as in ``units="mm"``. The command line shows that as ``--units mm``.

    Parameters
    ----------
    problem : str
        The cause and the remedy. It is kept as an attribute.
    file : str or Path, optional
        The file that is at fault. It is kept as an attribute, and the message starts with it.

    Examples
    --------
    >>> print(InertiaError("it has no triangles; give a mesh", "part.stl"))
    part.stl: it has no triangles; give a mesh
    """

    def __init__(self, problem: str = "", file: str | PathLike[str] | None = None) -> None:
        super().__init__(problem if file is None else f"{file}: {problem}")
        self.problem, self.file = problem, file

    def said_of(self, path: str | PathLike[str]) -> str:
        """The message, for a place where this path is already shown.

        :meta private:
        """
        return self.problem if str(self.file) == str(path) else str(self)


def as_flags(message: str) -> str:
    """Turn `units="mm"` into `--units mm`."""

    def flag(match: re.Match[str]) -> str:
        value = re.sub(r"""["'\[\]() ]""", "", match[2])
        return f"`--{match[1].replace('_', '-')}{'' if value in ('', 'True') else ' ' + value}`"

    return re.sub(r"`(\w+)=([^`]*)`", flag, message)


@contextmanager
def naming(path: str | PathLike[str]) -> Iterator[None]:
    """Put the file's name before any refusal, or failure to read or write, inside the block."""
    try:
        yield
    except InertiaError as error:
        raise InertiaError(error.said_of(path), path) from error.__cause__
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = "free some space, or write to another disk" if is_full else "check the path and its permissions"
        raise InertiaError(f"{error.strerror or error}; {remedy}", path) from error


def require_extra(module: str, extra: str, purpose: str) -> None:
    """Refuse, with the command that installs it, unless the optional module is there. It is not imported."""
    if find_spec(module) is None:
        raise InertiaError(f'{purpose} needs {module}; run `pip install ".[{extra}]"` in your clone of inertia')
