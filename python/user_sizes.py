"""Reads SIZES from a user's file. harness/case/sizes.c then checks that they allow something."""

from __future__ import annotations

import operator
from pathlib import Path
from typing import Any, Iterable, Mapping, SupportsIndex

from . import unused
from .terms import DIMENSIONS, BadFileError, Sizes

RULES = ("min", "max", "multiple_of", "power_of_two")


def whole(path: Path, name: str, value: object, least: int = 0) -> int:
    number = operator.index(value) if isinstance(value, SupportsIndex) else least - 1
    if not least <= number < 1 << 63:
        raise BadFileError(f"{path}: {name} is not a whole number")
    return number


def _require_keys(path: Path, name: str, given: object, keys: tuple[str, ...]) -> Mapping[str, Any]:
    if not isinstance(given, Mapping):
        raise BadFileError(f"{path}: {name} is not a dict of {', '.join(keys)}")
    for key in given:
        if key not in keys:
            raise BadFileError(f"{path}: {name} has no {key!r}; it takes {', '.join(keys)}")
    return given


def _sizes(path: Path, name: str, given: object) -> Sizes:
    if isinstance(given, range) and given and given.step > 0 and given.start % given.step == 0:
        given = {"min": given.start, "max": given[-1], "multiple_of": given.step}
    if isinstance(given, Mapping):
        rules = _require_keys(path, name, given, RULES)
        numbers = {rule: whole(path, f"{name}[{rule!r}]", rules[rule]) for rule in rules}
        if numbers.get("multiple_of") == 0:
            raise BadFileError(f"{path}: {name} cannot be a multiple of 0")
        least, most, step, power = (numbers.get(rule, 0) for rule in RULES)
        return Sizes(least, most, step, power, (0,) * (numbers.get("max") == 0))
    items = given if isinstance(given, Iterable) else [given]
    values = {whole(path, f"{item!r} in {name}", item) for item in items}
    if not values:
        raise BadFileError(f"{path}: {name} allows no value at all")
    return Sizes(values=tuple(sorted(values)))


def sizes_of(path: Path, setting: object) -> dict[str, Sizes]:
    looks_ours = isinstance(setting, Mapping) and setting.keys() & set(DIMENSIONS)
    if not looks_ours and unused.is_read(path.read_bytes(), "SIZES"):
        return {}  # The file has its own use for the name.
    given = _require_keys(path, "SIZES", setting, DIMENSIONS)
    return {name: _sizes(path, f"SIZES[{name!r}]", given[name]) for name in given}
