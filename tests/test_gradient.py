import random
import unittest
from fractions import Fraction
from functools import partial

from linreg import compute_gradient
from tests.reference import X, Y, compute_exact_cost, generate_data


class TestComputeGradient(unittest.TestCase):
    def test_gradient_matches_hand_arithmetic(self):
        # The errors at (3, 5) are -292 and -489.
        self.assertEqual(compute_gradient(X, Y, 3, 5), (-635, -390.5))

    def test_gradient_matches_finite_differences(self):
        rng = random.Random(1)
        for _ in range(100):
            x, y = generate_data(rng, rng.randint(1, 12))
            w, b = Fraction(rng.uniform(-9, 9)), Fraction(rng.uniform(-9, 9))
            J = partial(compute_exact_cost, x, y)

            # A central difference is exact for a quadratic, at any step size.
            dj_dw, dj_db = compute_gradient(x, y, w, b)
            self.assertAlmostEqual(dj_dw, (J(w + 1, b) - J(w - 1, b)) / 2)
            self.assertAlmostEqual(dj_db, (J(w, b + 1) - J(w, b - 1)) / 2)
