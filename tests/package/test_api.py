"""The Python package, as installed by pip. tests/system/pip.c runs this outside the checkout."""

import re
import subprocess
import sys

import numpy as np
import pytest
import sortfuzz

DTYPES = ["float32"]
LACKS = ["scalar", "bad_axis", "nan"]


def right(x, axis, descending, stable):
    indices = np.argsort(-x if descending else x, axis=axis, kind="stable")
    return np.take_along_axis(x, indices, axis), indices


def rounds(x, axis, descending, stable):
    indices = right(x.astype(np.float16), axis, descending, stable)[1]
    return np.take_along_axis(x, indices, axis), indices


def declines(x, axis, descending, stable):
    raise NotImplementedError


def right_topk(x, k, axis, largest, sorted):
    if not 0 <= k <= x.shape[axis]:
        raise ValueError(k)
    return tuple(np.take(part, range(k), axis) for part in right(x, axis, largest, True))


def rounding_topk(x, k, axis, largest, sorted):
    indices = right_topk(x.astype(np.float16), k, axis, largest, sorted)[1]
    return np.take_along_axis(x, indices, axis), indices


def logits():
    return np.random.default_rng(1).normal(size=(4, 5000)).astype(np.float32)


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("target", [right, right_topk, "cpu.qsort"])
def test_a_right_sort_passes(target, tmp_path):
    sortfuzz.check(target, runs=300, seed=1, jobs=1, out="out")
    assert (tmp_path / "out/summary.json").exists()


def test_a_failure_has_its_case_trigger_and_reproducer():
    with pytest.raises(AssertionError, match=r"called .*shape \[2\](.|\n)*trigger") as caught:
        sortfuzz.check(rounds, time=30, first=True, seed=1, jobs=1)
    program = re.search("reproducer: (.*)", str(caught.value))[1]
    done = subprocess.run([sys.executable, program], capture_output=True, text=True, check=False)
    assert "AssertionError: " in done.stderr


@pytest.mark.parametrize(
    ("target", "options", "words"),
    [
        (declines, {"runs": 100}, "status 3"),
        ("missing.c", {}, "status 2"),
        (right, {"tim": 1}, "--tim"),
        (lambda x: x, {}, "top of a module"),
    ],
)
def test_what_was_not_tested_is_an_error(target, options, words):
    with pytest.raises(sortfuzz.SortfuzzError, match=words):
        sortfuzz.check(target, **options)


def test_real_keys_pass_on_a_right_sort_in_any_layout(tmp_path):
    for keys in logits(), logits().T, logits().astype(">f4"):
        sortfuzz.replay(keys, right_topk, out="out")
    assert (tmp_path / "out/summary.json").exists()


def test_real_keys_are_shrunk():
    with pytest.raises(AssertionError, match=r"called .*topk of float32, shape \[2\]"):
        sortfuzz.replay(logits(), rounding_topk, op="topk", k=2000, descending=True)
