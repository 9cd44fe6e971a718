"""What a Python target read, from which `compare` tells whether its two sides are the same code.

As a script, it exits with 0 if two files differ only in comments, docstrings and layout.
"""

from __future__ import annotations

import ast
import contextlib
import importlib.util
import os
import sys
from pathlib import Path
from typing import Any

# These differ between two ways to start one interpreter, as do the variables that hold paths.
INCIDENTAL = ("SHLVL", "_", "PYENV_", "CONDA_", "VIRTUAL_ENV", "PYTHONPATH")


def _settings() -> list[str]:
    variables = [
        f"{name}={value}"
        for name, value in os.environ.items()
        if "/" not in value and not name.startswith(INCIDENTAL)
    ]
    return [str(sys.flags), *variables]


def record(log: int) -> None:
    """From now on, writes each file's path from the root, and each setting, with a 0 after it."""
    seen: set[str] = set()

    def write(entry: str) -> None:
        if entry not in seen:
            seen.add(entry)
            with contextlib.suppress(OSError):
                os.write(log, os.fsencode(entry) + b"\0")

    def note(file: object) -> None:
        if not isinstance(file, (str, bytes, os.PathLike)):
            return
        path = os.fsdecode(file)
        # Bytecode holds its source's path and time. Any other file has no source.
        with contextlib.suppress(ValueError):
            path = importlib.util.source_from_cache(path)
        with contextlib.suppress(OSError):
            write(str(Path(path).absolute()))

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and arguments[2] & os.O_ACCMODE == os.O_RDONLY:
            note(arguments[0])
        elif event in {"subprocess.Popen", "os.posix_spawn"}:
            words = arguments[1] if isinstance(arguments[1], (list, tuple)) else ()
            for word in (arguments[0], *words):
                note(word)

    for setting in _settings():
        write(setting)
    for module in list(sys.modules.values()):
        note(getattr(module, "__file__", None))
    sys.addaudithook(audit)


def _syntax(path: str) -> str:
    tree = ast.parse(Path(path).read_bytes())
    for node in ast.walk(tree):
        documented = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
        if isinstance(node, documented) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.dump(tree)


if __name__ == "__main__":
    sys.exit(_syntax(sys.argv[1]) != _syntax(sys.argv[2]))
