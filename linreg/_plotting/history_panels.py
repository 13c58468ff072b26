"""The sample of a history, and its panels of fitted lines and of the cost."""

import math

from linreg._plotting.axis import Axis, make_log_axis
from linreg._plotting.contour_panel import (
    MAX_STEP_MARKERS,
    ParametersByIteration,
    PathLabels,
)
from linreg._plotting.data_panel import VisibleLine, draw_data_panel
from linreg._plotting.panel import PANEL_SIZE, Panel
from linreg._plotting.style import (
    BLUE,
    FAINT_ORANGE,
    GRAY,
    MARKER_RADIUS_MEDIUM,
    ORANGE,
    STROKE_WIDTH_HEAVY,
    STROKE_WIDTH_LIGHT,
    STROKE_WIDTH_MEDIUM,
)
from linreg._plotting.svg import Point, format_fill, format_stroke
from linreg._training.least_squares import LeastSquaresSolution, Parameters
from linreg._utils.formatting import format_number

# The iterations at each end of a history that are all drawn.
HEAD_ITERATION_COUNT = 100
TAIL_ITERATION_COUNT = 25

EARLY_STEP_MAX_EXPANSION = 5  # see VisibleLine
MAX_INTERMEDIATE_LINES = 3
MIN_LINE_SPACING = 12  # pixels
MAX_LINE_SPACING = 60
LOG_SCALE_THRESHOLD = 100  # the ratio of the highest cost to the lowest

START_LINE_STYLE = format_stroke(GRAY, STROKE_WIDTH_LIGHT)
INTERMEDIATE_LINE_STYLE = format_stroke(FAINT_ORANGE, STROKE_WIDTH_LIGHT)
FINAL_LINE_STYLE = format_stroke(ORANGE, STROKE_WIDTH_HEAVY)
SOLUTION_STYLE = format_stroke(BLUE, dashed=True)


def downsample_iterations(last: int) -> list[int]:
    """Select every iteration near 0 and near last, and fewer toward the middle."""
    iterations = []
    iteration = 0
    while iteration <= last:
        iterations.append(iteration)
        # Skipping in pairs keeps both sides of an oscillation.
        skipped_pairs = min(
            iteration // HEAD_ITERATION_COUNT,
            (last - iteration) // TAIL_ITERATION_COUNT,
        )
        iteration += 1 + 2 * skipped_pairs
    return iterations


def draw_line_panel(
    x: list[float],
    y: list[float],
    solution: LeastSquaresSolution,
    path: ParametersByIteration,
    labels: PathLabels,
    x_label: str,
    y_label: str,
) -> Panel:
    """Return the data with the initial, intermediate, final and least-squares lines."""
    lines = list(path.values())
    visible_lines = [VisibleLine(line) for line in lines[:1] + lines[-1:]]
    # An overshoot shows only if the first two steps, one on each side, are visible.
    visible_lines += [
        VisibleLine(line, EARLY_STEP_MAX_EXPANSION) for line in lines[1:3]
    ]
    title = "Data and fitted line"
    panel = draw_data_panel(
        x, y, visible_lines, title=title, x_label=x_label, y_label=y_label
    )

    if path:
        _draw_path_lines(panel, path, labels)
    if not solution.hessian.is_x_constant:
        endpoints = panel.get_line_endpoints(solution.w, solution.b)
        panel.draw_line(endpoints, SOLUTION_STYLE, "least-squares line")
    return panel


def _draw_path_lines(
    panel: Panel, path: ParametersByIteration, labels: PathLabels
) -> None:
    start = path[0]
    final = path[max(path)]
    panel.draw_line(panel.get_line_endpoints(*start), START_LINE_STYLE, labels.start)
    intermediate = _select_intermediate_lines(panel, path, start, final)
    is_plural = len(intermediate) > 1
    prefix = labels.intermediate_lines if is_plural else labels.intermediate_line
    label = f"{prefix} " + ", ".join(map(str, intermediate))
    for w, b in intermediate.values():
        panel.draw_line(panel.get_line_endpoints(w, b), INTERMEDIATE_LINE_STYLE, label)
    endpoints = panel.get_line_endpoints(*final)
    panel.draw_line(endpoints, FINAL_LINE_STYLE, labels.final_line)


def _select_intermediate_lines(
    panel: Panel, path: ParametersByIteration, start: Parameters, final: Parameters
) -> ParametersByIteration:
    """Return the first lines in path that are visible and apart from all the others."""
    spacing: float = MIN_LINE_SPACING  # shows the first steps of a diverged run
    if _is_line_visible(panel, final):
        total_spacing = _measure_line_spacing(panel, start, final)
        even_spacing = total_spacing / (MAX_INTERMEDIATE_LINES + 2)
        spacing = min(max(even_spacing, MIN_LINE_SPACING), MAX_LINE_SPACING)

    selected: ParametersByIteration = {}
    for iteration, line in path.items():
        others = [start, final, *selected.values()]
        clearance = min(_measure_line_spacing(panel, line, other) for other in others)
        if clearance >= spacing and _is_line_visible(panel, line):
            selected[iteration] = line
        if len(selected) == MAX_INTERMEDIATE_LINES:
            break
    return selected


def _is_line_visible(panel: Panel, line: Parameters) -> bool:
    return bool(panel.clip_segment(panel.get_line_endpoints(*line)))


def _measure_line_spacing(panel: Panel, first: Parameters, second: Parameters) -> float:
    """Return the largest vertical distance in pixels, which is at an edge of panel."""
    dw = first[0] - second[0]
    db = first[1] - second[1]
    distance = max(abs(y) for _, y in panel.get_line_endpoints(dw, db))
    return PANEL_SIZE * distance / (panel.y_axis.high - panel.y_axis.low)


def draw_cost_panel(
    solution: LeastSquaresSolution,
    costs: dict[int, float],
    labels: PathLabels,
    first_zero_index: int | None,
) -> Panel:
    """Return costs against their indices, on a log scale if their range is wide.

    first_zero_index is where the full history first has a cost of 0, if it does.
    """
    min_cost = solution.cost
    # Only rounding error can put a cost below min_cost.
    costs = {iteration: max(cost, min_cost) for iteration, cost in costs.items()}
    positive_costs = {iteration: cost for iteration, cost in costs.items() if cost > 0}
    high = max(costs.values(), default=min_cost)
    low = min_cost if min_cost > 0 else min(positive_costs.values(), default=0)
    is_log_scale = high > LOG_SCALE_THRESHOLD * low

    curve: list[Point]
    if is_log_scale:
        y_axis = make_log_axis("cost J", low, high)
        curve = [(i, math.log10(cost)) for i, cost in positive_costs.items()]
    else:
        y_axis = Axis("cost J", 0, high or 1)
        curve = list(costs.items())

    # A log scale cannot show 0, so there a cost of 0 is stated in text.
    label = "cost"
    if len(curve) < len(costs):
        label += f", which reaches 0 at {labels.index_noun} {first_zero_index}"
    min_cost_label = f"minimum cost: {format_number(min_cost, 4)}"
    can_draw_min_cost = min_cost > 0 or not is_log_scale
    subtitle = "" if can_draw_min_cost else min_cost_label

    last = max(costs, default=0)
    x_axis = Axis(labels.index_axis_title, 0, max(last, 1), min_tick_spacing=1)
    panel = Panel(f"Cost vs. {labels.index_noun}", subtitle, x_axis, y_axis)
    panel.draw_line(curve, format_stroke(ORANGE, STROKE_WIDTH_MEDIUM), label)
    markers = curve if last <= MAX_STEP_MARKERS else curve[-1:]
    panel.draw_markers(markers, format_fill(ORANGE), MARKER_RADIUS_MEDIUM)
    if can_draw_min_cost:
        level = math.log10(min_cost) if is_log_scale else min_cost
        endpoints = panel.get_line_endpoints(0, level)
        panel.draw_line(endpoints, SOLUTION_STYLE, min_cost_label)
    return panel
