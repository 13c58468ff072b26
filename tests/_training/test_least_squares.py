import math
import random
import unittest
from statistics import pstdev

from linreg import compute_gradient, fit, gradient_descent, max_alpha, standardize
from tests._training.summary_parser import Cause, Status, parse_summary, summarize_run
from tests._utils.input_assertions import CONSTANT_PATTERN
from tests.reference import SALES, YEARS, X, Y, compute_exact_distance, generate_data


class TestMaxAlpha(unittest.TestCase):
    def test_max_alpha_matches_hand_arithmetic(self):
        self.assertAlmostEqual(max_alpha(X), 8 / (7 + math.sqrt(45)), places=14)
        self.assertAlmostEqual(max_alpha([-10, 10]), 0.02, places=14)
        self.assertEqual(max_alpha([0]), 2)

    def test_limit_for_another_cost_is_divided_by_its_scale_factor(self):
        def is_diverging(scale_factor, alpha):
            w = b = 0
            for _ in range(500):
                dj_dw, dj_db = compute_gradient(YEARS[:3], SALES[:3], w, b)
                w -= alpha * scale_factor * dj_dw
                b -= alpha * scale_factor * dj_db
            return abs(w) > 1

        for scale_factor in 2, 3:  # the MSE, and a sum over m = 3
            limit = max_alpha(YEARS[:3]) / scale_factor
            self.assertFalse(is_diverging(scale_factor, 0.99 * limit))
            self.assertTrue(is_diverging(scale_factor, 1.01 * limit))

    def test_descent_converges_just_below_and_diverges_just_above(self):
        rng = random.Random(4)
        for _ in range(15):
            x, y = generate_data(rng, 8, rng.uniform(0.3, 3), rng.uniform(-1, 1))
            below = gradient_descent(x, y, 3, 5, 0.99 * max_alpha(x))
            distance = compute_exact_distance(x, y, below.w, below.b)
            self.assertLess(distance, 2e-10 * pstdev(y))
            with self.assertWarns(RuntimeWarning):
                above = gradient_descent(x, y, 3, 5, 1.01 * max_alpha(x), 600)
            self.assertGreater(above.cost, 1000 * above.J_history[0])
            self.assertFalse(above.converged)


class TestConvergence(unittest.TestCase):
    def test_run_reaches_the_solution_at_any_scale_of_y(self):
        rng = random.Random(5)
        for exponent in range(-45, 46, 5):
            x, y = generate_data(rng, 6, offset=1)
            y = [y_i * 10.0**exponent for y_i in y]
            run = gradient_descent(x, y, 0, 0, max_alpha(x) / 2)
            self.assertTrue(run.converged)
            distance = compute_exact_distance(x, y, run.w, run.b)
            self.assertLess(distance, 2e-10 * pstdev(y))

    def test_flat_cost_is_not_convergence(self):
        for x in YEARS, [1e-9, 2e-9, 3e-9, 4e-9, 5e-9]:
            run = gradient_descent(x, SALES, 0, 0, max_alpha(x) / 2, 100)
            self.assertAlmostEqual(run.J_history[-2], run.cost, places=6)
            self.assertFalse(run.converged)

    def test_run_stops_just_inside_the_target_tolerance(self):
        run = gradient_descent(X, Y, 0, 0, 0.5)
        relative_distance = compute_exact_distance(X, Y, run.w, run.b) / pstdev(Y)
        self.assertTrue(0.5e-10 < relative_distance < 1.01e-10)

    def test_start_at_the_minimum_needs_no_iterations(self):
        self.assertEqual(gradient_descent(X, Y, 200, 100, 0.1).J_history, [])
        x = [1.7e12 + 1000 * year for year in YEARS]
        w, b, _, _ = fit(x, SALES)  # rounding error leaves this outside the target
        for alpha in 1e-25, 1e-35:
            self.assertTrue(gradient_descent(x, SALES, w, b, alpha).converged)

    def test_constant_y_converges_to_a_horizontal_line(self):
        for y in [0] * 3, [5] * 3, [0.3, 0.1 + 0.2, 0.3], [-1e30] * 3:
            run = gradient_descent([1, 2, 3], y, 1, 1, 0.1)
            self.assertAlmostEqual(run.w, 0, delta=1e-9 * max(1, abs(y[0])))
            self.assertAlmostEqual(run.b, y[0], delta=1e-9 * max(1, abs(y[0])))

    def test_y_with_a_large_offset_converges(self):
        for offset in 1e3, 1e6:
            y = [offset + 1, offset + 2.5, offset + 3]
            run = gradient_descent([1, 2, 3], y, 0, 0, 0.1)
            self.assertAlmostEqual(run.w, 1, delta=1e-9 + offset * 1e-13)

    def test_stall_far_from_the_solution_is_not_convergence(self):
        y = [1e14 + 1, 1e14 + 2.5, 1e14 + 3]
        summary = summarize_run([1, 2, 3], y, 0, 0, 0.1)
        self.assertIs(summary.status, Status.CANNOT_CONVERGE)
        self.assertEqual(summary.causes, {Cause.ROUNDING_ERROR})
        self.assertAlmostEqual(fit([1, 2, 3], y).w, 1)

    def test_start_with_no_slow_component_is_not_rejected(self):
        run = gradient_descent([-100, 0, 100], [-200, 0, 200], 0, 0, 1e-4)
        self.assertTrue(run.converged)

    def test_y_proportional_to_a_large_x_stops_at_convergence(self):
        x, y = [1000, 2000, 3000], [200, 400, 600]
        run = gradient_descent(x, y, 0, 0, 1e-7)
        self.assertEqual((len(run.J_history), run.converged), (24, True))
        tolerance = 1e-6 * pstdev(y)
        self.assertLess(compute_exact_distance(x, y, run.w, run.b), tolerance)
        self.assertGreater(compute_exact_distance(x, y, *run.p_history[-2]), tolerance)

    def test_unreachable_target_uses_the_fallback_tolerance(self):
        # Each iteration multiplies the distance by 1 - 1e-6, and std(y) is 1.
        x = y = [-1, 1]
        run = gradient_descent(x, y, 1 + 1.001e-6, 0, 1e-6)
        expected_count = math.log(1.001 / 0.99) / 1e-6
        self.assertAlmostEqual(len(run.J_history), expected_count, delta=2)
        self.assertEqual(gradient_descent(x, y, 1 + 0.999e-6, 0, 1e-6).J_history, [])

    def test_convergence_tolerance_is_independent_of_offset_and_alpha(self):
        for offset in 0, 1e6, 1e11:
            y = [offset - 1, offset + 1]  # std(y) is 1
            for alpha in 1e-9, 0.5:
                for distance in 0.9e-6, 1.1e-6:
                    run = gradient_descent([-1, 1], y, 1 + distance, offset, alpha, 0)
                    self.assertIs(run.converged, distance < 1e-6)


class TestConstantX(unittest.TestCase):
    def test_functions_that_need_a_unique_minimum_reject_it(self):
        for x in [2], [0, 0], [0.1] * 3, [0.3, 0.1 + 0.2, 0.3], [1e40] * 7:
            y = range(len(x))
            self.assertRaisesRegex(ValueError, CONSTANT_PATTERN, standardize, x)
            self.assertRaisesRegex(ValueError, CONSTANT_PATTERN, fit, x, y)
            with self.assertRaisesRegex(ValueError, CONSTANT_PATTERN):
                gradient_descent(x, y, 0, 0, 0.01)

    def test_run_with_num_iters_stops_and_shows_no_solution(self):
        run = gradient_descent([2], [7], 1, 1, 0.125, 1)
        self.assertEqual((run.w, run.b, run.converged), (2, 1.5, False))
        self.assertIs(parse_summary(run).status, Status.STOPPED)
        self.assertEqual(repr(run).count("f(x) ="), 1)
