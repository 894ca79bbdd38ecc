"""Work that misbehaves on cue. It is importable by name, so that other processes can run it."""

import os
import signal
import time

KILL = getattr(signal, "SIGKILL", signal.SIGTERM)  # on Windows, SIGTERM is as sudden


def by_name(path, target, log=None):
    if log:
        with log.open("a") as file:
            file.write(path.name + "\n")
    if path.stem == "fatal":
        os.kill(os.getpid(), KILL)
    if path.stem == "once" and not path.with_suffix(".died").exists():
        path.with_suffix(".died").touch()
        os.kill(os.getpid(), KILL)
    if path.stem == "faulty":
        raise ZeroDivisionError("planted")
    while path.stem == "stuck" and not path.with_suffix(".go").exists():
        time.sleep(0.02)
    return {"size": path.stat().st_size}
