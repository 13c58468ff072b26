import base64
import tempfile
import unittest
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from linreg import fit, plot_descent, plot_history, plot_step
from tests._plotting.svg_parser import find_texts
from tests.reference import X, Y

PLOT_FUNCTIONS = [
    partial(plot_descent, fit(X, Y)),
    partial(plot_history, X, Y, [(0, 0)]),
    partial(plot_step, X, Y, 0, 0),
]


class TestSvgFigure(unittest.TestCase):
    def test_labels_are_escaped(self):
        label = "</text><script>&\"'€"
        for plot in PLOT_FUNCTIONS:
            root = ElementTree.fromstring(plot(x_label=label, y_label="a\0b").svg)
            self.assertLessEqual({label, "a b"}, {*find_texts(root)})

    def test_html_is_one_image_of_the_same_svg(self):
        for plot in PLOT_FUNCTIONS:
            figure = plot(x_label='"m²">')
            image = ElementTree.fromstring(figure._repr_html_() + "</img>")
            media_type, data = image.get("src").split(",")
            self.assertEqual(media_type, "data:image/svg+xml;base64")
            self.assertEqual(base64.b64decode(data).decode(), figure._repr_svg_())
            self.assertEqual(image.get("alt"), figure.description)
            self.assertRegex(figure.description, "cost|History")

    def test_save_writes_utf8_and_rejects_another_suffix(self):
        figure = plot_descent(fit(X, Y), x_label="m²")
        with tempfile.TemporaryDirectory() as directory:
            path = Path(directory, "run.svg")
            figure.save(path)
            self.assertEqual(path.read_bytes().decode(), figure.svg)
            with self.assertRaisesRegex(ValueError, r"^path .*\.svg"):
                figure.save(path.with_suffix(".png"))
