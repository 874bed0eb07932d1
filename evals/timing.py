"""The clock of the benchmarks."""

import time
from collections.abc import Callable


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)
