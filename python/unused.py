"""Finds what a user's file seems to offer sortfuzz, and sortfuzz would never call or read."""

from __future__ import annotations

import ast
import difflib
import inspect
from typing import Any, Iterable, Iterator, NamedTuple

SETTINGS = (
    *("FRAMEWORK", "DTYPES", "LACKS", "CONTRACT"),
    *("INDICES", "MAX_COUNT", "COMPILES", "LIBRARY", "SIZES", "PADDING"),
)
# What a setting may be called by one who guesses, or who knows target.h.
OTHER_NAMES = {
    "FRAMEWORK": "backend device",
    "DTYPES": "types datatypes keytypes supporteddtypes",
    "LACKS": "accepts needs features unsupported excludes axes maxrank maxdims",
    "CONTRACT": "terms promises nanorder stable alwaysstable nanlast nanbybits "
    "negativezerofirst mayrewritenan mayrewritezero",
    "INDICES": "ops returnindices hasindices",
    "MAX_COUNT": "counts maxsize maxelements maxn",
    "SIZES": "shapes lengths maxlength maxlen minlength mincount minsize minlines ks",
    "PADDING": "pad padindex padvalue",
    "COMPILES": "jit",
}
OPERATIONS = {
    *("sort", "stablesort", "argsort", "lexsort", "msort", "sortdescending", "sortinplace"),
    *("sortkeys", "sortvalues", "sortindices", "sortpairs", "sortbykey", "sortkeyval"),
    *("segmentedsort", "sortsegments", "topk", "argtopk", "topkunsorted", "bottomk"),
    *("kthvalue", "kth", "nthelement", "select", "partition", "argpartition", "partialsort"),
    "median",
}
PARAMETERS = {"axis", "dim", "k", "kth", "descending", "stable", "largest"}
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Binding(NamedTuple):
    """A statement at the top of the file that gives a name its value, or changes that value."""

    name: str
    statement: ast.stmt
    defines: bool


def helpers(source: bytes, function: str) -> set[str]:
    """The other names that one of the file's functions uses, directly or not."""
    return _reached(list(_bindings(ast.parse(source).body)), {function}) - {function}


def defined(source: bytes) -> set[str]:
    """The names that the file gives a value itself, and does not import."""
    return {binding.name for binding in _bindings(ast.parse(source).body) if binding.defines}


def is_read(source: bytes, name: str) -> bool:
    return name in _reads(ast.parse(source))


def complaint(source: bytes, names: dict[str, Any], called: list[str]) -> str:
    """The line, what is ignored there and what to do; or "". `names` are the loaded file's."""
    tree = ast.parse(source)
    bindings = list(_bindings(tree.body))
    used = _reached(bindings, {*called, *SETTINGS})
    read = _reads(tree)
    for name, statement, defines in bindings:
        if not defines or name in used or name not in names or name.startswith("_"):
            continue
        if _is_operation(name, names[name], names[called[0]]):
            return (
                f"{statement.lineno}: {name} would never be tested, since sortfuzz calls only "
                f"{' and '.join(called)} here, and nothing else uses it; call it from {called[0]}, "
                f"or rename it _{name}"
            )
        is_variable = name in read or isinstance(statement, DEFINITIONS)
        if not is_variable and (setting := _setting_like(name)):
            return (
                f"{statement.lineno}: {name} is not a setting, and nothing reads it; the nearest "
                f"is {setting}. Use that, or rename it _{name}"
            )
    return ""


def _bindings(body: Iterable[ast.AST]) -> Iterator[Binding]:
    for node in body:
        if isinstance(node, DEFINITIONS):
            yield Binding(node.name, node, True)
        elif isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign)):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                yield from _changes(target, node)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            yield from _changes(node.value.func, node, indirect=True)
        elif not _is_main_guard(node):
            if isinstance(node, ast.For):
                yield from _changes(node.target, node, indirect=True)
            yield from _bindings(ast.iter_child_nodes(node))


def _changes(target: ast.expr, statement: ast.stmt, indirect: bool = False) -> Iterator[Binding]:
    """`table["a"] = f` and `table.append(f)` both give f to whatever uses the table."""
    defines = isinstance(target, ast.Name) and not indirect
    for node in ast.walk(target):
        if isinstance(node, ast.Name):
            yield Binding(node.id, statement, defines)


def _is_main_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and "__name__" in _reads(node.test)


def _reads(tree: ast.AST) -> set[str]:
    """A string counts, since it may be looked up in globals()."""
    reads: set[str] = set()
    own: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            (reads if isinstance(node.ctx, ast.Load) else own).add(node.id)
        elif isinstance(node, ast.arg):
            own.add(node.arg)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            reads.add(node.value)
    return reads - own if isinstance(tree, ast.FunctionDef) else reads


def _reached(bindings: list[Binding], roots: set[str]) -> set[str]:
    defined = {binding.name for binding in bindings if _stores(binding)}
    reached, pending = set(roots), list(roots & defined)
    while pending:
        name = pending.pop()
        for binding in bindings:
            found = _reads(binding.statement) - reached if binding.name == name else set()
            reached |= found
            pending += found & defined
    return reached


def _stores(binding: Binding) -> bool:
    """Whether the name is the file's own. A call on an imported module changes nothing of ours."""
    return binding.defines or any(
        isinstance(node, ast.Name) and node.id == binding.name and isinstance(node.ctx, ast.Store)
        for node in ast.walk(binding.statement)
    )


def _plain(name: str) -> str:
    return name.lower().replace("_", "")


def _parameters(function: object) -> list[inspect.Parameter] | None:
    try:
        return list(inspect.signature(function).parameters.values()) if callable(function) else None
    except (TypeError, ValueError):  # A compiled function may have no signature.
        return None


def _is_operation(name: str, value: object, sort: object) -> bool:
    if _plain(name) not in OPERATIONS or not callable(value):
        return False
    parameters = _parameters(value)
    ours = PARAMETERS | {parameter.name for parameter in (_parameters(sort) or [])[1:]}
    return parameters is None or any(
        parameter.name in ours or parameter.kind == parameter.VAR_POSITIONAL
        for parameter in parameters
    )


def _setting_like(name: str) -> str:
    settings = {_plain(setting): setting for setting in SETTINGS}
    near = difflib.get_close_matches(_plain(name), settings, 1, cutoff=0.8)
    meant = (setting for setting, words in OTHER_NAMES.items() if _plain(name) in words.split())
    return next(meant, settings[near[0]] if near else "")
