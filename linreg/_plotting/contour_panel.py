"""The contour plot of the cost J(w, b), with the path of the parameters."""

import math
from typing import NamedTuple

from linreg._plotting.axis import Axis, ensure_min_half_width
from linreg._plotting.panel import Panel
from linreg._plotting.style import (
    BLUE,
    FAINT_BLUE,
    MARKER_RADIUS_SMALL,
    ORANGE,
    PALE_BLUE,
    STROKE_WIDTH_LIGHT,
    TEXT_COLOR,
)
from linreg._plotting.svg import format_fill, format_stroke
from linreg._training.least_squares import CostHessian, LeastSquaresSolution, Parameters
from linreg._utils.formatting import format_approximate

# A sample of a history, in order. Unless empty, it has the first and last iterations.
type ParametersByIteration = dict[int, Parameters]

MAX_STEP_MARKERS = 40
MAX_STEP_LABELS = 4

INNER_CONTOUR_COUNT = 4  # these lie entirely inside the viewport
MAX_OUTER_CONTOURS = 7  # these extend to its corners
CONTOUR_GROWTH_RATIO = 1.4  # between consecutive outer contours
CONTOUR_VERTEX_COUNT = 120
DEGENERATE_ASPECT_RATIO = 1e-4  # of the ellipses that stand in for straight contours

# The start, minimum and end markers differ in size, so all show when they coincide.
START_MARKER_RADIUS = 8.5
SOLUTION_MARKER_RADIUS = 6.5
END_MARKER_RADIUS = 4.0

# The white outline separates the end marker from a dense path.
END_MARKER_STYLE = f'{format_fill(TEXT_COLOR)} stroke="#ffffff" stroke-width="1.5"'


class PathLabels(NamedTuple):
    """The labels of a history, which counts either iterations or entries."""

    start: str
    end: str
    final_line: str
    intermediate_line: str  # precedes one index
    intermediate_lines: str  # precedes several
    index_noun: str
    index_axis_title: str


class Viewport(NamedTuple):
    """The visible part of the (w, b) plane, centered on the minimum."""

    minimum: Parameters
    half_width: float  # along w
    aspect_ratio: float  # of the range of b to the range of w


def draw_contour_panel(
    solution: LeastSquaresSolution,
    path: ParametersByIteration,
    labels: PathLabels,
    title_suffix: str = "",
) -> Panel:
    """Return a panel with path over the contours of the cost around solution."""
    hessian = solution.hessian
    points = list(path.values())
    viewport = _compute_viewport(solution, points)
    (w, b), half_width, aspect_ratio = viewport
    half_height = half_width * aspect_ratio
    x_axis = Axis("w", w - half_width, w + half_width)
    y_axis = Axis("b", b - half_height, b + half_height)
    title = f"Contour plot of J(w, b){title_suffix}"
    panel = Panel(title, _describe_elongation(hessian), x_axis, y_axis)

    _draw_contours(panel, viewport, hessian)
    orange = format_fill(ORANGE)
    panel.draw_line(points, format_stroke(ORANGE, STROKE_WIDTH_LIGHT), "path")
    panel.draw_markers(points[:MAX_STEP_MARKERS], orange, MARKER_RADIUS_SMALL)
    ring = format_stroke(TEXT_COLOR)
    panel.draw_markers(points[:1], ring, START_MARKER_RADIUS, labels.start)
    label = "a minimum" if hessian.is_x_constant else "minimum"
    panel.draw_markers([(w, b)], format_fill(BLUE), SOLUTION_MARKER_RADIUS, label)
    if path:
        _label_longest_steps(panel, viewport, path)
    panel.draw_markers(points[-1:], END_MARKER_STYLE, END_MARKER_RADIUS, labels.end)
    return panel


def _compute_viewport(
    solution: LeastSquaresSolution, points: list[Parameters]
) -> Viewport:
    """Return the smallest viewport around the minimum that contains points."""
    hessian = solution.hessian
    minimum = solution.w, solution.b
    if hessian.is_x_constant and points:
        # Every w has a minimum, so use the one at the last point's w.
        last_w, _ = points[-1]
        minimum = last_w, solution.b + (solution.w - last_w) * hessian.mean_x

    # Every contour's bounding box has this aspect ratio.
    aspect_ratio = math.sqrt(hessian.mean_square_x) or 1.0
    max_distance = max(
        (_compute_view_distance(point, minimum, aspect_ratio) for point in points),
        default=0,
    )
    origin_distance = _compute_view_distance(minimum, (0, 0), aspect_ratio)
    half_width = ensure_min_half_width(max_distance, center=origin_distance)
    return Viewport(minimum, half_width, aspect_ratio)


def _compute_view_distance(
    first: Parameters, second: Parameters, aspect_ratio: float
) -> float:
    """Return the larger of the horizontal and vertical distances, in units of w."""
    horizontal = abs(first[0] - second[0])
    vertical = abs(first[1] - second[1]) / aspect_ratio
    return max(horizontal, vertical)


def _describe_elongation(hessian: CostHessian) -> str:
    """Describe the contours' true shape, which the unequal axis scales distort."""
    if hessian.is_x_constant:
        return "x is constant: no unique minimum"
    # This equals √(max_eigenvalue / min_eigenvalue).
    elongation = format_approximate(hessian.max_eigenvalue / hessian.std_x, 2)
    if float(elongation) == 1:
        return "true shape: circles"
    return f"true shape: {elongation} times as long as wide"


def _draw_contours(panel: Panel, viewport: Viewport, hessian: CostHessian) -> None:
    """Draw ellipses around the minimum, from the largest to the smallest."""
    std_x = hessian.std_x
    if hessian.is_x_constant:
        std_x = DEGENERATE_ASPECT_RATIO * viewport.aspect_ratio

    # On a contour the RMS distance from the least-squares line is constant. So its two
    # components, dw*std_x and dw*mean_x + db, lie on a circle.
    unit_ellipse = []
    for vertex_index in range(CONTOUR_VERTEX_COUNT):
        angle = math.tau * vertex_index / CONTOUR_VERTEX_COUNT
        dw = math.cos(angle)
        db = std_x * math.sin(angle) - hessian.mean_x * dw
        unit_ellipse.append((dw, db))

    w, b = viewport.minimum
    for size in reversed(_compute_contour_sizes(viewport, std_x)):
        ellipse = [(w + size * dw, b + size * db) for dw, db in unit_ellipse]
        color = PALE_BLUE if size <= viewport.half_width else FAINT_BLUE
        style = f'{format_fill(BLUE)} fill-opacity="0.04" stroke="{color}"'
        panel.draw_polygon(ellipse, style)


def _compute_contour_sizes(viewport: Viewport, std_x: float) -> list[float]:
    """Return the half-width of each contour along w, in ascending order."""
    half_width = viewport.half_width
    inner_sizes = [
        half_width * n / INNER_CONTOUR_COUNT for n in range(1, INNER_CONTOUR_COUNT + 1)
    ]

    corner_ratio = math.sqrt(2) * viewport.aspect_ratio / std_x  # to half_width
    count = math.ceil(math.log(corner_ratio, CONTOUR_GROWTH_RATIO))
    outer_sizes = [half_width * CONTOUR_GROWTH_RATIO**n for n in range(1, count + 1)]
    return inner_sizes + outer_sizes[-MAX_OUTER_CONTOURS:]


def _label_longest_steps(
    panel: Panel, viewport: Viewport, path: ParametersByIteration
) -> None:
    """Label the longest steps by iteration, as an oscillation can overlap itself."""

    def measure_distance(first: Parameters, second: Parameters) -> float:
        return _compute_view_distance(first, second, viewport.aspect_ratio)

    step_lengths = {}
    for iteration, point in path.items():
        if iteration - 1 in path:
            step_lengths[iteration] = measure_distance(point, path[iteration - 1])
    longest_first = sorted(step_lengths, key=step_lengths.__getitem__, reverse=True)

    labeled_points = [path[0], viewport.minimum]
    for iteration in longest_first[:MAX_STEP_LABELS]:
        point = path[iteration]
        is_long = step_lengths[iteration] > viewport.half_width / 2
        clearance = min(measure_distance(point, other) for other in labeled_points)
        if is_long and clearance > viewport.half_width / 3:
            panel.draw_annotation(point, str(iteration))
            labeled_points.append(point)
