"""Shares the lanes between processes, so that a target that compiles does so on several cores."""

from __future__ import annotations

import contextlib
import ctypes
import os
import signal
from pathlib import Path
from typing import NoReturn

MOST = 8  # each has a GPU context of its own
PR_SET_PDEATHSIG = 1


def die_with_parent() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))


def _end_with_first_child() -> NoReturn:
    _, status = os.wait()
    if os.WIFSIGNALED(status):
        with contextlib.suppress(OSError):
            signal.signal(os.WTERMSIG(status), signal.SIG_DFL)
        os.kill(os.getpid(), os.WTERMSIG(status))
    os._exit(os.WEXITSTATUS(status))


def split(lanes: int) -> tuple[int, int]:
    """Returns in each process, with its number and their count. Their parent only waits."""
    # A fork would lose the threads of a runtime that the user's file has started.
    if lanes < 2 or len(list(Path("/proc/self/task").iterdir())) > 1:
        return 0, 1
    count = min(lanes, MOST)
    for number in range(count):
        if os.fork() == 0:
            die_with_parent()
            return number, count
    _end_with_first_child()
