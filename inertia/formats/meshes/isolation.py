"""Running a native library in a process of its own, so that a damaged file can neither crash nor hang ours."""

import re
import subprocess
import sys
from collections.abc import Sequence

from inertia.base.errors import InertiaError


def run_isolated(
    arguments: Sequence[str],
    library: str,
    seconds: float,
    too_slow: str,
    *,
    data: bytes | None = None,
    folder: str | None = None,
) -> subprocess.CompletedProcess[bytes]:
    """Run Python with these arguments, and `data` as its input. `too_slow` is the refusal after `seconds`."""
    try:
        run = subprocess.run([sys.executable, *arguments], input=data, capture_output=True, cwd=folder, timeout=seconds)
    except subprocess.TimeoutExpired as error:
        raise InertiaError(too_slow) from error
    if failure := re.search(rb"^(?:Import|ModuleNotFound)Error: ([ -~]*)", run.stderr, re.M):
        raise InertiaError(f"{library} does not load ({failure[1].decode()}); install it again")
    return run
