"""The figure of a parameter history from the caller's own loop."""

import math
from collections.abc import Iterable

from linreg._plotting.contour_panel import draw_contour_panel
from linreg._plotting.history_panels import (
    downsample_iterations,
    draw_cost_panel,
    draw_line_panel,
)
from linreg._plotting.panel import render_figure
from linreg._plotting.style import TEXT_COLOR
from linreg._plotting.svg import SvgFigure
from linreg._training.least_squares import LeastSquaresSolution, Parameters
from linreg._training.result import NO_UNIQUE_SOLUTION, format_distance
from linreg._utils.validation import Numbers, validate_examples, validate_history
from linreg.cost import compute_cost

MAX_PLOTTABLE_PREDICTION = 1e150  # its square, summed over MAX_EXAMPLES, is finite

METHOD_NOTE = "Iteration 0 is the first entry, and J is computed by formula (2)."


def plot_history(
    x: Numbers,
    y: Numbers,
    p_history: Iterable[Numbers],
    *,
    x_label: str = "x",
    y_label: str = "y",
) -> SvgFigure:
    """Plot the (w, b) pairs that your own loop recorded, as plot_descent plots a run.

    Iteration 0 is the first entry. The cost is computed by formula (2), whatever cost
    the loop minimized. A history that overflows is drawn until it is too large.
    """
    x, y = validate_examples(x, y)
    history = validate_history("p_history", p_history)
    solution = LeastSquaresSolution(x, y)

    plottable_count = _count_plottable_entries(history, solution.x_scale)
    path = {i: history[i] for i in downsample_iterations(plottable_count - 1)}
    costs = {i: compute_cost(x, y, w, b) for i, (w, b) in path.items()}
    panels = [
        draw_line_panel(x, y, solution, path, x_label, y_label),
        draw_cost_panel(solution, costs),
        draw_contour_panel(solution, path),
    ]
    headline, caption = _describe_history(history, plottable_count, solution)
    return render_figure(headline, TEXT_COLOR, caption, panels)


def _count_plottable_entries(history: list[Parameters], x_scale: float) -> int:
    """Return how many entries precede the first that is too large, infinite or NaN."""
    for index, (w, b) in enumerate(history):
        if not abs(w) * x_scale + abs(b) <= MAX_PLOTTABLE_PREDICTION:
            return index
    return len(history)


def _describe_history(
    history: list[Parameters], plottable_count: int, solution: LeastSquaresSolution
) -> tuple[str, str]:
    """Return the figure's headline and caption."""
    entries = "1 entry" if len(history) == 1 else f"{len(history):,} entries"
    if plottable_count == len(history):
        detail = f"the last is at {format_distance(solution, *history[-1])}"
        if solution.hessian.is_x_constant:
            detail = NO_UNIQUE_SOLUTION
        return f"History of {entries}: {detail}.", METHOD_NOTE

    headline = f"History of {entries}: {_locate_overflow(history, plottable_count)}."
    ending = "No entry can be drawn"
    if plottable_count > 0:
        last = plottable_count - 1
        ending = f"The plot ends at iteration {last:,}"
        if not solution.hessian.is_x_constant:
            ending += f", at {format_distance(solution, *history[last])}"
    return headline, f"{ending}. {METHOD_NOTE}"


def _locate_overflow(history: list[Parameters], plottable_count: int) -> str:
    """State the first iteration that is not finite, or else the first too large."""
    for iteration in range(plottable_count, len(history)):
        if not all(map(math.isfinite, history[iteration])):
            return f"w or b overflowed, or is undefined, at iteration {iteration:,}"
    return f"w or b overflowed the plot's range at iteration {plottable_count:,}"
