"""What a framework would leave behind in a process that is killed, as all of ours are."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path


def remove() -> None:
    """LLVM's and Intel's OpenMP make this file for each process, only to spot a second runtime."""
    marker = f"__KMP_REGISTERED_LIB_{os.getpid()}"
    for name in (marker, f"{marker}_{os.getuid()}"):
        with contextlib.suppress(OSError):
            Path("/dev/shm", name).unlink()
