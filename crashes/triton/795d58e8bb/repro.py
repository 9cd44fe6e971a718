# triton: descending topk of float32, shape [8], keys [nan, 1, 1, 1, 1, 1, 1, 0], k 4
# Fails (divergence) while the bug is there, and prints "ok" once it is fixed.
# Found in Triton 3.6.0.

import struct
from collections import Counter

import torch
import triton
import triton.language as tl


@triton.jit
def kernel(keys, out, rows, ROWS: tl.constexpr, N: tl.constexpr, K: tl.constexpr,
           CALL: tl.constexpr):
    row = tl.program_id(0).to(tl.int64) * ROWS + tl.arange(0, ROWS)[:, None]
    x = tl.load(keys + row * N + tl.arange(0, N)[None, :], row < rows)
    if CALL == "ascending":
        x = tl.sort(x)
    elif CALL == "descending":
        x = tl.sort(x, descending=True)
    elif CALL == "largest":
        x = tl.topk(x, K)
    else:
        x = tl.topk(x, K, descending=False)
    tl.store(out + row * K + tl.arange(0, K)[None, :], x, row < rows)

torch.set_num_threads(1)

keys = [float("nan"), 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0]

def run():
    storage = torch.tensor(keys, dtype=torch.float32, device="cuda")
    x = storage
    before = flat_bits(storage)
    n, kept = x.shape[-1], 4
    values, rows = x.new_empty((*x.shape[:-1], kept)), x.numel() // n
    kernel[(triton.cdiv(rows, 1),)](x, values, rows, 1, n, kept, "largest")
    all_values = flat_bits(values)
    for n in range(1):
        line = [before[i] for i in range(8)]
        got = [all_values[i] for i in range(4)]
        fault = broken_at_both_ends(line, got, [])
        require(not fault, f"{fault}, in row {n}")

def require(holds, otherwise):
    if not holds:
        raise AssertionError(otherwise)

def flat_bits(tensor):
    return [key % 2**32 for key in tensor.detach().cpu().flatten().view(torch.int32).tolist()]

loose = set()  # what the library leaves open, and this try at a line allows

def is_nan(key):
    return key & 0x7fffffff > 0x7f800000

def rank(key):  # its place in the order that is promised
    size = key & 0x7fffffff
    if is_nan(key):
        return 0x80000000 if "other end" in loose else -0x80000000
    key = -size if key & 0x80000000 else size
    return -key

def identity(key):
    """One key for all those that may come out as each other."""
    key = 0x7fffffff if is_nan(key) else key
    return key

def shown(keys):
    packed = [struct.pack("I", key << 0) for key in keys]
    numbers = [struct.unpack("f", key)[0] for key in packed]
    return f"{numbers} (bits {' '.join(map(hex, keys))})"

def difference(got, expected, by, show = shown):
    same = all(by(key) == by(other) for key, other in zip(got, expected))
    return "" if same else f"{show(got)} is not {show(expected[: len(got)])}"

def broken_rule(line, got, picked):
    if extra := Counter(map(identity, got)) - Counter(map(identity, line)):
        return f"permutation: the result has too many of {shown(list(extra)[:8])}"
    expected = sorted(line, key=rank)
    if fault := difference(got, expected, rank):
        return f"order: {fault}"
    return ""

def broken_at_both_ends(line, got, picked):
    """The library has no usual end for NaNs."""
    fault = broken_rule(line, got, picked)
    loose.add("other end")
    fault = fault and broken_rule(line, got, picked) and fault
    loose.remove("other end")
    return fault

run()
print("ok")
