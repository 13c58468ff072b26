"""Input that is built with the standard library alone."""

import itertools
import math
import subprocess
import sys
import unittest
from array import array
from collections import deque
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction

from linreg import compute_cost, fit, gradient_descent, max_alpha, standardize
from tests._utils.input_assertions import (
    EMPTY_PATTERN,
    FUNCTIONS_OF_X_AND_Y,
    MISSING_PATTERN,
    NOT_A_NUMBER_PATTERN,
    NOT_A_SEQUENCE_PATTERN,
    SINGLE_ROW_PATTERN,
    TOO_LARGE_PATTERN,
    TOO_LONG_PATTERN,
    TWO_VALUES_PATTERN,
    InputTestCase,
)
from tests.reference import X, Y


class CustomNumber:
    def __float__(self):
        return 2.0


class TestValidInput(InputTestCase):
    def test_containers_and_number_types_are_equivalent_to_floats(self):
        for make_column in [
            lambda: (1, 2, 3),
            lambda: range(1, 4),
            lambda: (i for i in [1, 2, 3]),
            lambda: dict.fromkeys([1, 2, 3]).keys(),
            lambda: {"a": 1, "b": 2, "c": 3}.values(),
            lambda: [Fraction(1), Decimal(2), 3],
            lambda: [[1], [2], [3]],
            lambda: [True, 2, 3.0],
            lambda: [1, CustomNumber(), 3],
            lambda: array("B", [1, 2, 3]),
            lambda: deque([1, 2, 3]),
        ]:
            with self.subTest(make_column()):
                self.assert_equivalent(make_column, [1.0, 2.0, 3.0])

    def test_scalars_of_any_number_type_become_floats(self):
        run = gradient_descent(X, Y, Fraction(0), [0], Decimal("0.01"), 1e0)
        self.assertEqual(repr(run.p_history), "[(6.5, 4.0)]")

    def test_maximum_magnitude_does_not_overflow(self):
        cost = compute_cost([1e50, 1e50], [-1e50, 1e50], 1e50, 1e50)
        self.assertAlmostEqual(cost / 5e199, 1)

    def test_input_is_neither_modified_nor_referenced(self):
        x, y = [1.0, 2.0], [300.0, 500.0]
        run = gradient_descent(x, y, 0, 0, 0.01, 5)
        fit(x, y)
        self.assertEqual((x, y), (X, Y))
        summary = repr(run)
        x[0] = y[0] = -9.0
        self.assertEqual(repr(run), summary)


class TestImport(unittest.TestCase):
    def test_import_loads_no_package_and_defers_check(self):
        code = "import sys, linreg; print(*sys.modules)"
        modules = subprocess.check_output([sys.executable, "-c", code], text=True)
        self.assertIn("linreg.cost", modules)
        self.assertNotRegex(modules, "numpy|pandas|linreg.check")

    def test_misspelled_plot_name_gets_a_suggestion(self):
        command = sys.executable, "-E", "-c", "from linreg import plot_decent"
        process = subprocess.run(command, capture_output=True, text=True)
        self.assertRegex(process.stderr, "Did you mean.*plot_descent")


class TestInvalidInput(InputTestCase):
    def test_missing_value_is_rejected(self):
        for value in None, math.nan, Decimal("NaN"):
            self.assert_rejected([1, value], ValueError, rf"\[1\]{MISSING_PATTERN}")

    def test_value_above_the_maximum_magnitude_is_rejected(self):
        for value in math.inf, -math.inf, 1.1e50, -(10**5000), Fraction(10**400):
            self.assert_rejected([1, value], ValueError, rf"\[1\]{TOO_LARGE_PATTERN}")

    def test_value_that_is_not_a_real_number_is_rejected(self):
        for value in "2", b"2", 2j, date(2020, 1, 1), timedelta(1):
            self.assert_rejected([1, value], TypeError, rf"\[1\]{NOT_A_NUMBER_PATTERN}")

    def test_text_column_error_names_the_first_cell_that_float_rejects(self):
        for values, error_type, pattern in [
            (["130", math.nan, "?", "NA"], TypeError, r"\[2\] .* got str '\?'"),
            (["130", None], ValueError, rf"\[1\]{MISSING_PATTERN}"),
            (["130", "165"], TypeError, r"\[0\] .* got str '130'"),
        ]:
            self.assert_rejected(values, error_type, pattern)

    def test_unordered_collection_or_scalar_is_rejected(self):
        for values in {1, 2}, frozenset(X), {1: 1, 2: 2}, "12", b"12", 2, None:
            self.assert_rejected(values, TypeError, NOT_A_SEQUENCE_PATTERN)

    def test_several_columns_are_rejected(self):
        pattern = rf"\[0\]{TWO_VALUES_PATTERN}"
        self.assert_rejected([[1, 2], [3, 4]], ValueError, pattern)

    def test_single_row_is_rejected(self):
        self.assert_rejected([[1, 2]], ValueError, SINGLE_ROW_PATTERN)

    def test_infinite_row_is_rejected_after_two_items(self):
        row = itertools.count()
        with self.assertRaisesRegex(ValueError, f"^x{SINGLE_ROW_PATTERN}"):
            compute_cost([row], [1], 0, 0)
        self.assertEqual(next(row), 2)

    def test_tuple_from_standardize_is_rejected(self):
        self.assert_rejected(standardize(X), ValueError, " .*z, mu, sigma =")

    def test_empty_data_is_rejected(self):
        self.assert_rejected([], ValueError, EMPTY_PATTERN)

    def test_unequal_lengths_are_rejected(self):
        for call in FUNCTIONS_OF_X_AND_Y:
            self.assertRaisesRegex(ValueError, "^x and y .*2 and 3", call, X, [1, 2, 3])

    def test_too_many_examples_are_rejected(self):
        self.assert_rejected([0] * 10_000_001, ValueError, TOO_LONG_PATTERN)
        with self.assertRaisesRegex(ValueError, TOO_LONG_PATTERN):
            max_alpha(itertools.repeat(1.0))

    def test_data_below_the_minimum_magnitude_is_rejected(self):
        self.assertRaisesRegex(ValueError, "^x .*1e-100", fit, [1e-200, 2e-200], Y)
        self.assertRaisesRegex(ValueError, "^y .*1e-100", fit, X, [1e-200, 2e-200])
        with self.assertRaisesRegex(ValueError, "^y .*1e-100"):
            gradient_descent(X, [0, 2e-200], 0, 0, 0.1, num_iters=1)

    def test_invalid_scalar_error_names_the_parameter(self):
        defaults = {"w": 0, "b": 0, "alpha": 0.01, "num_iters": 1}
        for name, values in {
            "w": [math.nan, [1, 2], 1e51],
            "b": [None, math.inf],
            "alpha": [0, -0.1, math.nan],
            "num_iters": [-1, 2.5, 1_000_001, math.inf],
            "print_every": [0, -1, 0.5],
        }.items():
            for value in values:
                with self.assertRaisesRegex(ValueError, f"^{name} "):
                    gradient_descent(X, Y, **defaults | {name: value})
            with self.assertRaisesRegex(TypeError, f"^{name} .*'1'"):
                gradient_descent(X, Y, **defaults | {name: "1"})


class TestErrorMessages(unittest.TestCase):
    def assert_message(self, expected, **arguments):
        defaults = {"x": X, "y": Y, "w": 0, "b": 0, "alpha": 0.01}
        with self.assertRaises((TypeError, ValueError)) as caught:
            gradient_descent(**defaults | arguments)
        self.assertEqual(str(caught.exception), expected)

    def test_each_error_gives_the_parameter_requirement_and_value(self):
        for arguments, expected in [
            ({"x": 0}, "x must be a sequence of numbers, got int 0"),
            ({"x": []}, "x must have at least one example, got 0"),
            ({"x": [1]}, "x and y must have the same length, got 1 and 2"),
            ({"x": [1, math.inf]}, "x[1] must be finite, got inf"),
            ({"x": [1, 2e50]}, "x[1] must be at most 1e50 in magnitude, got 2e+50"),
            ({"x": [1, 2j]}, "x[1] must be a real number, got complex 2j"),
            ({"alpha": -0.1}, "alpha must be greater than 0, got -0.1"),
            ({"b": None}, "b must be a number, got a missing value (None)"),
            (
                {"x": [3, 3]},
                "x is constant (every value is 3), so the slope w is undefined",
            ),
            (
                {"num_iters": 2.5},
                "num_iters must be an integer from 0 to 1,000,000, got 2.5",
            ),
            (
                {"alpha": "0.1"},
                "alpha must be a number, got str '0.1'. Convert text with float()",
            ),
            (
                {"x": ["size", "1"]},
                "x[0] must be a number, got str 'size'. "
                "Convert text with float(), and skip any header or empty cell. "
                "Correct or drop any other row that float() rejects",
            ),
            (
                {"y": [1, math.nan]},
                "y[1] must be a number, got a missing value (nan). Drop that row from "
                "both x and y (in pandas, dropna() the DataFrame)",
            ),
            (
                {"x": [[1, 2], [1, 4]]},
                "x[0] must be one number, got 2 values, [1, 2]. "
                "linreg fits one variable, so select one column. "
                "It needs no column of ones",
            ),
            (
                {"x": [0, -2e-200]},
                "x must have a value of at least 1e-100 in magnitude, "
                "got at most 2e-200. Use smaller units",
            ),
            (
                {"w": 1e60},
                "w must be at most 1e50 in magnitude, got 1e+60. If it grew with each "
                "iteration, either alpha is too large, or a flipped sign makes each "
                "step increase the cost at any alpha",
            ),
        ]:
            self.assert_message(expected, **arguments)
