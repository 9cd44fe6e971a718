"""Which functions of a user's file are there to be tested."""

from __future__ import annotations

import inspect
from pathlib import Path
from typing import Any, Callable

from . import unused
from .terms import BadFileError

Function = Callable[..., object]

PARAMETERS = {
    "sort": ("x", "axis", "descending", "stable"),
    "topk": ("x", "k", "axis", "largest", "sorted"),
    **dict.fromkeys(("kthvalue", "partition", "argpartition"), ("x", "k", "axis")),
}
ROW_PARAMETERS = ("starts", "lengths")  # a topk may take these too


def _signature(function: Function) -> inspect.Signature | None:
    try:
        return inspect.signature(function, follow_wrapped=False)
    except (TypeError, ValueError):  # A compiled function may have none.
        return None


def parameter_names(function: Function) -> list[str]:
    """Those of the function under any decorators."""
    signature = _signature(inspect.unwrap(function))
    return list(signature.parameters) if signature else []


def _misfit(name: str, function: Function) -> str:
    """Why it cannot be called as sortfuzz would, or ""."""
    rows = [row for row in ROW_PARAMETERS if name == "topk" and row in parameter_names(function)]
    try:
        if signature := _signature(function):
            signature.bind(*PARAMETERS[name], **dict.fromkeys(rows))
    except TypeError as error:
        return f"{name} must take ({', '.join(PARAMETERS[name])}): {error}"
    return ""


def _is_offered(name: str, function: Function, own: bool, helps: bool) -> bool:
    """A sort may have a helper by one of these names, as a quicksort has its partition."""
    names = parameter_names(function)
    has_k = names[1:2] in (["k"], ["kth"]) and names[2:3] in (["axis"], ["dim"])
    if name == "topk":
        return (own and has_k and not _misfit(name, function)) or not helps
    return name == "sort" or (own and has_k)


def functions_of(path: Path, settings: dict[str, Any]) -> list[str]:
    source = path.read_bytes()
    own, helpers = unused.defined(source), unused.helpers(source, "sort")
    # A topk that is imported beside a sort may be there for any reason.
    helpers |= {"topk"} - own if "sort" in settings else set()
    functions = [
        name
        for name in PARAMETERS
        if callable(settings.get(name))
        and _is_offered(name, settings[name], name in own, name in helpers)
    ]
    if not functions:
        calls = (f"{name}({', '.join(PARAMETERS[name])})" for name in ("sort", "topk"))
        raise BadFileError(f"{path}: defines no function {' or '.join(calls)}")
    for name in functions:
        if misfit := _misfit(name, settings[name]):
            raise BadFileError(f"{path}: {misfit}")
    return functions
