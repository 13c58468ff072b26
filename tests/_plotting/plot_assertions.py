"""Assertions on figures."""

import unittest

from tests._plotting.svg_parser import parse_panels, parse_pixels


class PlotTestCase(unittest.TestCase):
    def assert_valid_figure(self, figure):
        """Assert that figure is small and static, and draws only inside its panels."""
        self.assertLess(len(figure._repr_html_()), 300_000)
        self.assertNotRegex(figure.svg, r"\b(nan|inf|id=|style|script)")
        self.assertTrue(repr(figure).isascii())
        panels = parse_panels(figure)
        self.assertEqual(len(panels), 3)
        for panel in panels:
            for element in panel.elements:
                coordinates = [*pixel for pixel in parse_pixels(element)]
                self.assertTrue(all(-5 <= value <= 285 for value in coordinates))

    def assert_points(self, actual, expected, tolerances):
        """Assert that the points agree, with one of tolerances for each axis."""
        self.assertEqual(len(actual), len(expected))
        for actual_point, expected_point in zip(actual, expected, strict=True):
            for axis, tolerance in enumerate(tolerances):
                self.assertAlmostEqual(
                    actual_point[axis], expected_point[axis], delta=tolerance
                )

    def assert_line(self, endpoints, w, b, tolerance):
        self.assertEqual(len(endpoints), 2)
        for x, y in endpoints:
            self.assertAlmostEqual(y, w * x + b, delta=tolerance)
