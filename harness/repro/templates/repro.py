## A reproducer for a Python target. tests/system/agreement.c holds its rules to reference/.
# HEADING
from __future__ import annotations

from parameters import *

if EXITS:
    import atexit
if HANGS:
    import faulthandler
if NEEDS_OS:
    import os
if UNPACKS and CHECKS_LINES:
    import struct
if USER_FILE:
    import sys
if CHECKS_KEYS and not HAS_INDICES and not GIVES_NUMBER:
    from collections import Counter
if USER_FILE:
    from pathlib import Path
from typing import Any

if USER_FILE:
    # The file under test: the first argument, or else this path from here or from a folder above.
    target = Path(sys.argv.pop(1) if sys.argv[1:] else TARGET_PATH)
    found = [top / target for top in (Path(), *Path(__file__).resolve().parents)]
    target = next(filter(Path.is_file, found), target).resolve()
    if not target.is_file():
        sys.exit(f"there is no {target}; give the path of that file as the first argument")

PRELUDE

if MIXES:

    def mix(x: int) -> int:
        x = x + 0x9E3779B97F4A7C15 & 2**64 - 1
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & 2**64 - 1
        x = (x ^ x >> 27) * 0x94D049BB133111EB & 2**64 - 1
        return x ^ x >> 31


KEYS
if HAS_RANGES:
    ranges = (RANGES * LINES)[:LINES]  # each row's start and length


def run() -> None:
    TENSORS
    if READS_RESULTS:
        before = READ(storage)
    if HAS_OUT and CHECKS_STRAYS:
        if HAS_VALUES:
            values_before = READ(values_storage)
        if HAS_INDICES:
            indices_before = flat(indices_storage)
    if HANGS:
        faulthandler.dump_traceback_later(SECONDS, exit=True)  # ends a call that hangs
    if MUST_RAISE or MAY_RAISE:
        try:
            CALL
            FIRST_RESULT  # a lazy framework does no work until it is read
        except Exception:
            return
    else:
        CALL
    if MUST_RAISE:
        raise AssertionError("the BAD_ARGUMENT was not refused")
    else:
        if CHECKS_FORM:
            if MAY_LACK_VALUES:
                if values is not None:
                    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
                    require(list(values.shape) == RESULT_SHAPE, f"shape: {values.shape}")
            elif HAS_VALUES and not IN_PLACE:
                require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
                require(list(values.shape) == RESULT_SHAPE, f"shape: the values are {values.shape}")
            if HAS_INDICES:
                require("int" in str(indices.dtype), f"the indices are {indices.dtype}")
                require(list(indices.shape) == RESULT_SHAPE, f"shape: indices of {indices.shape}")
        if READS_RESULTS:
            if MAY_LACK_VALUES:
                all_values = [] if values is None else ALL_VALUES
            elif HAS_VALUES:
                all_values = ALL_VALUES
            if HAS_INDICES:
                all_indices = ALL_INDICES
        elif not MAY_RAISE:
            FIRST_RESULT  # a lazy framework does no work until it is read
        if HANGS:
            faulthandler.cancel_dump_traceback_later()
        if CHECKS_STRAYS:
            if HAS_STORAGE and not IN_PLACE:
                require(READ(storage) == before, "input: it was written, or the memory next to it")
            if IN_PLACE or HAS_OUT and HAS_VALUES:
                written = {VALUE_PLACE for n in range(LINES) for i in range(KEPT)}
                if IN_PLACE:
                    require_unchanged(before, all_values, written)
                else:
                    require_unchanged(values_before, all_values, written)
            if HAS_OUT and HAS_INDICES:
                written = {INDEX_PLACE for n in range(LINES) for i in range(KEPT)}
                require_unchanged(indices_before, all_indices, written)
        if HAS_CPU_FORM:
            CPU_CALL
            if HAS_VALUES:
                cpu_values = ALL_VALUES
            if HAS_INDICES:
                cpu_indices = ALL_INDICES
        if CHECKS_LINES:
            for n in range(LINES):
                line = [before[KEY_PLACE] for i in range(LINE_LENGTH)]
                if HAS_RANGES:
                    line = line[ranges[n][0] :][: ranges[n][1]]
                if MAY_LACK_VALUES:
                    got = [all_values[VALUE_PLACE] for i in range(KEPT) if all_values]
                elif HAS_VALUES:
                    got = [all_values[VALUE_PLACE] for i in range(KEPT)]
                if HAS_INDICES:
                    picked = [all_indices[INDEX_PLACE] for i in range(KEPT)]
                if PADDED and HAS_VALUES:
                    got = got[: len(line)]
                if PADDED and HAS_INDICES:
                    picked, rest = picked[: len(line)], picked[len(line) :]
                    require({*rest} <= {PADDING}, f"indices: short row {n} ends in {rest[:8]}")
                fault = FINAL_RULE(line, GOT, PICKED)
                require(not fault, f"{fault}, in row {n}")
                if HAS_CPU_FORM:
                    if HAS_VALUES:
                        on_cpu = [cpu_values[VALUE_PLACE] for i in range(KEPT)]
                    if HAS_INDICES:
                        picked_on_cpu = [cpu_indices[INDEX_PLACE] for i in range(KEPT)]
                        if not HAS_VALUES:
                            got, on_cpu = (
                                [line[i] for i in picked],
                                [line[i] for i in picked_on_cpu],
                            )
                        elif REWRITES_NAN or REWRITES_ZERO:
                            for result, sources in (got, picked), (on_cpu, picked_on_cpu):
                                for at, i in enumerate(sources):
                                    if identity(result[at]) == identity(line[i]):
                                        result[at] = line[i]  # as it was before any rewriting
                    fault = difference(got, on_cpu, RANK)
                    require(not fault, f"device: {fault}, which the CPU gives in row {n}")


if REQUIRES:

    def require(holds: bool, otherwise: str) -> None:
        if not holds:
            raise AssertionError(otherwise)


if CHECKS_STRAYS and IN_PLACE or CHECKS_STRAYS and HAS_OUT:

    def require_unchanged(before: list[int], after: list[int], written: set[int]) -> None:
        for at, old in enumerate(before):
            require(at in written or after[at] == old, f"bounds: element {at} was written")


if USES_FLAT:

    def flat(tensor: Any) -> list[int]:
        return FLAT


if USES_FLAT_BITS:

    def flat_bits(tensor: Any) -> list[int]:
        return FLAT_BITS


if CHECKS_LINES:
    if LOOSENS:
        loose: set[str] = set()  # what the library leaves open, and this try at a line allows

    if HAS_NAN:

        def is_nan(key: int) -> bool:
            if IS_COMPLEX:
                return max(key & MAGNITUDE, key >> 32 & MAGNITUDE) > INFINITE
            else:
                return key & MAGNITUDE > INFINITE

    if IS_COMPLEX:

        def part_rank(part: int) -> int:
            size = part & MAGNITUDE
            if OPEN_SUBNORMALS:
                size = 0 if "subnormals" in loose and size <= SUBNORMAL else size
            if HAS_NAN and not NAN_BY_BITS:
                if size > INFINITE:
                    return SIGN
            if NEGATIVE_ZERO_FIRST:
                return -size - 1 if part & SIGN else size
            else:
                return -size if part & SIGN else size

    if HAS_RANK:

        def rank(key: int) -> int:  # its place in the order that is promised
            if IS_FLOAT:
                size = key & MAGNITUDE
                if OPEN_SUBNORMALS:
                    size = 0 if "subnormals" in loose and size <= SUBNORMAL else size
                if HAS_NAN and NAN_BY_SIGN:
                    size = min(size, INFINITE + 1)  # of a NaN, only the sign counts
                elif HAS_NAN and not NAN_BY_BITS:
                    if is_nan(key):
                        if EITHER_END:
                            return OTHER_NAN_PLACE if "other end" in loose else NAN_PLACE
                        else:
                            return NAN_PLACE
                if NEGATIVE_ZERO_FIRST:
                    key = -size - 1 if key & SIGN else size
                else:
                    key = -size if key & SIGN else size
            elif IS_COMPLEX:
                real, imaginary = part_rank(key), part_rank(key >> 32)
                key = (real << 33) + imaginary
                if HAS_NAN and NANS_GO_LAST:
                    if nans := (real == SIGN) * 2 + (imaginary == SIGN):  # x+nanj, nan+xj, nan+nanj
                        if DESCENDING:
                            return (nans << 66) - min(real, imaginary)
                        else:
                            return (nans << 66) + min(real, imaginary)
            elif IS_BOOL:
                key = min(key, 1)
            if DESCENDING:
                return -key
            else:
                return key

    if HAS_IDENTITY:

        def identity(key: int) -> int:
            """One key for all those that may come out as each other."""
            if REWRITES_NAN:
                key = MAGNITUDE if is_nan(key) else key
            elif HAS_NAN and OPEN_KEY_BITS:
                key = MAGNITUDE if "NaNs" in loose and is_nan(key) else key
            if REWRITES_ZERO:
                key = key if key & MAGNITUDE else 0
            elif OPEN_KEY_BITS or OPEN_SUBNORMALS:
                key = 0 if "zeros" in loose and not key & MAGNITUDE else key
            if OPEN_SUBNORMALS:
                key = 0 if "subnormals" in loose and key & MAGNITUDE <= SUBNORMAL else key
            return key

    if IS_FLOAT or IS_COMPLEX:

        def shown(keys: list[int]) -> str:
            if UNPACKS:
                packed = [struct.pack(BITS_FORMAT, key << BITS_SHIFT) for key in keys]
                numbers = [struct.unpack(FLOAT_FORMAT, key)[0] for key in packed]
                return f"{numbers} (bits {' '.join(map(hex, keys))})"
            else:
                return f"bits {' '.join(map(hex, keys))}"

    def difference(got: list[int], expected: list[int], by: Any, show: Any = SHOWN) -> str:
        if IS_SHORT:
            same = all(by(key) == by(other) for key, other in zip(got, expected))
            return "" if same else f"{show(got)} is not {show(expected[: len(got)])}"
        else:
            for at, (key, other) in enumerate(zip(got, expected)):
                if by(key) != by(other):
                    return f"at {at}, {show(got[at:][:8])} is not {show(expected[at:][:8])}"
            return ""

    def broken_rule(line: list[int], got: list[int], picked: list[int]) -> str:
        if HAS_INDICES:
            if CHECKS_INDICES:
                if len(set(picked) & set(range(len(line)))) < len(picked):
                    return f"indices: some are repeated or out of range, of {picked[:32]}"
            chosen = [line[i] for i in picked]
            if MAY_LACK_VALUES:
                got = got or chosen
        if GIVES_NUMBER and HAS_VALUES:
            # It gives a number, which may have the bits of any key that equals it.
            equal = RANK(got[0]) in map(RANK, CANDIDATES)
            if not equal and IDENTITY(got[0]) not in map(IDENTITY, CANDIDATES):
                return f"NUMBER_RULE: {SHOWN(got)} is not among {SHOWN(CANDIDATES[:8])}"
        elif CHECKS_KEYS and not HAS_INDICES:
            if extra := Counter(map(IDENTITY, got)) - Counter(map(IDENTITY, line)):
                return f"permutation: the result has too many of {SHOWN(list(extra)[:8])}"
        elif CHECKS_PAIRING and HAS_INDICES and HAS_VALUES:
            if fault := difference(got, chosen, IDENTITY):
                return f"pairing: {fault}"
        if CHECKS_ORDER:
            expected = sorted(line, key=RANK)
            if HAS_INDICES:
                got = chosen
            elif RESTORES:
                originals: dict[int, list[int]] = {}  # what each rewritten key may have been
                for key in reversed(expected):
                    originals.setdefault(identity(key), []).append(key)
                got = [originals[identity(key)].pop() for key in got]
            if KEEPS_KTH:
                expected = [expected[K - 1]]
            elif KEEPS_FIRST_K and not ORDERED:
                got = sorted(got, key=RANK)
            elif TWO_PIVOTS and not ORDERED:
                cuts = [0, K // 2, K // 2 + 1, K, K + 1, len(got)]
                got = [key for a, b in zip(cuts, cuts[1:]) for key in sorted(got[a:b], key=RANK)]
            elif not ORDERED:
                got = [*sorted(got[:K], key=RANK), got[K], *sorted(got[K + 1 :], key=RANK)]
            if fault := difference(got, expected, RANK):
                return f"order: {fault}"
        if STABLE and KEEPS_FIRST_K:
            if ORDERED:
                if any(a > b and TIE(line[a]) == TIE(line[b]) for a, b in zip(picked, picked[1:])):
                    return f"stability: ties are out of order in {picked[:32]}"
            else:
                picked = sorted(picked, key=lambda i: (RANK(line[i]), i))
            for last in picked[-1:]:
                if TIE(line[last]) in (TIE(line[i]) for i in {*range(last)} - {*picked}):
                    return f"stability: a tie before index {last} was left behind"
        elif STABLE and HAS_INDICES:
            order = sorted(range(len(line)), key=lambda i: RANK(line[i]))
            if fault := difference(picked, order, int, str):
                return f"stability: {fault}"
        elif STABLE and TIES_SHOW:
            if IS_COMPLEX and OPEN_SUBNORMALS:
                if "subnormals" in loose:
                    return ""
            if fault := difference(got, expected, IDENTITY):
                return f"stability: {fault}"
        return ""

    if EITHER_END:

        def broken_at_both_ends(line: list[int], got: list[int], picked: list[int]) -> str:
            """The library has no usual end for NaNs."""
            fault = broken_rule(line, got, picked)
            loose.add("other end")
            fault = fault and broken_rule(line, got, picked) and fault
            loose.remove("other end")
            return fault

    if OPEN_NAN or OPEN_KEY_BITS or OPEN_SUBNORMALS:

        def broken_promise(line: list[int], got: list[int], picked: list[int]) -> str:
            """A rule is not broken by what the library's docs leave open."""
            first = fault = STRICT_RULE(line, got, picked)
            if OPEN_KEY_BITS:
                if fault.startswith(("permutation", "pairing")):
                    loose.update(("zeros", "NaNs"))
                    fault = STRICT_RULE(line, got, picked)
            if OPEN_SUBNORMALS:
                if IS_COMPLEX:
                    floats = [*line, *(key >> 32 for key in line)]
                if fault and any(0 < key & MAGNITUDE <= SUBNORMAL for key in FLOATS):
                    loose.add("zeros")
                    if not STRICT_RULE(line, got, picked):
                        loose.clear()
                        return first  # The subnormals play no part.
                    loose.add("subnormals")
                    fault = STRICT_RULE(line, got, picked)
            if LOOSENS:
                loose.clear()
            if OPEN_NAN:
                if fault.startswith(("order", "stability")) and any(map(is_nan, line)):
                    return ""
            return fault and first


if EXITS:
    atexit.register(os.abort)  # a library must not exit
if REPEATS:
    for _ in range(ROUNDS):  # it may not fail every time
        run()
else:
    run()
if EXITS:
    atexit.unregister(os.abort)
print("ok")
