"""Fuzzes a sort or a top-k from a test. The program `sortfuzz` does all the judging."""

from __future__ import annotations

import contextlib
import hashlib
import importlib.metadata
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, Callable, Union

__all__ = ["SortfuzzError", "check", "replay"]

Target = Union[str, "os.PathLike[str]", Callable[..., object]]

_SETTINGS = (
    *("FRAMEWORK", "DTYPES", "LACKS", "CONTRACT", "INDICES"),
    *("MAX_COUNT", "COMPILES", "LIBRARY", "SIZES", "PADDING"),
)
_CALL_KEYS = ("op", "k", "axis", "descending", "stable", "dtype")


class SortfuzzError(RuntimeError):
    """The target was not tested, or the call was wrong: the program's status 3 or 2."""


def check(target: Target | None = None, time: float | str | None = None, **options: object) -> None:
    """Fuzzes a file, a built-in target, a function, or by default the project's targets.

    Raises AssertionError for a finding. `options` are those of `sortfuzz run`, such as
    `cflags="-Iinclude"` or `first=True`. A function takes its settings from its module, or from
    options such as `dtypes=["float32"]`.
    """
    out = _out_folder(target, options)
    _run(["run", *_target_words(target, out, options)], out, {**options, "time": time})


def replay(tensor: object, target: Target | None = None, **options: object) -> None:
    """Runs the target on real keys, and raises AssertionError with the shrunk case if it fails.

    `op`, `k`, `axis`, `descending` and `stable` describe the call. Without `op`, each op that the
    target takes is tried. Other options are as for `check`.
    """
    out = _out_folder(target, options)
    call = {key: options.pop(key) for key in _CALL_KEYS if key in options}
    call.setdefault("dtype", _save(tensor, out / "keys.npy"))
    targets = [f"--target={word}" for word in _target_words(target, out, options)]
    _run(["replay", str(out / "keys.npy"), *targets], out, {**options, "call": json.dumps(call)})


def _program() -> str:
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        for file in importlib.metadata.files("sortfuzz") or ():
            if file.parts[-2:] == ("bin", "sortfuzz") and Path(str(file.locate())).exists():
                return str(file.locate())
    return shutil.which("sortfuzz") or "sortfuzz"


def _out_folder(target: Target | None, options: dict[str, Any]) -> Path:
    """Each test has its own, so that tests can run side by side."""
    if callable(target):
        name = f"{target.__module__}.{getattr(target, '__name__', '')}"
    else:
        name = os.fspath(target or "project")
    test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
    digest = hashlib.sha256(os.fsencode(name + test)).hexdigest()[:8]
    stem = re.sub(r"[^\w.-]", "_", Path(name).name)
    out = Path(options.pop("out", None) or f"sortfuzz-out/{stem}-{digest}").absolute()
    out.mkdir(parents=True, exist_ok=True)
    return out


def _target_words(target: Target | None, out: Path, options: dict[str, Any]) -> list[str]:
    if callable(target):
        return [str(_wrap(target, out, options))]
    word = os.fspath(target or "")
    return [f"./{word}" if word.startswith("-") else word] if word else []


def _wrap(function: Callable[..., object], out: Path, options: dict[str, Any]) -> Path:
    """Writes a target's file that calls the function, which another process must import."""
    module, name = function.__module__, getattr(function, "__name__", "")
    if module == "__main__" or getattr(sys.modules.get(module), name, None) is not function:
        raise SortfuzzError(f"{function!r} must be at the top of a module that can be imported")
    parameters = list(inspect.signature(function).parameters)
    if parameters[1:2] not in (["k"], ["kth"]):
        role, passed = "sort", ["x", "axis", "descending", "stable"]
    elif len(parameters) > 4:
        role, passed = "topk", ["x", "k", "axis", "largest", "sorted"]
    else:
        roles = (role for role in ("argpartition", "partition", "kthvalue") if role in name)
        role, passed = next(roles, "topk"), ["x", "k", "axis"]
        passed += ["largest", "sorted"] if role == "topk" else []
    rows = [row for row in ("starts", "lengths") if row in parameters]
    settings = {key: vars(sys.modules[module]).get(key) for key in _SETTINGS}
    settings.update({key: options.pop(key.lower()) for key in _SETTINGS if key.lower() in options})
    lines = [
        "import sys",
        f"sys.path[:0] = {[str(Path(folder).absolute()) for folder in sys.path]!r}",
        f"from {module} import {name} as _function",
        *(f"{key} = {value!r}" for key, value in settings.items() if value is not None),
        f"def {role}({', '.join(passed + rows)}):",
        f"    return _function({', '.join(passed + [f'{row}={row}' for row in rows])})",
    ]
    path = out / f"{module}.{name}.py"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def _save(keys: object, path: Path) -> str:
    """Returns the name of its dtype. NumPy lacks some of those, so the file holds their bits."""
    import numpy as np

    tensor: Any = keys
    dtype = getattr(tensor, "dtype", None)
    name = getattr(dtype, "name", str(dtype).rpartition(".")[2])
    if hasattr(tensor, "detach"):
        tensor = tensor.detach().cpu()
        if name.startswith(("bfloat16", "float8")):
            torch = sys.modules[type(dtype).__module__]
            tensor = tensor.view(torch.int16 if name == "bfloat16" else torch.int8)
    array = np.asarray(tensor.get() if hasattr(tensor, "__cuda_array_interface__") else tensor)
    np.save(path, array.view(f"u{array.itemsize}") if array.dtype.kind == "V" else array)
    return str(array.dtype.name if dtype is None else name).lower()


def _run(words: list[str], out: Path, options: dict[str, Any]) -> None:
    __tracebackhide__ = True
    command = [_program(), *words, f"--out={out}"]
    for name, value in {"python": sys.executable, **options}.items():
        for item in value if isinstance(value, (list, tuple)) else [value]:
            if item is not None and item is not False:
                command.append(f"--{name.replace('_', '-')}" + ("" if item is True else f"={item}"))
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    output = done.stdout.decode(errors="replace")
    if done.returncode == 1:
        findings = json.loads((out / "summary.json").read_bytes())["findings"]
        folders = [out / finding["path"] for finding in findings if finding["status"] != "known"]
        programs = [
            f"reproducer: {file}\n" for folder in folders for file in folder.glob("repro.*")
        ]
        raise AssertionError(output + "".join(programs))
    if done.returncode:
        raise SortfuzzError(f"sortfuzz ended with status {done.returncode}:\n{output}")
