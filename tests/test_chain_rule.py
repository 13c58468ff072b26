import math
import random
import unittest
from statistics import fmean

from linreg import compute_gradient
from linreg.chain_rule import derive
from tests._utils.input_assertions import MISSING_PATTERN
from tests.reference import generate_data


class TestDerive(unittest.TestCase):
    def test_values_match_hand_arithmetic(self):
        d = derive(x=2, target=7, m=1, b=1)
        self.assertEqual((d.y, d.u, d.h), (3, -4, 16))
        self.assertEqual((d.dy_dm, d.dy_db, d.du_dy, d.dh_du), (2, 1, 1, -8))
        self.assertEqual((d.dh_dy, d.dh_dm, d.dh_db), (-8, -16, -8))
        self.assertEqual(d.update(0.25), (5, 3))

    def test_derivatives_match_finite_differences(self):
        rng = random.Random(2)
        for _ in range(100):
            x, target, m, b = (rng.uniform(-9, 9) for _ in range(4))
            d = derive(x, target, m, b)
            u = m * x + b - target
            self.assertAlmostEqual(d.dh_dm, ((u + x) ** 2 - (u - x) ** 2) / 2)
            self.assertAlmostEqual(d.dh_db, ((u + 1) ** 2 - (u - 1) ** 2) / 2)

    def test_gradient_is_half_the_mean_derivative(self):
        x, y = generate_data(random.Random(3), 20)
        derivations = [derive(x_i, y_i, 3, 5) for x_i, y_i in zip(x, y, strict=True)]
        dj_dw, dj_db = compute_gradient(x, y, 3, 5)
        self.assertAlmostEqual(dj_dw, fmean(d.dh_dm for d in derivations) / 2)
        self.assertAlmostEqual(dj_db, fmean(d.dh_db for d in derivations) / 2)

    def test_update_with_alpha_1_multiplies_the_error(self):
        before = derive(3, 7, 1, 1)
        self.assertEqual(derive(3, 7, *before.update(1)).u, -19 * before.u)

    def test_invalid_number_error_names_the_parameter(self):
        for name in "x", "target", "m", "b":
            arguments = {"x": 1, "target": 1, "m": 1, "b": 1, name: math.nan}
            with self.assertRaisesRegex(ValueError, f"^{name}{MISSING_PATTERN}"):
                derive(**arguments)
        with self.assertRaisesRegex(ValueError, "^alpha"):
            derive(1, 1, 1, 1).update(0)

    def test_several_examples_are_rejected(self):
        for x, name in ([1, 2], "x"), ([[1, 2]], "x"), (1, "target"):
            with self.assertRaisesRegex(ValueError, f"^{name} .*takes one example"):
                derive(x, [300, 500], 1, 1)
        with self.assertRaisesRegex(ValueError, r"^alpha must be one number, .*\]$"):
            derive(1, 1, 1, 1).update([0.1, 0.01])
