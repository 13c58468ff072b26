import random
import unittest

from linreg import compute_cost
from tests.reference import X, Y, compute_exact_cost, generate_data


class TestComputeCost(unittest.TestCase):
    def test_cost_matches_hand_arithmetic(self):
        # The errors at (3, 5) are -292 and -489.
        self.assertEqual(compute_cost(X, Y, 3, 5), (292**2 + 489**2) / 4)

    def test_cost_matches_exact_fractions(self):
        rng = random.Random(1)
        for _ in range(100):
            x, y = generate_data(rng, rng.randint(1, 12))
            w, b = rng.uniform(-9, 9), rng.uniform(-9, 9)
            expected = compute_exact_cost(x, y, w, b)
            self.assertAlmostEqual(compute_cost(x, y, w, b), expected)
