"""A folder in sortfuzz's cache for the programs that one build of a framework has compiled."""

from __future__ import annotations

import contextlib
import hashlib
import os
import sys
from pathlib import Path

MOST_FILES = 4000


def _stamp(patterns: tuple[str, ...]) -> str:
    """A framework's own key has its version, which a developer's rebuild does not change."""
    paths = [path for top in sys.path for pattern in patterns for path in Path(top).glob(pattern)]
    facts = sorted((str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths)
    return hashlib.blake2b(repr(facts).encode(), digest_size=16).hexdigest()


def folder_for(cache: Path, libraries: tuple[str, ...]) -> Path | None:
    """It keeps the oldest programs, since every run starts with the same shapes. None if it cannot
    be written. `libraries` are patterns for the compiler's files, from any folder on the path."""
    with contextlib.suppress(OSError):
        folder = cache / _stamp(libraries)
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)
        for path in sorted(folder.iterdir(), key=os.path.getmtime)[MOST_FILES:]:
            if path.is_file():
                path.unlink()
        return folder
    return None
