"""The figure of a parameter history from the caller's own loop."""

import math
from collections.abc import Iterable

from linreg._plotting.contour_panel import PathLabels, draw_contour_panel
from linreg._plotting.history_panels import (
    downsample_iterations,
    draw_cost_panel,
    draw_line_panel,
)
from linreg._plotting.panel import PANEL_SIZE, render_figure
from linreg._plotting.style import TEXT_COLOR
from linreg._plotting.svg import SvgFigure
from linreg._training.least_squares import LeastSquaresSolution, Parameters
from linreg._training.result import (
    NO_UNIQUE_SOLUTION,
    Descent,
    format_distance,
    format_fitted_line,
)
from linreg._utils.formatting import format_approximate, format_error
from linreg._utils.validation import Numbers, validate_examples, validate_history

MAX_PLOTTABLE_PREDICTION = 1e150  # its square, and therefore the cost, is finite

# A history may or may not include its start, so an index is not an iteration.
ENTRY_LABELS = PathLabels(
    start="first entry",
    end="last entry",
    final_line="last entry",
    intermediate_line="entry",
    intermediate_lines="entries",
    index_noun="entry",
    index_axis_title="index in p_history",
)
OVERFLOW_LABELS = ENTRY_LABELS._replace(
    end="last entry drawn", final_line="last entry drawn"
)

EQUAL_ENTRIES_HINT = """\
All the entries are equal. Are w and b updated?
Is the same array appended each time in place of a copy, as with \
theta -= ...; history.append(theta)?"""

REVERSED_ENTRIES_TEMPLATE = """\
Read as (b, w), the last entry is at RMS distance {distance}. Are the entries [b, w]?
If so, reverse each one: p_history = [(w, b) for b, w in p_history]"""


def plot_history(
    x: Numbers,
    y: Numbers,
    p_history: Iterable[Numbers],
    *,
    x_label: str = "x",
    y_label: str = "y",
) -> SvgFigure:
    """Plot the (w, b) pairs that your own loop recorded, as plot_descent plots a run.

    The cost is that of formula (2), whatever cost the loop minimized. A history that
    overflows is drawn until it is too large.
    """
    x, y = validate_examples(x, y)
    if isinstance(p_history, Descent):
        requirement = "be a sequence of (w, b) pairs"
        hint = "Call plot_descent(run), or pass run.p_history"
        raise TypeError(format_error("p_history", requirement, "a Descent", hint))
    history = validate_history("p_history", p_history)
    solution = LeastSquaresSolution(x, y)

    plottable = history[: _count_plottable_entries(history, solution.x_scale)]
    costs = [solution.compute_line_cost(w, b) for w, b in plottable]
    first_zero_index = costs.index(0) if 0 in costs else None
    path = {i: history[i] for i in _sample_indices(plottable, costs)}
    labels = ENTRY_LABELS if len(plottable) == len(history) else OVERFLOW_LABELS
    panels = [
        draw_line_panel(x, y, solution, path, labels, x_label, y_label),
        draw_cost_panel(
            solution, {i: costs[i] for i in path}, labels, first_zero_index
        ),
        draw_contour_panel(solution, path, labels),
    ]
    headline = _format_headline(history, len(plottable), solution)
    caption = _format_caption(history, len(plottable), solution)
    return render_figure(headline, TEXT_COLOR, caption, panels)


def _count_plottable_entries(history: list[Parameters], x_scale: float) -> int:
    """Return how many entries precede the first that is too large, infinite or NaN."""
    for index, (w, b) in enumerate(history):
        if not abs(w) * x_scale + abs(b) <= MAX_PLOTTABLE_PREDICTION:
            return index
    return len(history)


def _sample_indices(history: list[Parameters], costs: list[float]) -> list[int]:
    """Return plot_descent's sample, plus the extremes of each pixel column.

    That sample is true only for a smooth cost, and history may have noise or spikes.
    """
    indices = set(downsample_iterations(len(history) - 1))
    column_length = max(len(history) // PANEL_SIZE, 1)
    for values in costs, [w for w, _ in history], [b for _, b in history]:
        for offset in range(0, len(values), column_length):
            column = values[offset : offset + column_length]
            indices.add(offset + column.index(min(column)))
            indices.add(offset + column.index(max(column)))
    return sorted(indices)


def _format_headline(
    history: list[Parameters], plottable_count: int, solution: LeastSquaresSolution
) -> str:
    if plottable_count < len(history):
        detail = _describe_overflow(history, plottable_count)
    elif solution.hessian.is_x_constant:
        detail = NO_UNIQUE_SOLUTION
    else:
        detail = f"the last is at {format_distance(solution, *history[-1])}"
    entries = "1 entry" if len(history) == 1 else f"{len(history):,} entries"
    return f"History of {entries}: {detail}."


def _describe_overflow(history: list[Parameters], plottable_count: int) -> str:
    """State the first entry that is not finite, or else the first too large."""
    for index in range(plottable_count, len(history)):
        if not all(map(math.isfinite, history[index])):
            return f"w or b overflowed, or is undefined, at entry {index:,}"
    return f"w or b overflowed the plot's range at entry {plottable_count:,}"


def _format_caption(
    history: list[Parameters], plottable_count: int, solution: LeastSquaresSolution
) -> str:
    """State the last line that is drawn, then any hint on the form of history."""
    has_overflowed = plottable_count < len(history)
    lines = ["No entry can be drawn."]
    if plottable_count > 0:
        last = plottable_count - 1
        subject = f"The plot ends at entry {last:,}" if has_overflowed else "Last entry"
        line = format_fitted_line(solution, *history[last], is_diverging=has_overflowed)
        lines = [f"{subject}: {line}. The cost is J, by formula (2)."]

    first_text = str(history[0])  # as text, NaN equals NaN
    if len(history) > 1 and all(str(entry) == first_text for entry in history):
        lines.append(EQUAL_ENTRIES_HINT)
    elif not has_overflowed and (hint := _suggest_reversal(history, solution)):
        lines.append(hint)
    return "\n".join(lines)


def _suggest_reversal(
    history: list[Parameters], solution: LeastSquaresSolution
) -> str | None:
    """Return a hint if, read as (b, w), history makes progress and ends much closer."""
    if solution.hessian.is_x_constant:
        return None
    distance = solution.compute_rms_distance(*history[-1])
    reversed_first = solution.compute_rms_distance(*reversed(history[0]))
    reversed_last = solution.compute_rms_distance(*reversed(history[-1]))
    if reversed_last >= min(distance / 2, reversed_first):
        return None
    return REVERSED_ENTRIES_TEMPLATE.format(distance=format_approximate(reversed_last))
