"""Square panels that are drawn on in data coordinates, and the figure's layout."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from linreg._plotting import svg
from linreg._plotting.axis import Axis
from linreg._plotting.style import (
    FRAME_COLOR,
    HEADLINE_FONT_SIZE,
    LABEL_FONT_SIZE,
    STROKE_WIDTH_THIN,
    TEXT_COLOR,
    TICK_FONT_SIZE,
    TITLE_FONT_SIZE,
)
from linreg._plotting.svg import BOLD, Point, SvgFigure, format_stroke, render_text

# Sizes, in pixels.
PANEL_SIZE = 280
GUTTER_WIDTH = 110  # left of each panel, for its tick labels and axis title
MARGIN = 20
TICK_LENGTH = 5
LINE_HEIGHT = 19
LEGEND_HANDLE_WIDTH = 22
ARROWHEAD_LENGTH = 9

# Offsets from the top of the figure.
HEADLINE_Y = 32
CAPTION_Y = 56
PANEL_Y = 122  # below a caption of one line

# Offsets from the top of a panel.
TITLE_Y = -30
SUBTITLE_Y = -11
LEGEND_Y = PANEL_SIZE + 64

ANCHOR_MIDDLE = 'text-anchor="middle"'
ANCHOR_END = 'text-anchor="end"'
TICK_STYLE = format_stroke(TEXT_COLOR, STROKE_WIDTH_THIN)
FRAME_STYLE = format_stroke(FRAME_COLOR, STROKE_WIDTH_THIN)


class Panel:
    """A square plot area with two axes, and a legend of its labeled elements."""

    def __init__(self, title: str, subtitle: str, x_axis: Axis, y_axis: Axis) -> None:
        self.title = title
        self.subtitle = subtitle
        self.x_axis = x_axis
        self.y_axis = y_axis
        self.elements: list[str] = []
        self.legend: dict[str, str] = {}  # the SVG of each handle, by label

    def to_pixels(self, points: Iterable[Point]) -> Iterator[Point]:
        """Convert points from data coordinates to pixels from the top left corner."""
        left = self.x_axis.low
        top = self.y_axis.high
        width = self.x_axis.high - left
        height = top - self.y_axis.low
        for x, y in points:
            yield (x - left) / width * PANEL_SIZE, (top - y) / height * PANEL_SIZE

    def to_pixel(self, point: Point) -> Point:
        return next(self.to_pixels([point]))

    def get_line_endpoints(self, w: float, b: float) -> list[Point]:
        """Return the points of the line w*x + b at the limits of the x axis."""
        return [(x, w * x + b) for x in (self.x_axis.low, self.x_axis.high)]

    def clip_segment(self, endpoints: Iterable[Point]) -> list[Point]:
        """Return the visible part of the segment between endpoints, in pixels."""
        return _clip_to_panel(list(self.to_pixels(endpoints)), is_closed=False)

    def draw_line(self, points: list[Point], style: str, label: str = "") -> None:
        """Draw a polyline within the axis limits, or a segment, which is clipped."""
        if len(points) == 2:
            pixels = self.clip_segment(points)
        else:
            pixels = list(self.to_pixels(points))
        self.elements.append(svg.render_shape("polyline", pixels, style))
        if label:
            if not pixels:
                label += " (out of view)"
            handle = [(0, 0), (LEGEND_HANDLE_WIDTH, 0)]
            self.legend[label] = svg.render_shape("polyline", handle, style)

    def draw_arrow(self, tail: Point, tip: Point, color: str, label: str) -> None:
        """Draw a horizontal arrow from tail to tip."""
        tail_x, y = self.to_pixel(tail)
        tip_x, _ = self.to_pixel(tip)
        length = tip_x - tail_x  # negative if the arrow points left
        if 0 < abs(length) < TICK_LENGTH / 2:
            label += " (tiny)"
        self.draw_line([tail, tip], format_stroke(color), label)

        head_length = max(-ARROWHEAD_LENGTH, min(length, ARROWHEAD_LENGTH))
        base_x = tip_x - head_length
        head = [
            (tip_x, y),
            (base_x, y - head_length / 2),
            (base_x, y + head_length / 2),
        ]
        self.elements.append(svg.render_shape("polygon", head, svg.format_fill(color)))

    def draw_polygon(self, points: Iterable[Point], style: str) -> None:
        """Draw the polygon through points, clipped to the panel."""
        pixels = _clip_to_panel(list(self.to_pixels(points)), is_closed=True)
        self.elements.append(svg.render_shape("polygon", pixels, style))

    def draw_markers(
        self, points: Iterable[Point], style: str, radius: float, label: str = ""
    ) -> None:
        """Draw a circle at each of points. radius is in pixels."""
        self.elements.append(svg.render_markers(self.to_pixels(points), style, radius))
        if label:
            handle = [(LEGEND_HANDLE_WIDTH / 2, 0)]
            self.legend[label] = svg.render_markers(handle, style, radius)

    def draw_annotation(self, point: Point, text: str) -> None:
        """Draw text beside point, on the side that faces the panel's center."""
        x, y = self.to_pixel(point)
        center = PANEL_SIZE / 2
        baseline = y - TICK_LENGTH if y > center else y + TICK_LENGTH + TICK_FONT_SIZE
        anchor = ANCHOR_END if x > center else ""
        self.elements.append(render_text((x, baseline), text, TICK_FONT_SIZE, anchor))

    def render_elements(self) -> Iterator[str]:
        """Yield the panel's SVG elements, with its top left corner at the origin."""
        yield render_text((0, TITLE_Y), self.title, TITLE_FONT_SIZE, BOLD)
        yield render_text(
            (0, SUBTITLE_Y), self.subtitle, LABEL_FONT_SIZE, max_width=PANEL_SIZE
        )
        yield from self.elements
        yield f'<rect width="{PANEL_SIZE}" height="{PANEL_SIZE}" {FRAME_STYLE}/>'
        yield from self._render_x_axis()
        yield from self._render_y_axis()
        yield from self._render_legend()

    def _render_x_axis(self) -> Iterator[str]:
        ticks = list(self.x_axis.ticks.items())
        label_width = _measure_max_label_width(self.x_axis) + TICK_LENGTH
        if label_width > PANEL_SIZE / (len(ticks) + 1):  # the labels would overlap
            ticks = ticks[::2]
        for value, label in ticks:
            x, _ = self.to_pixel((value, self.y_axis.low))
            tick = [(x, PANEL_SIZE), (x, PANEL_SIZE + TICK_LENGTH)]
            yield svg.render_shape("polyline", tick, TICK_STYLE)
            position = x, PANEL_SIZE + LINE_HEIGHT
            yield render_text(position, label, TICK_FONT_SIZE, ANCHOR_MIDDLE)
        position = PANEL_SIZE / 2, PANEL_SIZE + 2 * LINE_HEIGHT
        title = self.x_axis.title
        yield render_text(position, title, LABEL_FONT_SIZE, ANCHOR_MIDDLE, PANEL_SIZE)

    def _render_y_axis(self) -> Iterator[str]:
        for value, label in self.y_axis.ticks.items():
            _, y = self.to_pixel((self.x_axis.low, value))
            yield svg.render_shape("polyline", [(-TICK_LENGTH, y), (0, y)], TICK_STYLE)
            position = -1.5 * TICK_LENGTH, y + TICK_FONT_SIZE / 3
            yield render_text(position, label, TICK_FONT_SIZE, ANCHOR_END)
        offset = LINE_HEIGHT + _measure_max_label_width(self.y_axis)
        position = -PANEL_SIZE / 2, -offset
        style = f'{ANCHOR_MIDDLE} transform="rotate(-90)"'
        title = self.y_axis.title
        yield render_text(position, title, LABEL_FONT_SIZE, style, PANEL_SIZE)

    def _render_legend(self) -> Iterator[str]:
        position = LEGEND_HANDLE_WIDTH + TICK_LENGTH, LABEL_FONT_SIZE / 3
        max_width = PANEL_SIZE - LEGEND_HANDLE_WIDTH
        for row, (label, handle) in enumerate(self.legend.items()):
            text = render_text(position, label, LABEL_FONT_SIZE, max_width=max_width)
            origin = 0, LEGEND_Y + row * LINE_HEIGHT
            yield svg.render_translated_group(origin, [handle, text])


def _measure_max_label_width(axis: Axis) -> float:
    labels = axis.ticks.values()
    return max(svg.estimate_text_width(label, TICK_FONT_SIZE) for label in labels)


def _clip_to_panel(pixels: list[Point], is_closed: bool) -> list[Point]:
    """Clip a polygon, or one segment, to the panel (Sutherland-Hodgman algorithm)."""
    for _ in range(4):  # clip at the left edge, then rotate by 90 degrees
        pixels = _clip_left_edge(pixels, is_closed)
        pixels = [(y, PANEL_SIZE - x) for x, y in pixels]
    return pixels


def _clip_left_edge(pixels: list[Point], is_closed: bool) -> list[Point]:
    """Return the part of the shape through pixels in which x >= 0."""
    if not pixels:
        return []
    clipped = []
    first = pixels[0]
    if is_closed:
        pixels = [*pixels, first]  # the last edge returns to the first vertex
    elif first[0] >= 0:
        clipped.append(first)

    for (x0, y0), (x1, y1) in pairwise(pixels):
        if (x0 < 0) != (x1 < 0):  # this edge crosses x = 0
            fraction = x0 / (x0 - x1)
            clipped.append((0, y0 + (y1 - y0) * fraction))
        if x1 >= 0:
            clipped.append((x1, y1))
    return clipped


def render_figure(
    headline: str, headline_color: str, caption: str, panels: list[Panel]
) -> SvgFigure:
    """Return a figure with panels in a row, below headline and caption's lines."""
    caption_lines = caption.splitlines()
    panel_y = PANEL_Y + LINE_HEIGHT * (len(caption_lines) - 1)
    width = len(panels) * (GUTTER_WIDTH + PANEL_SIZE) + 2 * MARGIN
    legend_row_count = max(len(panel.legend) for panel in panels)
    height = panel_y + LEGEND_Y + LINE_HEIGHT * legend_row_count

    max_width = width - 2 * MARGIN
    style = f"{BOLD} {svg.format_fill(headline_color)}"
    elements = [
        render_text(
            (MARGIN, HEADLINE_Y), headline, HEADLINE_FONT_SIZE, style, max_width
        ),
    ]
    for row, line in enumerate(caption_lines):
        position = MARGIN, CAPTION_Y + row * LINE_HEIGHT
        elements.append(render_text(position, line, TITLE_FONT_SIZE, "", max_width))
    for i, panel in enumerate(panels):
        origin = GUTTER_WIDTH + i * (GUTTER_WIDTH + PANEL_SIZE), panel_y
        elements.append(svg.render_translated_group(origin, panel.render_elements()))
    document = svg.render_document(width, height, elements)
    return SvgFigure(document, " ".join([headline, *caption_lines]))
