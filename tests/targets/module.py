"""A sort that works only as a real module, as Numba's cache and Triton's compiler need."""

from __future__ import annotations

import colorsys
import importlib
import inspect
import pickle
import select
import sys
from dataclasses import dataclass

import numpy as np
from neighbour import STEP


@dataclass
class Way:
    step: int


def sort(x, axis, descending, stable):
    assert importlib.import_module(__name__).sort is sort
    assert "def sort" in inspect.getsource(sort)
    assert colorsys.ONE_THIRD and select.select
    indices = np.argsort(x)[:: pickle.loads(pickle.dumps(Way(STEP))).step]
    return x[indices], indices


if __name__ == "__main__":
    sys.exit("run as a program")
