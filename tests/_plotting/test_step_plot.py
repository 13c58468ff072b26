import random

from linreg import ConvergenceError, fit, max_alpha, plot_step
from tests._plotting.plot_assertions import PlotTestCase
from tests._plotting.svg_parser import parse_panels
from tests.reference import X, Y, compute_exact_cost, generate_extreme_data

OVERSHOOT_TEXT = "overshoot"


class TestFigure(PlotTestCase):
    def test_edge_cases_give_valid_figures(self):
        for arguments in [
            (X, Y, 200, 100, 0.1),
            (X, Y, 0, 0),
            (X, Y, 0, 0, 1e50),
            ([2], [7], 1, 1, 0.1),
            ([0, 0], [1, 3], 1, 1, 0.5),
            ([0], [0], 0, 0, 1),
            ([2016, 2020, 2023], [31, 44, 54], 0, 0, 1e-7),
            ([1e-200, 2e-200], [1e-200, 5e-324], 0, 0, 1),
            ([1e50, -1e50], [1, 2], 1e50, 0),
        ]:
            with self.subTest(arguments):
                self.assert_valid_figure(plot_step(*arguments))

    def test_random_steps_give_valid_figures(self):
        rng = random.Random(1)
        for _ in range(100):
            x, y = generate_extreme_data(rng)
            alpha = max_alpha(x) * 10 ** rng.uniform(-6, 3)
            self.assert_valid_figure(plot_step(x, y, rng.choice([0, 3]), 5, alpha))

    def test_data_that_fills_the_panel_omits_the_errors(self):
        rng = random.Random(2)
        x, y = ([rng.random() for _ in range(100_000)] for _ in "xy")
        figure = plot_step(x, y, 0, 0.5, 0.1)
        self.assert_valid_figure(figure)
        self.assertIn("too many errors to draw", figure.svg)

    def test_step_that_overflows_raises(self):
        with self.assertRaisesRegex(
            ConvergenceError, r"^alpha .*overflow.*, got 1e\+50"
        ):
            plot_step([1e50], [1], 1e50, 0, 1e50)


class TestElements(PlotTestCase):
    """At w = 50 and b = 20 the errors are -230 and -380, and the cost is 49,325."""

    def test_errors_and_lines_match_hand_arithmetic(self):
        panel = parse_panels(plot_step(X, Y, 50, 20, 0.1))[0]
        endpoints = [*segment for segment in panel.find_all("error")]
        expected = [(1, 300), (1, 70), (2, 500), (2, 120)]
        self.assert_points(endpoints, expected, tolerances=(0.01, 0.5))
        self.assert_line(panel.find_one("current line"), 50, 20, tolerance=0.5)
        self.assert_line(panel.find_one("after the step"), 99.5, 50.5, tolerance=0.5)
        self.assertEqual(len(panel.legend), 3)  # the least-squares line is not shown

    def test_parabolas_tangents_and_updates_match_hand_arithmetic(self):
        _, w_panel, b_panel = parse_panels(plot_step(X, Y, 50, 20, 0.9))
        for panel, name, value, derivative, compute_slice in [
            (w_panel, "w", 50, -495, lambda w: compute_exact_cost(X, Y, w, 20)),
            (b_panel, "b", 20, -305, lambda b: compute_exact_cost(X, Y, 50, b)),
        ]:
            for parameter, cost in panel.find_one("cost"):
                self.assertAlmostEqual(cost, compute_slice(parameter), delta=400)
            point = panel.find_one(f"current {name}")
            self.assert_points(point, [(value, 49_325)], tolerances=(0.5, 99))
            tangent = panel.find_one(f"tangent: dj_d{name} = {derivative}")
            intercept = 49_325 - derivative * value
            self.assert_line(tangent, derivative, intercept, tolerance=400)

            update = -0.9 * derivative
            tail, tip = panel.find_one(f"update: -alpha*dj_d{name} = {update:g}")
            self.assertAlmostEqual(tail[0], value, delta=0.5)
            self.assertAlmostEqual(tip[0], value + update, delta=0.5)
            self.assertLess(tip[1], 0)  # below every parabola

    def test_description_has_its_exact_text(self):
        self.assertEqual(
            plot_step(X, Y, 0, 0, 0.1).description,
            "Current line: w = 0, b = 0, cost 85000. "
            "One step at alpha = 0.1 updates both parameters: "
            "w = 65, b = 40, cost 36731.25.",
        )

    def test_caption_reports_an_overshoot_exactly_if_the_cost_increases(self):
        # The exact threshold from this start is between 0.58 and 0.59.
        for alpha in 1e-12, 0.1, 0.58, 0.59, 0.7, 9:
            is_increase = compute_exact_cost(X, Y, 650 * alpha, 400 * alpha) > 85_000
            description = repr(plot_step(X, Y, 0, 0, alpha))
            self.assertEqual(OVERSHOOT_TEXT in description, is_increase)

    def test_rounding_error_at_the_minimum_is_not_an_overshoot(self):
        rng = random.Random(3)
        for _ in range(200):
            x, y = generate_extreme_data(rng)
            w, b, _, _ = fit(x, y)
            figure = plot_step(x, y, w, b, max_alpha(x) / 2)
            self.assertNotIn(OVERSHOOT_TEXT, repr(figure))

    def test_rounding_error_is_shown_as_zero(self):
        self.assertIn("cost 0.", repr(plot_step([89, 94], [192.2, 201.2], 1.8, 32)))
        x, y = [2016, 2019, 2023], [31, 44, 54]
        w, b, _, _ = fit(x, y)
        for panel in parse_panels(plot_step(x, y, w, b, 0.01))[1:]:
            self.assertEqual(sum(label.endswith("= 0") for label in panel.legend), 2)

    def test_no_update_is_drawn_without_alpha(self):
        self.assertNotRegex(plot_step(X, Y, 50, 20).svg, "step|alpha")
