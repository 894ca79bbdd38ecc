"""The one exception that bad input raises."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from os import PathLike


class InertiaError(ValueError):
    """Input that has no right answer. The message is one line: the cause, then the remedy.

    A message names an option in backticks, as `units="mm"`; the command line shows that as `--units mm`.
    """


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
        if str(error).startswith(f"{path}: "):
            raise
        raise InertiaError(f"{path}: {error}") from error.__cause__
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = "free some space, or write to another disk" if is_full else "check the path and its permissions"
        raise InertiaError(f"{path}: {error.strerror or error}; {remedy}") from error


def require_extra(module: str, extra: str, purpose: str) -> None:
    """Refuse, with the command that installs it, unless the optional module is there. It is not imported."""
    if find_spec(module) is None:
        raise InertiaError(f'{purpose} needs {module}; run `pip install ".[{extra}]"` in your clone of inertia')
