"""Times how long a Hypothesis property test takes to find a bug in a CPU target.

Prints one line of JSON, and exits with 0 whether or not it found one.
"""

import argparse
import ctypes
import json
import mmap
import multiprocessing
import os
import resource
import signal
import sys
import tempfile
import time
from multiprocessing.process import BaseProcess
from pathlib import Path

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis.configuration import set_hypothesis_home_dir

from abi import Target
from case import Case
from checker import check
from execution import prepare
from strategies import cases

POLL_SECONDS = 0.05
GENERATE_ONLY = settings(
    phases=[Phase.generate],
    max_examples=sys.maxsize,
    database=None,
    deadline=None,
    derandomize=False,
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)


class Progress(ctypes.Structure):
    """Shared with the child, so that it outlasts a crash. Times are from `now`; 0 means unset."""

    _fields_ = (
        ("first_case_at", ctypes.c_double),
        ("call_at", ctypes.c_double),  # set only while the target runs
        ("failed_at", ctypes.c_double),
        ("cases", ctypes.c_int64),
        ("why", ctypes.c_char * 256),
    )


def now() -> float:
    """Seconds on the clock by which the kernel dates the start of a process."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)


def process_start() -> float:
    after_name = Path("/proc/self/stat").read_text().rpartition(")")[2].split()
    return int(after_name[19]) / os.sysconf("SC_CLK_TCK")  # starttime, field 22 in proc(5)


def search(options: argparse.Namespace, progress: Progress, home: str) -> None:
    """The child. It leaves by `_exit`, as Hypothesis would run a failing case a second time."""
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a target may print
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would count as time to the bug
    set_hypothesis_home_dir(home)
    try:
        target = Target(options.target, options.no_coverage)
    except OSError as error:
        sys.exit(str(error))

    @seed(options.seed)
    @GENERATE_ONLY
    @given(cases(target.declared))
    def sorts_as_promised(case: Case) -> None:
        progress.first_case_at = progress.first_case_at or now()
        if now() - progress.first_case_at >= options.time:
            os._exit(0)
        progress.cases += 1
        execution, call = prepare(case)
        progress.call_at = now()
        execution.status = target.invoke(call)
        progress.call_at = 0
        if broken := check(execution, target.declared.contract):
            progress.why = f"{broken}: {case}".encode()[: Progress.why.size - 1]
            progress.failed_at = now()
            os._exit(0)

    sorts_as_promised()


def watch(child: BaseProcess, progress: Progress, hang_seconds: float) -> str | None:
    """Waits for the child, and says what it found. A call under way at the timeout may finish."""
    while child.exitcode is None:
        call_at = progress.call_at
        if call_at and now() - call_at > hang_seconds:
            return "hang"
        child.join(POLL_SECONDS)
    if progress.failed_at:
        return str(progress.why.decode(errors="replace"))
    if progress.cases and child.exitcode < 0:
        return f"signal {-child.exitcode}: {signal.strsignal(-child.exitcode)}"
    if progress.call_at:
        return f"the target exited with {child.exitcode}"
    if child.exitcode:
        sys.exit("run.py: the property test could not run")
    return None


def measure(options: argparse.Namespace, home: str) -> dict[str, object]:
    progress = Progress.from_buffer(mmap.mmap(-1, ctypes.sizeof(Progress)))
    child = multiprocessing.get_context("fork").Process(
        target=search, args=(options, progress, home)
    )
    child.start()
    try:
        why = watch(child, progress, options.hang)
        seconds = (progress.failed_at or now()) - progress.first_case_at
    finally:
        child.kill()
        child.join()
    found = why is not None and seconds <= options.time
    return {
        "found": found,
        "seconds": round(min(seconds, options.time), 4),
        "start_seconds": round(progress.first_case_at - process_start(), 4),
        "cases": progress.cases,
        "why": why if found else "timeout",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("target", type=Path, metavar="TARGET.so")
    add("--no-coverage", type=Path, required=True, metavar="LIB.so", help="no_coverage.c, built")
    add("--seed", type=int, required=True, metavar="N")
    add("--time", type=float, required=True, metavar="SECONDS", help="from the first example")
    add("--hang", type=float, default=2, metavar="SECONDS", help="a longer call is a bug (2)")
    options = parser.parse_args()
    if not (options.time > 0 and options.hang > 0):
        parser.error("--time and --hang must be more than 0")
    # Hypothesis keeps caches even with no database, and no run should gain from another's.
    with tempfile.TemporaryDirectory() as home:
        print(json.dumps(measure(options, home)))


if __name__ == "__main__":
    main()
