"""Makes a Python module a worker of the benchmark; src/worker.rs gives the protocol."""

import sys
import timeit
from collections.abc import Callable, Iterable
from typing import NamedTuple

RUN_SECONDS = 200e-6
WIDTHS = {"3.2": 3.2, "215": 215.0, "19600": 19600.0, "2^40": 2.0**40, "2^80": 2.0**80}


class Case(NamedTuple):
    """One cell of a table: a call that makes `items` things."""

    row: str
    column: str
    items: int
    call: Callable[[], object]


def _runner(case: Case) -> Callable[[], float]:
    timer, calls = timeit.Timer(case.call), 1
    while min(timer.repeat(2, calls)) < RUN_SECONDS / 2:
        calls *= 2

    def run() -> float:
        case.call()  # The other entrants have emptied the caches.
        return timer.timeit(calls) * 1e9 / (calls * case.items)

    return run


def serve(cases: Iterable[Case]) -> None:
    """Times the cases on request, until standard input ends."""
    runners = []
    for case in cases:
        runners.append(_runner(case))
        print(case.row, case.column, sep="\t")
    print(flush=True)
    for line in sys.stdin:
        print(runners[int(line)](), flush=True)
