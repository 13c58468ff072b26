import itertools
import math
import random
import re
import unittest
from decimal import Decimal
from fractions import Fraction
from xml.etree import ElementTree

from linreg import (
    compute_cost,
    descent,
    gradient_descent,
    max_alpha,
    plot_descent,
    plot_history,
)
from tests._plotting.plot_assertions import PlotTestCase
from tests._plotting.svg_parser import SVG_NAMESPACE, parse_panels, parse_pixels
from tests.helpers import run_without_warning
from tests.optional_packages import np, pd, pl
from tests.reference import (
    X,
    Y,
    compute_exact_cost,
    compute_exact_distance,
    generate_data,
    generate_extreme_data,
)

HISTORY = [(0.0, 0.0), (65.0, 40.0), (300.0, -20.0)]
LAST_LINE = "f(x) = 300*x - 20, cost 1700, RMSE 58.3. The cost is J, by formula (2)."
REVERSAL_QUESTION = "Are the entries [b, w]?"
EQUALITY_STATEMENT = "All the entries are equal."


def parse_shapes(figure):
    """Return the pixels of each element, by panel."""
    return [list(map(parse_pixels, panel.elements)) for panel in parse_panels(figure)]


def run_stochastic_descent(x, y, alpha, num_iters):
    rng = random.Random(1)
    w = b = 0
    history = [(w, b)]
    for i in rng.choices(range(len(x)), k=num_iters):
        error = w * x[i] + b - y[i]
        w -= alpha * error * x[i]
        b -= alpha * error
        history.append((w, b))
    return history


class TestSampling(PlotTestCase):
    def assert_true_envelope(self, x, y, history):
        """Assert that the curve has the true range of costs in every two pixels."""
        figure = plot_history(x, y, history)
        self.assert_valid_figure(figure)
        curve = parse_panels(figure)[1].find_one("cost")
        costs = [compute_cost(x, y, w, b) for w, b in history]
        pixel_length = len(history) // 250 + 1
        for start in range(0, len(history), pixel_length):
            stop = start + pixel_length
            low, high = start - pixel_length - 1, stop + pixel_length + 1
            drawn = [cost for index, cost in curve if low <= index <= high]
            nearby = costs[max(low - pixel_length, 0) : high + pixel_length]
            self.assertGreater(max(drawn), 0.98 * max(costs[start:stop]))
            self.assertLess(max(drawn), 1.02 * max(nearby))
            self.assertLess(min(drawn), 1.02 * min(costs[start:stop]))
            self.assertGreater(min(drawn), 0.98 * min(nearby))

    def test_noise_of_a_stochastic_history_does_not_decay(self):
        x, y = generate_data(random.Random(5), 30, offset=2)
        self.assert_true_envelope(x, y, run_stochastic_descent(x, y, 0.04, 5000))

    def test_oscillation_does_not_slow_down(self):
        self.assert_true_envelope(X, Y, [(150, 100), (190, 100)] * 1500)

    def test_spike_is_drawn_at_any_index(self):
        for length, index in (200, 101), (5000, 2500), (5000, 2501), (5003, 4990):
            history = [(190, 100)] * length
            history[index] = 150, 100
            self.assert_true_envelope(X, Y, history)

    def test_cost_spike_is_drawn_where_w_and_b_are_not_extreme(self):
        history = [(160, 160), (240, 40)] * 2500
        history[2501] = 230, 150
        self.assert_true_envelope(X, Y, history)

    def test_path_has_the_extremes_of_w_and_b_where_the_cost_is_not_extreme(self):
        history = [(201, 100), (240, 160)] * 2500  # the costs are 1.25 and 7400
        extremes = [(250, 130), (205, 170), (190, 130), (230, 90)]
        history[2504:2508] = extremes
        path = parse_panels(plot_history(X, Y, history))[2].find_one("path")
        for extreme in extremes:
            self.assertLess(min(math.dist(extreme, point) for point in path), 0.2)

    def test_noisy_history_on_data_that_fills_the_panel_gives_a_valid_figure(self):
        rng = random.Random(2)
        x, y = ([rng.random() for _ in range(30_000)] for _ in "xy")
        history = [(rng.gauss(0, 1), rng.gauss(0, 1)) for _ in range(100_000)]
        figure = plot_history(x, y, history)
        self.assert_valid_figure(figure)
        path = parse_panels(figure)[2].find_one("path")
        self.assert_points(path[-1:], history[-1:], tolerances=(0.1, 0.1))


class TestPanels(PlotTestCase):
    def test_short_run_has_the_shapes_of_plot_descent(self):
        rng = random.Random(1)
        for _ in range(30):
            x, y = generate_data(rng, rng.randint(3, 9), offset=2)
            alpha = max_alpha(x) * rng.choice([0.01, 0.9, 1.05])
            run = run_without_warning(x, y, 3, 5, alpha, rng.choice([0, 1, 30, 99]))
            actual = plot_history(x, y, [run.start, *run.p_history])
            self.assertEqual(parse_shapes(actual), parse_shapes(plot_descent(run)))

    def test_entries_are_drawn_by_index_and_costs_match_exact_fractions(self):
        line_panel, cost_panel, contour_panel = parse_panels(
            plot_history(X, Y, HISTORY)
        )
        self.assert_line(line_panel.find_one("first entry"), 0, 0, tolerance=1)
        self.assert_line(line_panel.find_one("entry 1"), 65, 40, tolerance=1)
        self.assert_line(line_panel.find_one("last entry"), 300, -20, tolerance=1)
        costs = [
            (i, compute_exact_cost(X, Y, *entry)) for i, entry in enumerate(HISTORY)
        ]
        self.assert_points(cost_panel.find_one("cost"), costs, tolerances=(0.01, 50))
        for label, expected in [
            ("path", HISTORY),
            ("first entry", HISTORY[:1]),
            ("last entry", HISTORY[-1:]),
        ]:
            self.assert_points(contour_panel.find_one(label), expected, (0.5, 0.5))

    def test_costs_on_timestamps_match_exact_fractions(self):
        x, y = [1.7e15, 1.7e15 + 10, 1.7e15 + 20], [1, 2, 4]
        history = [(w, 2 - w * x[1]) for w in (0.11, 0.13, 0.17)]
        curve = parse_panels(plot_history(x, y, history))[1].find_one("cost")
        costs = [(i, compute_exact_cost(x, y, *p)) for i, p in enumerate(history)]
        self.assert_points(curve, costs, tolerances=(0.01, 1e-3))

    def test_labels_speak_of_entries_and_not_of_iterations(self):
        figure = plot_history(X, Y, gradient_descent(X, Y, 0, 0, 0.1, 50).p_history)
        line_panel, cost_panel, _ = parse_panels(figure)
        self.assertStartsWith(line_panel.find_label("entries"), "entries 1, 2")
        self.assertEqual(cost_panel.axis_titles[0], "index in p_history")
        self.assertNotRegex(figure.svg, "iteration|start")

    def test_first_zero_cost_is_stated_in_the_legend(self):
        history = [(0, 0), *[(200, 101)] * 2500, *[(200, 100)] * 2500]
        cost_panel = parse_panels(plot_history(X, Y, history))[1]
        self.assertIn("cost, which reaches 0 at entry 2501", cost_panel.legend)

    def test_end_marker_is_on_top_and_differs_in_color_from_the_path(self):
        panel = parse_panels(plot_history(X, Y, HISTORY))[2]
        marker = panel.elements[-1]
        self.assertEqual(marker.attrib, panel.legend["last entry"].attrib)
        colors = marker.get("fill"), marker.get("stroke")
        self.assertNotIn(panel.legend["path"].get("stroke"), colors)

    def test_random_histories_of_any_magnitude_give_valid_figures(self):
        rng = random.Random(3)
        for _ in range(150):
            x, y = rng.choice([generate_extreme_data(rng), ([2, 2], Y), ([0], [0])])
            magnitude = rng.choice([0, 1e-300, 1, 1e60, 1e139, 1e149, 1e300, math.inf])
            history = [
                (rng.gauss(0, 1) * magnitude**fraction, rng.gauss(0, 1) * magnitude)
                for fraction in rng.sample([0, 0.5, 1], rng.randint(1, 3))
            ]
            history = rng.choice([history, [(0, 0), *history]])
            with self.subTest(x=x, y=y, history=history):
                self.assert_valid_figure(plot_history(x, y, history))


class TestHeadline(PlotTestCase):
    def test_description_gives_the_entry_count_and_the_last_line(self):
        # The last line differs from 200*x + 100 by -20 and 80.
        self.assertEqual(
            plot_history(X, Y, HISTORY).description,
            "History of 3 entries: the last is at RMS distance 58.3 from the "
            f"least-squares line. Last entry: {LAST_LINE}",
        )
        self.assertIn(" of 1 entry: ", plot_history(X, Y, [(0, 0)]).description)

    def test_distance_matches_exact_fractions_on_noisy_data(self):
        x, y = generate_data(random.Random(4), 20)
        description = plot_history(x, y, [(0, 0), (7, -3)]).description
        distance = float(re.search(r"RMS distance (\S+)", description)[1])
        self.assertAlmostEqual(distance / compute_exact_distance(x, y, 7, -3), 1, 2)

    def test_constant_x_has_no_distance(self):
        for history in HISTORY, [*HISTORY, (math.inf, 0)], [(0, 0), (0, 200)]:
            description = plot_history([2, 2], Y, history).description
            self.assertNotIn("distance", description)

    def test_overflow_is_located_and_earlier_entries_are_drawn(self):
        for value in math.inf, -math.inf, math.nan, 10**400:
            figure = plot_history(X, Y, [*HISTORY, (1e200, 0), (0, value), (1, 1)])
            self.assertEqual(
                figure.description,
                "History of 6 entries: w or b overflowed, or is undefined, at "
                f"entry 4. The plot ends at entry 2: {LAST_LINE}",
            )
            expected = plot_history(X, Y, HISTORY)
            self.assertEqual(parse_shapes(figure), parse_shapes(expected))
            self.assertIn("last entry drawn", parse_panels(figure)[2].legend)

    def test_line_before_an_overflow_has_four_digits(self):
        figure = plot_history(X, Y, [(1.23456e100, -6.54321e99), (math.inf, 0)])
        self.assertIn("f(x) = 1.235e+100*x - 6.543e+99,", figure.description)

    def test_finite_entry_too_large_to_draw_is_located(self):
        description = plot_history(X, Y, [*HISTORY, (1e200, 0)]).description
        self.assertIn("overflowed the plot's range at entry 3.", description)

    def test_diverging_lesson_loop_gives_a_valid_figure(self):
        _, _, _, p_history = descent.gradient_descent(X, Y, 0, 0, 0.8, 2000)
        figure = plot_history(X, Y, p_history)
        self.assert_valid_figure(figure)
        index = next(i for i, (w, _) in enumerate(p_history) if not math.isfinite(w))
        self.assertIn(f"undefined, at entry {index:,}.", figure.description)

    def test_history_with_no_finite_entry_draws_the_data(self):
        figure = plot_history(X, Y, [(math.nan, 0)] * 3)
        self.assert_valid_figure(figure)
        self.assertIn("at entry 0. No entry can be drawn.", figure.description)
        line_panel = parse_panels(figure)[0]
        self.assert_line(line_panel.find_one("least-squares"), 200, 100, tolerance=1)


class TestHints(PlotTestCase):
    def test_reversed_history_is_questioned_but_drawn_as_given(self):
        p_history = [(0, 0), (101, 200)]
        figure = plot_history(X, Y, p_history)
        self.assertIn(f"is at RMS distance 1. {REVERSAL_QUESTION}", figure.description)
        path = parse_panels(figure)[2].find_one("path")
        self.assert_points(path, p_history, tolerances=(0.5, 0.5))

        namespace = {"p_history": p_history}
        exec(figure.description.split("reverse each one: ")[1], namespace)
        description = plot_history(X, Y, namespace["p_history"]).description
        self.assertIn("f(x) = 200*x + 101,", description)
        self.assertNotIn(REVERSAL_QUESTION, description)

    def test_reversal_must_halve_the_distance_and_make_progress(self):
        for history, expected in [
            ([(0, 0), (130, 200)], False),  # the distance falls from 35.4 to 30
            ([(0, 0), (121, 200)], True),  # from 43.6 to 21
            ([(0, 0), (122, 200)], False),  # from 42.6 to 22
            ([(100, 200), (101, 200)], False),
            ([(100, 200)], False),
            ([(0, 0), (100, 200), (math.inf, 0)], False),
        ]:
            description = plot_history(X, Y, history).description
            self.assertEqual(REVERSAL_QUESTION in description, expected, history)

    def test_converged_run_is_questioned_only_if_reversed(self):
        rng = random.Random(6)
        for _ in range(20):
            x, y = generate_data(rng, 8, offset=1)
            history = gradient_descent(x, y, 0, 0, 0.4 * max_alpha(x)).p_history
            self.assertNotIn("?", plot_history(x, y, history).description)
            figure = plot_history(x, y, [(b, w) for w, b in history])
            self.assertIn(REVERSAL_QUESTION, figure.description)

    def test_equal_entries_are_stated_even_after_an_overflow(self):
        for theta in [0, 0], [100, 200], [math.nan, math.inf]:
            description = plot_history(X, Y, [theta] * 3).description
            self.assertIn(f"{EQUALITY_STATEMENT} Are w and b updated?", description)
            self.assertIn("theta -= ...; history.append(theta)", description)

    def test_one_entry_or_any_different_entry_gets_no_hint(self):
        for history in [(0, 0)], [(0, 0), (0, 1), (0, 0)]:
            description = plot_history(X, Y, history).description
            self.assertNotIn(EQUALITY_STATEMENT, description)

    def test_caption_lines_are_legible_and_above_the_panels(self):
        large = -1.2345678901234567e140
        for history in [(large, large)] * 2, [(0, 0), (100, 200)], HISTORY:
            root = ElementTree.fromstring(plot_history(X, Y, history).svg)
            texts = root.findall(SVG_NAMESPACE + "text")
            self.assertGreater(min(float(text.get("font-size")) for text in texts), 13)
            transform = root.find(SVG_NAMESPACE + "g").get("transform")
            panel_y = float(re.search(r"(\d+)\)", transform)[1])
            self.assertGreater(panel_y - float(texts[-1].get("y")), 60)


class TestInput(unittest.TestCase):
    def assert_equivalent(self, *histories):
        expected = plot_history(X, Y, HISTORY)
        for history in histories:
            self.assertEqual(plot_history(X, Y, history), expected)

    def test_builtin_containers_are_equivalent_and_unmodified(self):
        lists = [[0, 0], [65, 40], [300, -20]]
        self.assert_equivalent(
            lists,
            tuple(HISTORY),
            zip([0, 65, 300], [0, 40, -20], strict=True),
            ((Fraction(w), Decimal(b)) for w, b in HISTORY),
        )
        self.assertEqual(repr(lists), "[[0, 0], [65, 40], [300, -20]]")

    @unittest.skipUnless(pd and pl, "needs pandas and polars")
    def test_arrays_and_frames_are_equivalent(self):
        array = np.array(HISTORY)
        self.assert_equivalent(
            array,
            array.astype(int),
            list(array),
            list(array[:, :, None]),
            [(w, b) for w, b in array],
            [(w, b) for w, b in array.astype("f4")],
            [(row[:1], row[1:]) for row in array],
            pd.DataFrame(array, index=[7, 3, 5]),
            pl.DataFrame(array),
        )

    def test_invalid_history_error_names_it_and_the_value(self):
        run = gradient_descent(X, Y, 0, 0, 0.1, 3)
        pair = "p_history[0] must be a (w, b) pair, got"
        length = "p_history must have from 1 to 1,000,001 entries, got"
        for history, error_type, expected in [
            ([], ValueError, f"{length} 0"),
            (itertools.repeat((0, 0)), ValueError, f"{length} at least 1,000,002"),
            (run.J_history, TypeError, f"{pair} float 36731.25"),
            ([(1, 2, 3)], ValueError, f"{pair} tuple (1, 2, 3)"),
            ([(1, None)], ValueError, f"{pair} tuple (1, None)"),
            ([(1, [2, 3])], ValueError, "p_history[0][1] must be one number, got 2"),
            ([("w", "b")], TypeError, "p_history[0][0] must be a number, got str 'w'"),
            (
                {(1, 2)},
                TypeError,
                "p_history must be a sequence of (w, b) pairs, got set",
            ),
        ]:
            with self.subTest(expected), self.assertRaises(error_type) as caught:
                plot_history(X, Y, history)
            self.assertStartsWith(str(caught.exception), expected)

    def test_two_lists_are_referred_to_zip(self):
        with self.assertRaisesRegex(ValueError, r"pass zip\(w_history, b_history\)$"):
            plot_history(X, Y, ([0, 65, 300], [0, 40, -20]))

    def test_descent_is_referred_to_plot_descent(self):
        pattern = r"^p_history must .* got a Descent. Call plot_descent\(run\)"
        with self.assertRaisesRegex(TypeError, pattern):
            plot_history(X, Y, gradient_descent(X, Y, 0, 0, 0.1, 3))

    def test_history_accepts_the_longest_run_with_its_start(self):
        figure = plot_history(X, Y, [(0.0, 0.0), *[(1.0, 1.0)] * 1_000_000])
        self.assertIn("1,000,001 entries", figure.description)
