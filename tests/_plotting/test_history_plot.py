import itertools
import math
import random
import re
import unittest
from decimal import Decimal
from fractions import Fraction
from unittest import mock

from linreg import (
    cost,
    descent,
    gradient_descent,
    max_alpha,
    plot_descent,
    plot_history,
)
from tests._plotting.plot_assertions import PlotTestCase
from tests._plotting.svg_parser import parse_panels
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
METHOD_NOTE = "Iteration 0 is the first entry, and J is computed by formula (2)."


def get_panels_svg(figure):
    return figure.svg[figure.svg.index("<g ") :]


class TestPanels(PlotTestCase):
    def test_panels_equal_those_of_plot_descent(self):
        rng = random.Random(1)
        for _ in range(30):
            x, y = generate_data(rng, rng.randint(3, 9), offset=2)
            alpha = max_alpha(x) * rng.choice([0.01, 0.9, 1.05])
            run = run_without_warning(x, y, 3, 5, alpha, rng.choice([0, 1, 30, 700]))
            actual = plot_history(x, y, [run.start, *run.p_history])
            self.assertEqual(get_panels_svg(actual), get_panels_svg(plot_descent(run)))

    def test_first_entry_is_iteration_0_and_costs_match_exact_fractions(self):
        line_panel, cost_panel, contour_panel = parse_panels(
            plot_history(X, Y, HISTORY)
        )
        self.assert_line(line_panel.find_one("start"), 0, 0, tolerance=1)
        self.assert_line(line_panel.find_one("fitted line"), 300, -20, tolerance=1)
        costs = [
            (i, compute_exact_cost(X, Y, *entry)) for i, entry in enumerate(HISTORY)
        ]
        self.assert_points(cost_panel.find_one("cost"), costs, tolerances=(0.01, 50))
        self.assert_points(
            contour_panel.find_one("path"), HISTORY, tolerances=(0.5, 0.5)
        )

    def test_zero_cost_is_stated_in_the_legend(self):
        history = [(0, 0), (200, 101), (200, 100), (200, 100)]
        cost_panel = parse_panels(plot_history(X, Y, history))[1]
        self.assertIn("cost, which reaches 0 by iteration 2", cost_panel.legend)

    def test_long_history_computes_the_cost_of_only_the_drawn_entries(self):
        rng = random.Random(2)
        history = [(rng.gauss(200, 9), rng.gauss(100, 9)) for _ in range(200_000)]
        target = "linreg._plotting.history_plot.compute_cost"
        with mock.patch(target, wraps=cost.compute_cost) as spy:
            figure = plot_history(X, Y, history)
        self.assert_valid_figure(figure)
        path = parse_panels(figure)[2].find_one("path")
        self.assertEqual(spy.call_count, len(path))
        self.assertLess(len(path), 1000)
        self.assert_points(path[-1:], history[-1:], tolerances=(0.1, 0.1))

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
    def test_headline_gives_the_entry_count_and_the_last_rms_distance(self):
        # The last line differs from 200*x + 100 by -20 and 80.
        self.assertEqual(
            plot_history(X, Y, HISTORY).description,
            "History of 3 entries: the last is at RMS distance 58.3 from the "
            f"least-squares line. {METHOD_NOTE}",
        )
        self.assertIn(" of 1 entry: ", plot_history(X, Y, [(0, 0)]).description)

    def test_distance_matches_exact_fractions_on_noisy_data(self):
        x, y = generate_data(random.Random(4), 20)
        description = plot_history(x, y, [(0, 0), (7, -3)]).description
        distance = float(re.search(r"RMS distance (\S+)", description)[1])
        self.assertAlmostEqual(distance / compute_exact_distance(x, y, 7, -3), 1, 2)

    def test_constant_x_has_no_distance(self):
        for history in HISTORY, [*HISTORY, (math.inf, 0)]:
            description = plot_history([2, 2], Y, history).description
            self.assertNotIn("distance", description)

    def test_overflow_is_located_and_earlier_entries_are_drawn(self):
        for value in math.inf, -math.inf, math.nan, 10**400:
            figure = plot_history(X, Y, [*HISTORY, (1e200, 0), (0, value), (1, 1)])
            self.assertEqual(
                figure.description,
                "History of 6 entries: w or b overflowed, or is undefined, at "
                "iteration 4. The plot ends at iteration 2, at RMS distance 58.3 from "
                f"the least-squares line. {METHOD_NOTE}",
            )
            expected = plot_history(X, Y, HISTORY)
            self.assertEqual(get_panels_svg(figure), get_panels_svg(expected))

    def test_finite_entry_too_large_to_draw_is_located(self):
        description = plot_history(X, Y, [*HISTORY, (1e200, 0)]).description
        self.assertIn("overflowed the plot's range at iteration 3.", description)

    def test_diverging_lesson_loop_gives_a_valid_figure(self):
        _, _, _, p_history = descent.gradient_descent(X, Y, 0, 0, 0.8, 2000)
        figure = plot_history(X, Y, p_history)
        self.assert_valid_figure(figure)
        index = next(i for i, (w, _) in enumerate(p_history) if not math.isfinite(w))
        self.assertIn(f"undefined, at iteration {index:,}.", figure.description)

    def test_history_with_no_finite_entry_draws_the_data(self):
        figure = plot_history(X, Y, [(math.nan, 0)] * 3)
        self.assert_valid_figure(figure)
        self.assertIn("at iteration 0. No entry can be drawn.", figure.description)
        line_panel = parse_panels(figure)[0]
        self.assert_line(line_panel.find_one("least-squares"), 200, 100, tolerance=1)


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
        length = "p_history must have from 1 to 1,000,000 entries, got"
        for history, error_type, expected in [
            ([], ValueError, f"{length} 0"),
            (itertools.repeat((0, 0)), ValueError, f"{length} at least 1,000,001"),
            (run.J_history, TypeError, f"{pair} float 36731.25"),
            (run, TypeError, f"{pair} float {run.w}"),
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

    def test_history_accepts_the_maximum_length(self):
        figure = plot_history(X, Y, [(0.0, 0.0)] * 1_000_000)
        self.assertIn("1,000,000 entries", figure.description)
