"""The SVG elements that the plots use, and the figure that holds the document.

There are no ids, style sheets or scripts, because some notebooks inline the SVG.
"""

import os
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from linreg._plotting.style import TEXT_COLOR
from linreg._utils.formatting import format_error

type Point = tuple[float, float]

FONT_FAMILY = "Helvetica, Arial, sans-serif"
BOLD = 'font-weight="bold"'
CHARACTER_WIDTH_EM = 0.58  # an upper estimate for lowercase text and digits
MARKER_GRID_SIZE = 4.5  # pixels; one marker is drawn for each grid cell


@dataclass(frozen=True)
class SvgFigure:
    """An SVG figure. A notebook displays it, and save writes it to a file."""

    svg: str
    description: str

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the figure to path, such as "descent.svg"."""
        _, suffix = os.path.splitext(path)
        if suffix.lower() not in (".svg", ""):
            raise ValueError(format_error("path", "end in .svg", f"'{path}'"))
        with open(path, "w", encoding="utf-8") as file:
            file.write(self.svg)

    def __repr__(self) -> str:
        return f'<Figure: show it in a notebook, or .save("a.svg"). {self.description}>'

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_html_(self) -> str:
        """Return an <img>, which an untrusted notebook keeps when it removes SVG."""
        source = "data:image/svg+xml;base64," + b64encode(self.svg.encode()).decode()
        return f'<img src="{source}" alt="{escape(self.description)}">'


def render_document(width: int, height: int, elements: list[str]) -> str:
    """Return an SVG document. It has only a viewBox, so it scales to its container."""
    viewport = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
    style = f'font-family="{FONT_FAMILY}" fill="{TEXT_COLOR}" stroke-linejoin="round"'
    background = f'<rect width="{width}" height="{height}" fill="#ffffff"/>'
    return "\n".join([f"<svg {viewport} {style}>", background, *elements, "</svg>\n"])


def estimate_text_width(text: str, font_size: float) -> float:
    """Return the approximate width of text, in pixels."""
    return font_size * sum(map(_estimate_character_width, text))


def _estimate_character_width(character: str) -> float:
    """Return the approximate width of character, in em."""
    is_wide = character.isupper() or not character.isascii()
    return 1 if is_wide else CHARACTER_WIDTH_EM


def render_text(
    position: Point, text: str, font_size: float, style: str = "", max_width: float = 0
) -> str:
    """Return a <text> element, with font_size reduced to fit any max_width."""
    if max_width and estimate_text_width(text, font_size) > max_width:
        font_size *= max_width / estimate_text_width(text, font_size)
    # XML does not allow control characters, even escaped.
    printable = "".join(char if char.isprintable() else " " for char in text)
    x, y = position
    attributes = f'x="{x:.1f}" y="{y:.1f}" font-size="{font_size:.3g}" {style}'
    return f"<text {attributes}>{escape(printable)}</text>"


def format_stroke(color: str, width: float = 2, dashed: bool = False) -> str:
    """Return the attributes of an unfilled shape."""
    dashes = ' stroke-dasharray="7 5"' if dashed else ""
    return f'fill="none" stroke="{color}" stroke-width="{width}"{dashes}'


def format_fill(color: str) -> str:
    """Return the attributes of a filled shape."""
    return f'fill="{color}"'


def render_shape(tag: str, pixels: Iterable[Point], style: str) -> str:
    """Return an element through pixels. tag is "polyline" or "polygon"."""
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in pixels)
    return f'<{tag} points="{points}" {style}/>'


def render_markers(pixels: Iterable[Point], style: str, radius: float) -> str:
    """Return a group of circles at pixels, omitting those that others would cover."""
    center_by_cell = {}
    for x, y in pixels:
        center_by_cell[x // MARKER_GRID_SIZE, y // MARKER_GRID_SIZE] = x, y
    circles = [
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}"/>'
        for x, y in center_by_cell.values()
    ]
    return f"<g {style}>{''.join(circles)}</g>"


def render_translated_group(origin: Point, elements: Iterable[str]) -> str:
    """Return elements as one group, translated to origin."""
    x, y = origin
    return f'<g transform="translate({x} {y})">{"".join(elements)}</g>'
