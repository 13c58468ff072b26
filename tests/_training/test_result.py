import random
import re
import unittest
from statistics import fmean, pstdev

from linreg import fit, gradient_descent, max_alpha, plot_descent
from tests._training.summary_parser import Cause, Status, parse_summary, summarize_run
from tests._worksheets.worksheet_parser import evaluate_exactly
from tests.helpers import run_without_warning
from tests.reference import (
    X,
    Y,
    compute_exact_cost,
    compute_exact_distance,
    generate_extreme_data,
)


def parse_fitted_lines(run):
    """Return (equation, cost, RMSE) as text, for the fitted line and any solution."""
    return re.findall(r"f\(x\) = (.*), cost (\S+), \D+ (\S+)", repr(run))


class TestSummaryText(unittest.TestCase):
    def test_converged_summary_has_its_exact_text(self):
        self.assertEqual(
            repr(gradient_descent([1, 2], [1, 3], 2, -1, 0.1, 1)),
            "Converged after 1 iteration at alpha = 0.1: "
            "this is the least-squares line.\n"
            "Gradient descent: f(x) = 2*x - 1, cost 0, RMSE 0",
        )

    def test_unconverged_summary_has_its_exact_text(self):
        # The lines differ by 3 and 4, whose root mean square is 3.54.
        run = gradient_descent([0, 0, 1, 1], [2, 4, 3, 5], 0, 0, 0.1, 0)
        self.assertStartsWith(
            repr(run),
            "Not converged after 0 iterations at alpha = 0.1: "
            "RMS distance 3.54 from the least-squares line.\n"
            "Gradient descent: f(x) = 0*x + 0, cost 6.75, RMSE 3.67\n"
            "Least squares:    f(x) = 1*x + 3, cost 0.5, RMSE 1\n",
        )

    def test_other_headlines_have_their_exact_text(self):
        for run, expected in [
            (
                fit(X, Y),
                "Converged after 17 iterations at alpha = 0.9 on the standardized x: "
                "this is the least-squares line.",
            ),
            (
                gradient_descent(X, Y, 0, 0, 0.01, 10_000),
                "Nearly converged after 10,000 iterations at alpha = 0.01: "
                "RMS distance 0.00367 from the least-squares line.",
            ),
            (
                run_without_warning(X, Y, 0, 0, 0.8, 10),
                "Diverging after 10 iterations at alpha = 0.8: the cost is increasing.",
            ),
            (
                gradient_descent([2], [7], 1, 1, 0.125, 1),
                "Stopped after 1 iteration at alpha = 0.125: "
                "x is constant, so there is no unique least-squares line.",
            ),
        ]:
            self.assertEqual(repr(run).splitlines()[0], expected)


class TestSummaryNumbers(unittest.TestCase):
    def test_rounding_error_is_not_shown(self):
        x = [1, 2, 3]
        for y, w in ([2, 4, 6], "2"), ([0.1, 0.2, 0.3], "0.1"):
            expected = f"{w}*x + 0", "0", "0"
            self.assertEqual(parse_fitted_lines(fit(x, y)), [expected])
            converged = gradient_descent(x, y, 0, 0, 0.1)
            self.assertEqual(parse_fitted_lines(converged), [expected])
            unconverged = gradient_descent(x, y, 0, 0, 0.1, 1)
            self.assertEqual(parse_fitted_lines(unconverged)[1], expected)

    def test_small_nonzero_cost_is_shown(self):
        run = fit([1, 2, 3], [1e6, 2e6 + 0.3, 3e6])  # the errors are 0.1, -0.2 and 0.1
        [(_, cost, rmse)] = parse_fitted_lines(run)
        self.assertEqual((cost, rmse), ("0.01", "0.141"))

    def test_converged_run_shows_its_remaining_cost(self):
        run = gradient_descent(X, Y, 200, 100.00002, 0.1, 0)
        self.assertIs(parse_summary(run).status, Status.CONVERGED)
        [(_, cost, rmse)] = parse_fitted_lines(run)
        self.assertEqual((cost, rmse), ("2e-10", "2e-05"))

    def test_equation_has_enough_digits_for_a_large_x(self):
        run = fit([1712345678, 1712345679, 1712345680], [20, 21, 23])
        [(equation, _, _)] = parse_fitted_lines(run)
        self.assertAlmostEqual(eval(equation, {"x": 1712345678}), 119 / 6, places=5)

    def test_diverged_equation_has_four_digits(self):
        equation, _, _ = parse_fitted_lines(run_without_warning(X, Y, 0, 0, 0.8, 320))[
            0
        ]
        self.assertEqual(equation, "-2.422e+79*x - 1.497e+79")

    def test_negative_intercept_is_subtracted(self):
        [(equation, _, _)] = parse_fitted_lines(fit([1, 2], [-3, -5]))
        self.assertEqual(equation, "-2*x - 1")

    def test_printed_values_match_the_attributes(self):
        rng = random.Random(1)
        for _ in range(200):
            x, y = generate_extreme_data(rng)
            alpha = max_alpha(x) * rng.choice([0.01, 0.5, 1.2])
            run = rng.choice([fit(x, y), run_without_warning(x, y, 0, 0, alpha, 30)])
            summary = parse_summary(run)
            self.assertTrue(summary.text.isascii())
            self.assertLessEqual(len(summary.text.splitlines()), 4)

            equation, *numbers = parse_fitted_lines(run)[0]
            for x_i in x:
                rounding_error = 1e-15 * (abs(run.w * x_i) + abs(run.b))
                tolerance = 2e-6 * pstdev(y) + rounding_error
                if summary.status is Status.DIVERGING:  # it has only four digits
                    tolerance += 5e11 * rounding_error
                prediction = eval(equation, {"x": x_i})
                self.assertAlmostEqual(prediction, run.predict(x_i), delta=tolerance)
            cost, rmse = map(evaluate_exactly, numbers)
            exact = compute_exact_cost(x, y, run.w, run.b)
            self.assertLess(abs(cost - exact), 1e-6 * exact + 1e-12 * pstdev(y) ** 2)
            self.assertAlmostEqual(rmse, (2 * cost) ** 0.5, delta=rmse / 190)


class TestStatus(unittest.TestCase):
    def test_nearly_converged_run_shows_both_lines_and_no_advice(self):
        run = gradient_descent(X, Y, 0, 0, 0.01, 10_000)
        equations = [equation for equation, _, _ in parse_fitted_lines(run)]
        self.assertEqual(equations, ["199.9929*x + 100.0116", "200*x + 100"])
        self.assertEqual(len(repr(run).splitlines()), 3)

    def test_run_limited_by_rounding_error_reports_it(self):
        y = [1e12 + 1, 1e12 + 2.5, 1e12 + 3]
        summary = summarize_run([1, 2, 3], y, 0, 0, 0.1, 9000)
        self.assertEqual(summary.causes, {Cause.ROUNDING_ERROR})

    def test_increasing_cost_above_max_alpha_is_diverging(self):
        for num_iters in 1, 10:
            summary = summarize_run(X, Y, 0, 0, 0.8, num_iters)
            self.assertEqual(
                (summary.status, summary.max_alpha), (Status.DIVERGING, 0.583)
            )
            self.assertIn("200*x + 100", summary.text)

    def test_cost_that_has_not_increased_is_not_diverging(self):
        for arguments in [
            ([-5, 0, 5], [25, 0, 25], 0, 0, 0.5, 10),
            (X, Y, 200, 100, 1, 10),
            (X, Y, 0, 0, 1, 0),
        ]:
            with self.assertWarnsRegex(RuntimeWarning, "not increased yet") as caught:
                text = repr(gradient_descent(*arguments))
            self.assertIn(str(caught.warning), text)
            self.assertNotRegex(text, "Diverging|overshoots")

    def test_converged_is_measured_on_the_returned_parameters(self):
        rng = random.Random(2)
        cases = [([1.7e18, 1.700000000001e18], [6.8e18, 6.800000000004e18])]
        for _ in range(60):
            offset = 10 ** rng.uniform(8, 13)
            y = [rng.random() for _ in range(3)]
            cases.append(([offset, offset + 1, offset + 3], y))

        outcomes = set()
        for x, y in cases:
            run = fit(x, y)
            outcomes.add(run.converged)
            distance = compute_exact_distance(x, y, run.w, run.b)
            self.assertEqual(run.converged, distance <= 1e-6 * pstdev(y))
            if not run.converged:
                self.assertTrue(parse_summary(run).recommends_centering)
                centered = ([v - fmean(column) for v in column] for column in (x, y))
                self.assertTrue(fit(*centered).converged)
        self.assertEqual(outcomes, {True, False})

    def test_unconverged_fit_on_a_large_x_reports_rounding_error(self):
        # The alpha of fit is far above max_alpha(x), so it must not be applied to x.
        run = fit([1000, 2000, 4300], [1e14 + 1, 1e14 + 2, 1e14 + 4])
        self.assertEqual(parse_summary(run).causes, {Cause.ROUNDING_ERROR})


class TestDescent(unittest.TestCase):
    def test_predict_accepts_a_number_or_a_sequence(self):
        run = gradient_descent(X, Y, 200, 100, 0.1, 0)
        self.assertEqual(repr(run.predict(3)), "700.0")
        self.assertEqual(run.predict(range(2)), [100, 300])
        with self.assertRaisesRegex(TypeError, "^x .*'3'"):
            run.predict("3")

    def test_rmse_matches_hand_arithmetic_and_the_summary(self):
        run = gradient_descent([1, 2], [1, 7], 0, 0, 0.1, 0)  # the errors are -1 and -7
        self.assertEqual(run.rmse, 5)
        self.assertEqual(parse_fitted_lines(run)[0][2], "5")
        self.assertAlmostEqual(fit([0, 0, 9, 9], [2, 8, 3, 9]).rmse, 3)

    def test_indexing_matches_unpacking(self):
        run = gradient_descent(X, Y, 0, 0, 0.1, 1)
        self.assertEqual((run[0], run[1], run[:2]), (65, 40, (65, 40)))
        self.assertEqual((run[2], run[-1]), ([36731.25], [(65, 40)]))
        with self.assertRaises(IndexError):
            run[4]

    def test_indexing_does_not_copy_the_histories(self):
        run = gradient_descent(X, Y, 0, 0, 0.1, 5)
        self.assertIs(run[2], run.J_history)
        self.assertIs(run[3], run.p_history)

    def test_unpacking_copies_the_histories(self):
        run = gradient_descent(X, Y, 0, 0, 0.1, 5)
        expected = plot_descent(run)
        _, _, J_history, p_history = run
        J_history += [1.0, 2.0]
        p_history.clear()
        self.assertEqual(plot_descent(run), expected)
