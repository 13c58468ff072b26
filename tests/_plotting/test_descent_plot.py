import math
import random
import re
from itertools import combinations
from xml.etree import ElementTree

from linreg import fit, max_alpha, plot_descent
from tests._plotting.plot_assertions import PlotTestCase
from tests._plotting.svg_parser import SVG_NAMESPACE, parse_panels, parse_pixels
from tests.helpers import run_without_warning
from tests.reference import (
    AREAS,
    PRICES,
    X,
    Y,
    compute_exact_cost,
    compute_exact_solution,
    generate_data,
)

FINAL_LABEL = "fitted line"
SOLUTION_LABEL = "least-squares line"
MIN_COST_LABEL = "minimum cost: "
LINE_PANEL, COST_PANEL, CONTOUR_PANEL = range(3)


def draw_panel(run, index):
    return parse_panels(plot_descent(run))[index]


def parse_intermediate_iterations(panel):
    return list(map(int, re.findall(r"\d+", panel.find_label("after"))))


class TestFigure(PlotTestCase):
    def test_edge_case_runs_give_valid_figures(self):
        for arguments in [
            (X, Y, 0, 0, 0.1, 0),
            (X, Y, 200, 100, 0.1, 5),
            (X, Y, 0, 0, 0.8, 628),  # the next iteration overflows
            (X, Y, 0, 0, 0.001, 100_000),
            ([2], [7], 0, 0, 0.05, 10),
            ([0], [0], 0, 0, 0.05, 10),
            ([1, 2, 3], [5, 5, 5], 0, 0, 0.1),
            ([-1, 1], [1, 3], 0, 0, 1, 3),  # the cost falls to exactly 0
            ([-1, 1], [0, 0], 1, 1, 0.5, 2000),  # the cost underflows
            ([-1, 1], [0, 0], 1e-161, 5e-324, 0.5, 0),
            ([0], [0], -3, 1e-157, 3, 5),  # every cost is below 1e-308
        ]:
            with self.subTest(arguments):
                self.assert_valid_figure(plot_descent(run_without_warning(*arguments)))

    def test_random_runs_give_valid_figures(self):
        rng = random.Random(8)
        for _ in range(60):
            std = 10 ** rng.uniform(-20, 20)
            offset = rng.choice([0, 3, -1e9])
            x, y = generate_data(rng, rng.randint(1, 9), std, offset)
            alpha = max_alpha(x) * rng.choice([1e-6, 0.5, 0.99, 1.5])
            run = run_without_warning(x, y, 3, 5, alpha, rng.choice([0, 9, 300]))
            self.assert_valid_figure(plot_descent(run))

    def test_data_that_fills_the_panel_gives_a_valid_figure(self):
        rng = random.Random(9)
        x, y = ([rng.random() for _ in range(30_000)] for _ in "xy")
        self.assert_valid_figure(plot_descent(run_without_warning(x, y, 0, 0, 0.1, 1)))

    def test_tuple_is_referred_to_plot_history(self):
        with self.assertRaisesRegex(
            TypeError, r"^run .* got tuple.*plot_history\(x, y, p_history\)"
        ):
            plot_descent((200.0, 100.0, [1.0], [(200.0, 100.0)]))

    def test_panels_have_their_exact_titles(self):
        figure = plot_descent(run_without_warning(X, Y, 0, 0, 0.1, 5))
        self.assertEqual(
            [panel.texts[0] for panel in parse_panels(figure)],
            ["Data and fitted line", "Cost vs. iteration", "Contour plot of J(w, b)"],
        )

    def test_headline_text_and_color_follow_the_status(self):
        colors = []
        for alpha, num_iters in (0.5, None), (0.01, 10_000), (0.01, 10), (0.8, 10):
            run = run_without_warning(X, Y, 0, 0, alpha, num_iters)
            root = ElementTree.fromstring(plot_descent(run).svg)
            headline = root.find(SVG_NAMESPACE + "text")
            self.assertEqual(headline.text, repr(run).splitlines()[0])
            colors.append(headline.get("fill"))
        converged, nearly_converged, not_converged, diverging = colors
        self.assertEqual(converged, nearly_converged)
        self.assertEqual(len({converged, not_converged, diverging}), 3)


class TestLinePanel(PlotTestCase):
    def test_fit_is_drawn_in_the_original_units(self):
        panel = draw_panel(fit(AREAS, PRICES), LINE_PANEL)
        examples = [*zip(AREAS, PRICES, strict=True)]
        markers = panel.parse_points(panel.get_data_markers())
        self.assert_points(markers, examples, tolerances=(1, 0.3))
        w, b = compute_exact_solution(AREAS, PRICES)
        for label in FINAL_LABEL, SOLUTION_LABEL:
            self.assert_line(panel.find_one(label), w, b, tolerance=0.3)

    def test_intermediate_lines_match_the_history_and_do_not_overlap(self):
        run = run_without_warning(X, Y, 0, 0, 0.01, 10_000)
        panel = draw_panel(run, LINE_PANEL)
        self.assert_line(panel.find_one("start"), 0, 0, tolerance=1)
        iterations = parse_intermediate_iterations(panel)
        self.assertEqual(len(iterations), 3)
        intermediate_lines = panel.find_all("after")
        for iteration, line in zip(iterations, intermediate_lines, strict=True):
            self.assert_line(line, *run.p_history[iteration - 1], tolerance=1)
        lines = (
            panel.find_one("start"),
            *intermediate_lines,
            panel.find_one(FINAL_LABEL),
        )
        for first, second in combinations(lines, 2):
            self.assertGreater(abs(first[0][1] - second[0][1]), 40)

    def test_diverged_run_does_not_compress_the_data(self):
        for alpha in 0.8, 1000:
            panel = draw_panel(run_without_warning(X, Y, 0, 0, alpha, 10), LINE_PANEL)
            self.assertIn(f"{FINAL_LABEL} (out of view)", panel.legend)
            (_, bottom), (_, top) = parse_pixels(panel.get_data_markers())
            self.assertGreater(bottom - top, 15)

    def test_slowly_diverging_run_shows_its_first_iterations(self):
        panel = draw_panel(run_without_warning(X, Y, 0, 0, 0.62, 30), LINE_PANEL)
        self.assertEqual(parse_intermediate_iterations(panel), [1, 2, 3])

    def test_overshoot_is_shown_on_both_sides_of_the_data(self):
        for start, alpha in ((0, 0), 0.8), ((-100, 450), 1.05 * max_alpha(X)):
            run = run_without_warning(X, Y, *start, alpha, 12)
            panel = draw_panel(run, LINE_PANEL)
            first, second, *_ = parse_intermediate_iterations(panel)
            self.assertEqual((first, second % 2), (1, 0))
            above, below, *_ = panel.find_all("after")
            self.assert_line(above, *run.p_history[0], tolerance=9)
            self.assert_line(below, *run.p_history[second - 1], tolerance=9)
            self.assertGreater(min(f_wb for _, f_wb in above), 500)
            self.assertLess(max(f_wb for _, f_wb in below), 300)


class TestCostPanel(PlotTestCase):
    def test_curve_matches_the_history(self):
        for alpha in 0.001, 0.1, 0.8:  # a linear scale, then two log scales
            run = run_without_warning(X, Y, 0, 0, alpha, 20)
            curve = draw_panel(run, COST_PANEL).find_one("cost")
            self.assertEqual([round(iteration) for iteration, _ in curve], [*range(21)])
            costs = [85_000, *run.J_history]
            for (_, actual), expected in zip(curve, costs, strict=True):
                self.assertAlmostEqual(actual / expected, 1, delta=0.02)

    def test_minimum_cost_line_matches_hand_arithmetic(self):
        x, y = [1.7e12, 1.7e12 + 10, 1.7e12 + 20], [2.46, 3.01, 3.58]
        panel = draw_panel(fit(x, y), COST_PANEL)
        for _, cost in panel.find_one(f"{MIN_COST_LABEL}1.111e-05"):
            self.assertAlmostEqual(cost * 90_000, 1, delta=0.01)

    def test_log_axis_states_a_minimum_of_zero_in_text(self):
        for run in run_without_warning(X, Y, 0, 0, 0.01, 10_000), fit(X, Y):
            panel = draw_panel(run, COST_PANEL)
            self.assertEqual(panel.axis_titles, ["iteration", "cost J (log scale)"])
            self.assertTrue(all(value > 0 for _, value in panel.ticks[1]))
            self.assertIn(f"{MIN_COST_LABEL}0", panel.texts)

    def test_log_axis_states_the_first_zero_cost_in_the_legend(self):
        run = fit(X, Y)
        iteration = run.J_history.index(0) + 1
        label = f"cost, which reaches 0 at iteration {iteration}"
        self.assertEqual(len(draw_panel(run, COST_PANEL).find_one(label)), iteration)


class TestContourPanel(PlotTestCase):
    def test_path_matches_the_history(self):
        run = run_without_warning(X, Y, 30, -50, 0.5, 12)
        panel = draw_panel(run, CONTOUR_PANEL)
        for label, expected in [
            ("path", [run.start, *run.p_history]),
            ("start", [(30, -50)]),
            ("minimum", [(200, 100)]),
            ("end", run.p_history[-1:]),
        ]:
            self.assert_points(panel.find_one(label), expected, tolerances=(0.5, 0.5))

    def test_contour_has_constant_cost_and_the_stated_elongation(self):
        panel = draw_panel(run_without_warning(X, Y, 0, 0, 0.01, 10), CONTOUR_PANEL)
        unclipped = [
            panel.parse_points(polygon)
            for polygon in panel.group.findall(SVG_NAMESPACE + "polygon")
            if all(0 < x < 280 and 0 < y < 280 for x, y in parse_pixels(polygon))
        ]
        contour = max(unclipped, key=max)
        costs = [compute_exact_cost(X, Y, w, b) for w, b in contour]
        self.assertLess(max(costs) / min(costs), 1.02)
        radii = [math.dist(point, (200, 100)) for point in contour]
        self.assertAlmostEqual(max(radii) / min(radii), 6.85, delta=0.1)
        self.assertEqual(panel.texts[1], "true shape: 6.9 times as long as wide")

    def test_stated_elongation_follows_the_scale_of_x(self):
        for x, expected in ([1000, 2000], " 5000 times"), ([-1, 1], "circles"):
            self.assertIn(expected, draw_panel(fit(x, Y), CONTOUR_PANEL).texts[1])

    def test_title_says_unscaled_only_for_fit(self):
        self.assertIn(
            "unscaled x", draw_panel(fit(AREAS, PRICES), CONTOUR_PANEL).texts[0]
        )
        run = run_without_warning(X, Y, 0, 0, 0.1, 5)
        self.assertNotIn("unscaled x", draw_panel(run, CONTOUR_PANEL).texts[0])

    def test_iteration_labels_do_not_overlap(self):
        for fraction in 0.95, 0.999, 1.001, 1.05, 1.4:
            run = run_without_warning(X, Y, 0, 0, fraction * max_alpha(X), 30)
            positions = [
                (float(element.get("x")), float(element.get("y")))
                for element in draw_panel(run, CONTOUR_PANEL).elements
                if (element.text or "").isdigit()
            ]
            self.assertTrue(positions)
            for first, second in combinations(positions, 2):
                self.assertGreater(math.dist(first, second), 20)
