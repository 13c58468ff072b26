"""Parse a figure back into data coordinates, through its tick labels and legends."""

import math
from itertools import pairwise
from xml.etree import ElementTree

SVG_NAMESPACE = "{http://www.w3.org/2000/svg}"


def parse_pixels(element):
    """Return the vertices of a shape, or the centers of a group of markers."""
    if element.get("points") is not None:
        pairs = element.get("points").split()
        return [tuple(map(float, pair.split(","))) for pair in pairs]
    return [(float(circle.get("cx")), float(circle.get("cy"))) for circle in element]


def find_texts(element):
    return [text.text for text in element.iter(SVG_NAMESPACE + "text") if text.text]


def get_style(element):
    """Return what a legend's handle has in common with the elements that it labels."""
    radius = element[0].get("r") if len(element) else None
    return element.tag, radius, element.attrib | {"points": None}


class ParsedPanel:
    def __init__(self, group):
        self.group = group
        self.texts = find_texts(group)
        self.ticks = [], []  # the (pixel, value) pairs of each axis
        self.axis_titles = []
        self.legend = {}  # each handle, by label

        children = list(group)
        frame_index = children.index(group.find(SVG_NAMESPACE + "rect"))
        self.elements = children[:frame_index]
        for previous, child in pairwise(children[frame_index:]):
            is_text = child.tag == SVG_NAMESPACE + "text"
            if child.tag == SVG_NAMESPACE + "g":
                self.legend[child[1].text] = child[0]
            elif is_text and previous.tag == SVG_NAMESPACE + "polyline":
                axis = len(self.axis_titles)
                pixel = parse_pixels(previous)[0][axis]
                self.ticks[axis].append((pixel, float(child.text)))
            elif is_text:
                self.axis_titles.append(child.text)

    def to_value(self, axis, pixel):
        (first_pixel, first_value), *_, (last_pixel, last_value) = self.ticks[axis]
        fraction = (pixel - first_pixel) / (last_pixel - first_pixel)
        if "log scale" in self.axis_titles[axis]:
            log_range = math.log10(last_value) - math.log10(first_value)
            return 10 ** (math.log10(first_value) + fraction * log_range)
        return first_value + fraction * (last_value - first_value)

    def parse_points(self, element):
        pixels = parse_pixels(element)
        return [(self.to_value(0, x), self.to_value(1, y)) for x, y in pixels]

    def find_label(self, prefix):
        """Return the only legend label that starts with prefix."""
        [label] = [label for label in self.legend if label.startswith(prefix)]
        return label

    def find_all(self, prefix):
        """Return the points of each element whose legend label starts with prefix."""
        style = get_style(self.legend[self.find_label(prefix)])
        matches = [element for element in self.elements if get_style(element) == style]
        return list(map(self.parse_points, matches))

    def find_one(self, prefix):
        [points] = self.find_all(prefix)
        return points

    def get_data_markers(self):
        return self.group.find(SVG_NAMESPACE + "g")


def parse_panels(figure):
    groups = ElementTree.fromstring(figure.svg).findall(SVG_NAMESPACE + "g")
    return [ParsedPanel(group) for group in groups]
