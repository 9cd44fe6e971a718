"""Imports a user's file. A reproducer quotes `load`, so it may use only these modules."""

from __future__ import annotations

import importlib.machinery
import importlib.util
import sys
from pathlib import Path


def load(path: Path) -> object:
    """Imports the file. It and its neighbours come from source: bytecode can outlast an edit."""
    loader = importlib.machinery.SourceFileLoader
    folder, path_stats = str(path.parent), loader.path_stats

    def stats_unless_near(self: importlib.machinery.SourceFileLoader, source: str) -> object:
        if source.startswith(folder) and "/lib/python" not in source[len(folder) :]:
            raise OSError
        return path_stats(self, source)

    loader.path_stats = stats_unless_near  # type: ignore[assignment]
    name = path.stem.replace(".", "_")
    other = name in sys.modules or importlib.util.find_spec(name)
    taken = other and getattr(other, "origin", None) != str(path)  # as for a random.py
    sys.path.insert(len(sys.path) if taken else 0, folder)
    name += "_target" if taken else ""
    spec = importlib.machinery.ModuleSpec(name, loader(name, str(path)), origin=str(path))
    spec.has_location = True
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    loader(name, str(path)).exec_module(module)
    return module
