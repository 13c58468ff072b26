import random
import unittest
from statistics import fmean, pstdev

from linreg import fit, standardize
from tests.reference import (
    compute_exact_cost,
    compute_exact_distance,
    compute_exact_solution,
    generate_data,
)


class TestStandardize(unittest.TestCase):
    def test_result_matches_hand_arithmetic(self):
        z, mu, sigma = standardize([2, 4, 4, 4, 5, 5, 7, 9])
        expected_values = [5, 2, -1.5, -0.5, -0.5, -0.5, 0, 0, 1, 2]
        for actual, expected in zip([mu, sigma, *z], expected_values, strict=True):
            self.assertAlmostEqual(actual, expected, places=14)


class TestFit(unittest.TestCase):
    def test_fit_converges_at_any_scale_and_offset(self):
        rng = random.Random(6)

        def rescale_column(values):
            scale = 10 ** rng.uniform(-12, 12)
            offset = rng.choice([-1, 0, 1]) * 10 ** rng.uniform(0, 9)
            return [scale * (value + offset) for value in values]

        for _ in range(300):
            x, y = map(rescale_column, generate_data(rng, rng.randint(2, 20)))
            run = fit(x, y)
            self.assertTrue(run.converged)
            expected_w, _ = compute_exact_solution(x, y)
            self.assertLess(abs(run.w - expected_w), 1e-14 * pstdev(y) / pstdev(x))
            rounding_error = 1e-15 * (abs(run.b) + abs(run.w * fmean(x)))
            distance = compute_exact_distance(x, y, run.w, run.b)
            self.assertLess(distance, 1e-14 * pstdev(y) + rounding_error)

    def test_fit_reaches_full_precision(self):
        self.assertEqual(fit([1, 2], [300, 500])[:2], (200, 100))
        rng = random.Random(8)
        for m in 3, 30, 3000:
            x = [rng.uniform(0, 100) for _ in range(m)]
            y = [2.5 * x_i + rng.gauss(40, 5) for x_i in x]
            solution = compute_exact_solution(x, y)
            for actual, expected in zip(fit(x, y)[:2], solution, strict=True):
                self.assertLess(abs(actual / expected - 1), 1e-13)

    def test_fit_accepts_the_minimum_and_maximum_magnitudes(self):
        run = fit([-1e-99, 0, 1e-99], [-1e50, 1e50, 1e50])
        self.assertAlmostEqual(run.w / 1e149, 1)

    def test_history_is_in_the_original_units(self):
        x, y = generate_data(random.Random(7), 10, std=500, offset=4)
        run = fit(x, y)
        self.assertEqual(run.start, (0, fmean(y)))
        self.assertEqual(run.p_history[-1], (run.w, run.b))
        for cost, (w, b) in zip(run.J_history, run.p_history, strict=True):
            self.assertAlmostEqual(cost, compute_exact_cost(x, y, w, b))

    def test_constant_y_gives_a_horizontal_line(self):
        for value in 0, 0.1, 1e40:
            run = fit([1, 2, 4], [value] * 3)
            self.assertAlmostEqual(run.w, 0, delta=1e-20 * value)
            self.assertEqual(run.b, value)
