"""What harness/repro/python.c fills in, so that the linters can read repro.py."""

from collections.abc import Callable
from typing import Any

# Statements, and the names that they set.
PRELUDE: None
KEYS: None
TENSORS: None
CALL: None
CPU_CALL: None
storage: Any
values_storage: Any
indices_storage: Any
x: Any
values: Any
indices: Any

# The dtype and the contract.
IS_FLOAT: bool
IS_COMPLEX: bool
NANS_GO_LAST: bool
UNPACKS: bool  # struct has a format for it
IS_BOOL: bool
TIES_SHOW: bool  # equal keys may differ in their bits
FLOATS: list[int]  # those of a line
SIGN: int
MAGNITUDE: int
INFINITE: int
SUBNORMAL: int  # the greatest
FLOAT_FORMAT: str  # these three are for struct
BITS_FORMAT: str
BITS_SHIFT: int
HAS_NAN: bool  # among the keys
NAN_BY_BITS: bool
NAN_BY_SIGN: bool
NAN_PLACE: int
OTHER_NAN_PLACE: int
NEGATIVE_ZERO_FIRST: bool
DESCENDING: bool
STABLE: bool
REWRITES_NAN: bool
REWRITES_ZERO: bool
RESTORES: bool  # as line_check_restore() does
HAS_IDENTITY: bool
IDENTITY: Callable[[int], int]  # `identity`, or `int` where no key may be rewritten
TIE: Callable[[int], int]
SHOWN: Callable[[list[int]], str]
CANDIDATES: list[int]  # the keys that a kthvalue's may be

# What the library does not promise.
EITHER_END: bool
OPEN_NAN: bool
OPEN_SUBNORMALS: bool
OPEN_KEY_BITS: bool
LOOSENS: bool  # some of these four need a second try
STRICT_RULE: Callable[[list[int], list[int], list[int]], str]
FINAL_RULE: Callable[[list[int], list[int], list[int]], str]

# The call and its results.
HAS_VALUES: bool
MAY_LACK_VALUES: bool  # a user's selection may return None for them
HAS_INDICES: bool
KEEPS_FIRST_K: bool
ORDERED: bool
TWO_PIVOTS: bool
KEEPS_KTH: bool
GIVES_NUMBER: bool
K: int
HAS_RANGES: bool
RANGES: list[tuple[int, int]]  # starts and lengths, which the rows take by turns
PADDED: bool
PADDING: int
MUST_RAISE: bool
MAY_RAISE: bool
IN_PLACE: bool
HAS_OUT: bool
HAS_STORAGE: bool  # that the call could write to
RESULT_SHAPE: list[int]
USES_FLAT: bool
USES_FLAT_BITS: bool
MIXES: bool
FLAT: list[int]
FLAT_BITS: list[int]
READ: Callable[[Any], list[int]]
FIRST_RESULT: list[int]
ALL_VALUES: list[int]
ALL_INDICES: list[int]
CHECKS_LINES: bool
CHECKS_FORM: bool
CHECKS_STRAYS: bool
CHECKS_ORDER: bool
CHECKS_KEYS: bool
CHECKS_INDICES: bool
CHECKS_PAIRING: bool
READS_RESULTS: bool
REQUIRES: bool  # anything is checked
HAS_RANK: bool
RANK: Callable[[int], int]  # `rank`, or `int` where a key is its own
IS_SHORT: bool  # a message can show a whole line
LINES: int
LINE_LENGTH: int
KEPT: int
KEY_PLACE: int  # these three are in terms of n and i
VALUE_PLACE: int
INDEX_PLACE: int
GOT: list[int]
PICKED: list[int]

# The target, and how it failed.
USER_FILE: bool
TARGET_PATH: str
NEEDS_OS: bool
HAS_CPU_FORM: bool
EXITS: bool
HANGS: bool
SECONDS: int
REPEATS: bool
ROUNDS: int
