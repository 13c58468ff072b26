"""Calls the lesson's loop in chunks, to print, show progress and detect overflow."""

import math

from linreg import descent
from linreg._training.diagnostics import (
    DIVERGENCE_EFFECT,
    ConvergenceError,
    explain_unstable_alpha,
)
from linreg._training.least_squares import LeastSquaresSolution, Parameters
from linreg._training.progress import iter_with_progress
from linreg._training.result import Descent
from linreg._utils.formatting import format_number
from linreg.cost import compute_cost
from linreg.gradient import compute_gradient

CHUNK_WORK_BUDGET = 200_000  # examples times iterations
ITERATION_OVERHEAD = 10  # the fixed time of an iteration, in examples


def run_descent(
    x: list[float],
    y: list[float],
    start: Parameters,
    alpha: float,
    num_iters: int,
    print_every: int | None = None,
) -> Descent:
    """Run num_iters iterations of the lesson's loop on validated input.

    Print one iteration in print_every or, without it, show progress.
    """
    w, b = start
    J_history: list[float] = []
    p_history: list[Parameters] = []
    chunk_size = max(CHUNK_WORK_BUDGET // (len(x) + ITERATION_OVERHEAD), 1)
    offsets = range(0, num_iters, chunk_size)
    for offset in offsets if print_every else iter_with_progress(offsets):
        count = min(chunk_size, num_iters - offset)
        w, b, J_chunk, p_chunk = descent.gradient_descent(x, y, w, b, alpha, count)
        J_history += J_chunk
        p_history += p_chunk
        if not print_every and math.isfinite(J_history[-1]):
            continue  # there is nothing to print, and no overflow to locate

        for iteration, cost in enumerate(J_chunk, start=offset + 1):
            if not math.isfinite(cost):
                solution = LeastSquaresSolution(x, y)
                explanation = explain_unstable_alpha(
                    solution, start, alpha, DIVERGENCE_EFFECT
                )
                raise ConvergenceError(
                    f"The cost overflowed at iteration {iteration:,}. {explanation}"
                )
            if print_every and iteration % print_every == 0:
                previous = p_history[iteration - 2] if iteration > 1 else start
                gradient = compute_gradient(x, y, *previous)
                _print_row(iteration, cost, gradient, p_history[iteration - 1])

    cost = J_history[-1] if J_history else compute_cost(x, y, w, b)
    return Descent(w, b, cost, alpha, start, J_history, p_history, x, y)


def _print_row(
    iteration: int, cost: float, gradient: tuple[float, float], parameters: Parameters
) -> None:
    """Print one iteration in fixed-width columns."""
    dj_dw, dj_db = gradient
    w, b = parameters
    print(
        f"iteration {iteration:6} ",
        f"cost {format_number(cost, 6):12}",
        f"dj_dw {format_number(dj_dw, 6):12}",
        f"dj_db {format_number(dj_db, 6):12}",
        f"w {format_number(w, 7):12}",
        f"b {format_number(b, 7)}",
    )
