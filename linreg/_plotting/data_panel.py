"""The scatter plot of the examples, which is the first panel of every figure."""

from typing import NamedTuple

from linreg._plotting.axis import Axis, ensure_min_half_width
from linreg._plotting.panel import Panel
from linreg._plotting.style import GRAY, MARKER_RADIUS_LARGE, MARKER_RADIUS_MEDIUM
from linreg._plotting.svg import format_fill
from linreg._training.least_squares import Parameters

MAX_LARGE_MARKERS = 20
DEFAULT_MAX_EXPANSION = 2


class VisibleLine(NamedTuple):
    """A line that the y limits expand to include, by up to max_expansion.

    That maximum keeps a diverged line from compressing the data.
    """

    parameters: Parameters
    max_expansion: float = DEFAULT_MAX_EXPANSION  # in multiples of the range so far


def draw_data_panel(
    x: list[float],
    y: list[float],
    visible_lines: list[VisibleLine],
    *,
    title: str,
    subtitle: str = "",
    x_label: str,
    y_label: str,
) -> Panel:
    """Return a scatter plot of x and y, with y limits that include visible_lines."""
    min_x, max_x = min(x), max(x)
    x_axis = Axis(str(x_label), min_x, max_x)
    y_axis = Axis(str(y_label), *_compute_y_limits(y, min_x, max_x, visible_lines))
    panel = Panel(title, subtitle, x_axis, y_axis)
    radius = (
        MARKER_RADIUS_LARGE if len(x) <= MAX_LARGE_MARKERS else MARKER_RADIUS_MEDIUM
    )
    panel.draw_markers(zip(x, y, strict=True), format_fill(GRAY), radius)
    return panel


def _compute_y_limits(
    y: list[float], min_x: float, max_x: float, visible_lines: list[VisibleLine]
) -> tuple[float, float]:
    """Return limits that include y, and visible_lines between min_x and max_x."""
    min_y, max_y = min(y), max(y)
    center = (min_y + max_y) / 2
    half_width = ensure_min_half_width((max_y - min_y) / 2, max_y)
    low = center - half_width
    high = center + half_width

    for (w, b), max_expansion in visible_lines:
        min_low = low - max_expansion * (high - low)
        max_high = high + max_expansion * (high - low)
        for f_wb in w * min_x + b, w * max_x + b:
            if min_low <= f_wb <= max_high:
                low = min(low, f_wb)
                high = max(high, f_wb)
    return low, high
