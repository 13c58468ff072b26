"""The figure of a Descent, with its convergence status."""

from linreg._plotting.contour_panel import PathLabels, draw_contour_panel
from linreg._plotting.history_panels import (
    downsample_iterations,
    draw_cost_panel,
    draw_line_panel,
)
from linreg._plotting.panel import render_figure
from linreg._plotting.style import AMBER, GREEN, RED
from linreg._plotting.svg import SvgFigure
from linreg._training.diagnostics import ConvergenceStatus, get_status
from linreg._training.result import Descent, format_fitted_line, format_headline
from linreg._utils.formatting import format_error
from linreg.cost import compute_cost

COLOR_BY_STATUS = {
    ConvergenceStatus.CONVERGED: GREEN,
    ConvergenceStatus.NEARLY_CONVERGED: GREEN,
    ConvergenceStatus.NOT_CONVERGED: AMBER,
    ConvergenceStatus.STOPPED: AMBER,
    ConvergenceStatus.DIVERGING: RED,
}

ITERATION_LABELS = PathLabels(
    start="start",
    end="end",
    final_line="fitted line",
    intermediate_line="after iteration",
    intermediate_lines="after iterations",
    index_noun="iteration",
    index_axis_title="iteration",
)


def plot_descent(run: Descent, *, x_label: str = "x", y_label: str = "y") -> SvgFigure:
    """Plot a run of gradient_descent or fit, to show whether it reached the minimum.

    A fit is plotted in the units of x, where the contours are ellipses. To see the
    circular contours that it descends, plot a run on the z from standardize.
    """
    if not isinstance(run, Descent):
        hint = "For your own loop's result, call plot_history(x, y, p_history)"
        raise TypeError(format_error("run", "be a Descent", type(run).__name__, hint))

    # Iteration 0 is the start, which the histories omit.
    path = {0: run.start}
    costs = {0: compute_cost(run.x, run.y, *run.start)}
    for iteration in downsample_iterations(len(run.p_history))[1:]:
        path[iteration] = run.p_history[iteration - 1]
        costs[iteration] = run.J_history[iteration - 1]
    first_zero_iteration = None
    if 0 in costs.values():
        first_zero_iteration = [costs[0], *run.J_history].index(0)

    solution = run.solution
    labels = ITERATION_LABELS
    title_suffix = ", unscaled x" if run.standardized else ""
    panels = [
        draw_line_panel(run.x, run.y, solution, path, labels, x_label, y_label),
        draw_cost_panel(solution, costs, labels, first_zero_iteration),
        draw_contour_panel(solution, path, labels, title_suffix),
    ]
    status = get_status(run)
    headline = format_headline(run, status)
    is_diverging = status is ConvergenceStatus.DIVERGING
    caption = format_fitted_line(solution, run.w, run.b, is_diverging)
    return render_figure(headline, COLOR_BY_STATUS[status], caption, panels)
