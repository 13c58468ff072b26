"""The figure of one step: the errors, and the tangent for each partial derivative."""

import math
from typing import NamedTuple

from linreg._plotting.axis import Axis, ensure_min_half_width
from linreg._plotting.data_panel import VisibleLine, draw_data_panel
from linreg._plotting.panel import Panel, render_figure
from linreg._plotting.style import (
    BLUE,
    MARKER_RADIUS_LARGE,
    ORANGE,
    PURPLE,
    RED,
    STROKE_WIDTH_HAIRLINE,
    STROKE_WIDTH_LIGHT,
    STROKE_WIDTH_MEDIUM,
    STROKE_WIDTH_THIN,
    TEXT_COLOR,
)
from linreg._plotting.svg import Point, SvgFigure, format_fill, format_stroke
from linreg._training.diagnostics import ConvergenceError
from linreg._training.least_squares import CostHessian
from linreg._utils.formatting import (
    RELATIVE_ROUNDING_ERROR,
    estimate_rounding_error,
    format_error,
    format_number,
    round_significant,
    round_within_tolerance,
)
from linreg._utils.validation import (
    Numbers,
    validate_alpha,
    validate_inputs,
)
from linreg.cost import compute_cost
from linreg.gradient import compute_gradient

MAX_ERROR_SEGMENTS = 100  # more would overlap
MIN_X_MAGNITUDE = 1e-90  # a smaller x is treated as 0, as its square may underflow
MAX_PLOTTABLE_COST = 1e300  # a larger cost overflows in the axis arithmetic
PARABOLA_SEGMENT_COUNT = 60
PARABOLA_WIDTH_FACTOR = 1.3  # relative to the width that its markers need

# A step updates w and b together, so it ends on neither parabola. The arrows are
# therefore drawn below 0, by this fraction of the panel's height.
ARROW_OFFSET_FRACTION = 0.04

# Significant digits in labels.
PARAMETER_DIGITS = 10
COST_DIGITS = 7
DERIVATIVE_DIGITS = 6


class CostPoint(NamedTuple):
    """A point on the cost surface."""

    w: float
    b: float
    cost: float

    def __str__(self) -> str:
        w = format_number(self.w, PARAMETER_DIGITS)
        b = format_number(self.b, PARAMETER_DIGITS)
        return f"w = {w}, b = {b}, cost {format_number(self.cost, COST_DIGITS)}"


class CostSlice(NamedTuple):
    """The cost as a function of one parameter, w or b, with the other fixed."""

    name: str
    value: float
    derivative: float
    curvature: float  # the second derivative


def plot_step(
    x: Numbers,
    y: Numbers,
    w: float,
    b: float,
    alpha: float | None = None,
    *,
    x_label: str = "x",
    y_label: str = "y",
) -> SvgFigure:
    """Plot the errors and the gradient at w and b and, given alpha, one step."""
    x, y, w, b = validate_inputs(x, y, w, b)
    if alpha is not None:
        alpha = validate_alpha(alpha)

    tolerance = estimate_rounding_error(x, y, w, b)
    before = _evaluate_point(x, y, w, b, tolerance)
    w_slice, b_slice = _compute_cost_slices(x, y, w, b, tolerance)
    after = None
    caption = "Each partial derivative is the slope of a tangent."
    if alpha is not None:
        new_w = _apply_update(w_slice, alpha)
        new_b = _apply_update(b_slice, alpha)
        after = _evaluate_point(x, y, new_w, new_b, tolerance)
        alpha_text = format_number(alpha, 7)
        if not after.cost < MAX_PLOTTABLE_COST:  # also true for NaN
            requirement = "be small enough that one step does not overflow the cost"
            raise ConvergenceError(format_error("alpha", requirement, alpha_text))
        caption = f"One step at alpha = {alpha_text} updates both parameters: {after}."
        if _is_cost_increase(before, after, tolerance):
            caption += " It overshoots, so the cost increases."

    panels = [
        _draw_error_panel(x, y, before, after, x_label, y_label),
        _draw_tangent_panel(w_slice, fixed=b_slice, cost=before.cost, alpha=alpha),
        _draw_tangent_panel(b_slice, fixed=w_slice, cost=before.cost, alpha=alpha),
    ]
    return render_figure(f"Current line: {before}.", TEXT_COLOR, caption, panels)


def _evaluate_point(
    x: list[float], y: list[float], w: float, b: float, tolerance: float
) -> CostPoint:
    """Return w and b with their cost, which is 0 if the errors are within tolerance."""
    cost = compute_cost(x, y, w, b)
    return CostPoint(w, b, round_within_tolerance(cost, tolerance * tolerance))


def _compute_cost_slices(
    x: list[float], y: list[float], w: float, b: float, tolerance: float
) -> tuple[CostSlice, CostSlice]:
    """Return the slices along w and b, with no rounding error in the gradient."""
    max_abs_x = max(map(abs, x))
    dj_dw, dj_db = compute_gradient(x, y, w, b)
    dj_dw = round_within_tolerance(dj_dw, tolerance * max_abs_x)
    dj_db = round_within_tolerance(dj_db, tolerance)

    # The curvatures are the Hessian's diagonal: mean(x²) and 1.
    w_curvature = CostHessian(x).mean_square_x if max_abs_x > MIN_X_MAGNITUDE else 0.0
    return CostSlice("w", w, dj_dw, w_curvature), CostSlice("b", b, dj_db, 1.0)


def _apply_update(cost_slice: CostSlice, alpha: float) -> float:
    """Return the parameter after one step, without the subtraction's rounding error."""
    value = cost_slice.value - alpha * cost_slice.derivative  # (5)
    tolerance = RELATIVE_ROUNDING_ERROR * abs(cost_slice.value)
    return round_within_tolerance(value, tolerance)


def _is_cost_increase(before: CostPoint, after: CostPoint, tolerance: float) -> bool:
    """Return whether the displayed cost increases, by more than rounding error."""
    displayed_before = round_significant(before.cost, COST_DIGITS)
    displayed_after = round_significant(after.cost, COST_DIGITS)
    # Rounding changes each error, and so the RMSE √(2J), by up to tolerance.
    rmse_increase = math.sqrt(2 * after.cost) - math.sqrt(2 * before.cost)
    return displayed_after > displayed_before and rmse_increase > 2 * tolerance


def _draw_error_panel(
    x: list[float],
    y: list[float],
    before: CostPoint,
    after: CostPoint | None,
    x_label: str,
    y_label: str,
) -> Panel:
    """Return the data, the line before the step with its errors, and the line after."""
    w, b = before.w, before.b
    visible_lines = [VisibleLine((w, b), max_expansion=math.inf)]
    if after is not None:
        visible_lines.append(VisibleLine((after.w, after.b)))
    can_draw_errors = len(x) <= MAX_ERROR_SEGMENTS
    panel = draw_data_panel(
        x,
        y,
        visible_lines,
        title="Data, line and errors",
        subtitle="" if can_draw_errors else "too many errors to draw",
        x_label=x_label,
        y_label=y_label,
    )

    if can_draw_errors:
        style = format_stroke(RED, STROKE_WIDTH_THIN)
        for x_i, y_i in zip(x, y, strict=True):
            panel.draw_line([(x_i, y_i), (x_i, w * x_i + b)], style, "error, f - y")
    style = format_stroke(ORANGE, STROKE_WIDTH_MEDIUM)
    panel.draw_line(panel.get_line_endpoints(w, b), style, "current line")
    if after is not None:
        endpoints = panel.get_line_endpoints(after.w, after.b)
        panel.draw_line(endpoints, format_stroke(PURPLE, dashed=True), "after the step")
    return panel


def _draw_tangent_panel(
    cost_slice: CostSlice, fixed: CostSlice, cost: float, alpha: float | None
) -> Panel:
    """Return cost_slice's parabola with its tangent and, given alpha, its update."""
    name, value, derivative, curvature = cost_slice
    update = 0.0 if alpha is None else -alpha * derivative

    offsets = _compute_sample_offsets(cost_slice, cost, update)
    parabola: list[Point] = []
    for offset in offsets:
        cost_change = offset * (derivative + curvature * offset / 2)
        parabola.append((value + offset, cost + cost_change))
    tangent = [
        (value + offset, cost + offset * derivative)
        for offset in (offsets[0], offsets[-1])
    ]

    max_cost = max(y for _, y in parabola) or 1.0
    arrow_y = -ARROW_OFFSET_FRACTION * max_cost
    x_axis = Axis(name, value + offsets[0], value + offsets[-1])
    y_axis = Axis("cost J", arrow_y, max_cost)
    fixed_value = format_number(fixed.value, PARAMETER_DIGITS)
    subtitle = f"with {fixed.name} fixed at {fixed_value}"
    panel = Panel(f"Cost vs. {name}", subtitle, x_axis, y_axis)

    panel.draw_line(parabola, format_stroke(BLUE, STROKE_WIDTH_MEDIUM), "cost")
    label = f"tangent: dj_d{name} = {format_number(derivative, DERIVATIVE_DIGITS)}"
    panel.draw_line(tangent, format_stroke(TEXT_COLOR, STROKE_WIDTH_LIGHT), label)
    if alpha is not None:
        guide_style = format_stroke(PURPLE, STROKE_WIDTH_HAIRLINE)
        panel.draw_line([(value, cost), (value, arrow_y)], guide_style)
        label = (
            f"update: -alpha*dj_d{name} = {format_number(update, DERIVATIVE_DIGITS)}"
        )
        panel.draw_arrow((value, arrow_y), (value + update, arrow_y), PURPLE, label)
    marker_style = format_fill(ORANGE)
    label = f"current {name}"
    panel.draw_markers([(value, cost)], marker_style, MARKER_RADIUS_LARGE, label)
    return panel


def _compute_sample_offsets(
    cost_slice: CostSlice, cost: float, update: float
) -> list[float]:
    """Return the parabola's sample points, as offsets from cost_slice.value.

    They are centered on its vertex. Their range shows its curvature, and includes the
    parameter's value before and after the update.
    """
    vertex = 0.0
    min_half_width = 0.0
    if cost_slice.curvature > 0:  # if x is all 0, J does not depend on w
        vertex = -cost_slice.derivative / cost_slice.curvature
        min_half_width = math.sqrt(cost) / math.sqrt(2 * cost_slice.curvature)
    extent = max(min_half_width, abs(vertex), abs(update - vertex))
    half_width = ensure_min_half_width(PARABOLA_WIDTH_FACTOR * extent, cost_slice.value)
    return [
        vertex + half_width * (2 * i / PARABOLA_SEGMENT_COUNT - 1)
        for i in range(PARABOLA_SEGMENT_COUNT + 1)
    ]
