"""A progress line on stderr for a long run, overwritten at each update."""

import sys
from collections.abc import Iterator
from time import monotonic

PROGRESS_DELAY_SECONDS = 2.0  # before the first update


def iter_with_progress(iterations: range) -> Iterator[int]:
    """Yield each of iterations while showing progress, then erase the line."""
    start_time = monotonic()
    next_update = PROGRESS_DELAY_SECONDS
    line = ""
    try:
        for iteration in iterations:
            if iteration > 0 and (elapsed := monotonic() - start_time) >= next_update:
                # A log file keeps every update, so the interval grows with elapsed.
                next_update = elapsed + max(1, elapsed / 20)
                text = _format_progress(iteration, iterations.stop, elapsed)
                line = text.ljust(len(line))  # overwrites all of the previous line
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
            yield iteration
    finally:
        if line:
            blank = " " * len(line)
            print(f"\r{blank}\r", end="", file=sys.stderr, flush=True)


def _format_progress(iteration: int, total: int, elapsed_seconds: float) -> str:
    """Return iteration out of total, and the remaining time at the speed so far."""
    seconds = max(1, elapsed_seconds / iteration * (total - iteration))
    remaining = f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:,.0f} min"
    return f"iteration {iteration:,} of {total:,}, about {remaining} left"
