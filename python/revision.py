"""For `compare --base`: what a target would import from the working tree, it gets from another."""

from __future__ import annotations

import importlib.abc
import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType


class _Finder(importlib.abc.MetaPathFinder):
    """An editable install finds its modules by a hook of its own, and not on the path."""

    def __init__(self, working: Path, other: Path) -> None:
        self.working, self.other = working, other

    def moved(self, text: str) -> str:
        path = Path(text).resolve()
        within = {path, *path.parents}
        # An environment may lie in the working tree too, and so may sortfuzz and its cache.
        apart = {Path(sys.prefix).resolve(), Path(__file__).resolve().parents[1], self.other}
        if self.working not in within or (within & apart) - {self.working, *self.working.parents}:
            return text
        return str(self.other / path.relative_to(self.working))

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        others = (finder for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        origin = spec.origin if spec and spec.has_location else None
        if origin and self.moved(origin) != origin and Path(self.moved(origin)).exists():
            return importlib.util.spec_from_file_location(name, self.moved(origin))
        return spec


def enter(working: Path, other: Path) -> None:
    finder = _Finder(working, other)
    sys.path[:] = [finder.moved(str(Path(folder).absolute())) for folder in sys.path]
    sys.meta_path.insert(0, finder)
    here = Path(finder.moved("."))
    if here.is_dir():
        os.chdir(here)
