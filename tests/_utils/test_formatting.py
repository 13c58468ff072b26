import math
import random
import unittest

from linreg._utils.formatting import (
    format_approximate,
    format_number,
    round_within_tolerance,
)


class TestFormatting(unittest.TestCase):
    def test_format_number_matches_expected_literals(self):
        for value, digits, expected in [
            (2058132740.4, 7, "2058132740"),
            (99999.96, 6, "100000"),
            (300.0, 17, "300"),
            (-0.00012345, 3, "-0.000123"),
            (1.25e-5, 7, "1.25e-05"),
            (6.02214e23, 3, "6.02e+23"),
            (-math.inf, 6, "-inf"),
        ]:
            self.assertEqual(format_number(value, digits), expected)

    def test_format_approximate_rounds_integer_digits(self):
        self.assertEqual(format_approximate(1843.2), "1840")

    def test_format_number_round_trips_at_full_precision(self):
        rng = random.Random(1)
        for _ in range(1000):
            exponent = rng.choice([rng.randint(-320, 300), 3, 14])
            value = rng.gauss(0, 1) * 10.0**exponent
            self.assertEqual(float(format_number(value)), value)

    def test_round_within_tolerance_stays_within_tolerance(self):
        rng = random.Random(2)
        for _ in range(1000):
            value = rng.gauss(0, 99)
            tolerance = 10 ** rng.uniform(-18, 3)
            rounded = round_within_tolerance(value, tolerance)
            self.assertLessEqual(abs(rounded - value), tolerance)
