"""Pass one input to every public function that takes it, and match its error."""

import unittest

from linreg import (
    by_hand,
    compute_cost,
    compute_gradient,
    fit,
    gradient_descent,
    max_alpha,
    plot_history,
    plot_step,
    standardize,
)
from tests.reference import X, Y

# Each pattern matches one error from the end of the parameter's name.
MISSING_PATTERN = " must be a number, got a missing value"
TOO_LARGE_PATTERN = " must be (finite, got -?inf|at most 1e50 in magnitude, got )"
NOT_A_NUMBER_PATTERN = " must be a (real )?number, got (str|bytes|complex|date|timed)"
NOT_A_SEQUENCE_PATTERN = " must be a sequence of numbers, got "
EMPTY_PATTERN = " must have at least one example"
TOO_LONG_PATTERN = " must have at most 10,000,000 examples"
SINGLE_ROW_PATTERN = " .* got a single row.*Flatten"
TWO_VALUES_PATTERN = " must be one number, got 2 values"
DATETIME_PATTERN = " must be numeric, got dtype (datetime|timedelta)"
SHAPE_PATTERN = " must be one column, got shape"
CONSTANT_PATTERN = " is constant"


def standardize_to_list(x):
    z, mu, sigma = standardize(x)
    return list(map(float, z)), mu, sigma


FUNCTIONS_OF_X = [max_alpha, standardize_to_list]
FUNCTIONS_OF_X_AND_Y = [
    lambda x, y: compute_cost(x, y, 3, 5),
    lambda x, y: compute_gradient(x, y, 3, 5),
    lambda x, y: tuple(gradient_descent(x, y, 3, 5, 1e-6, 2)),
    lambda x, y: tuple(fit(x, y)),
    lambda x, y: by_hand(x, y, 3, 5, 0.1),
    lambda x, y: plot_step(x, y, 3, 5, 0.1).svg,
    lambda x, y: plot_history(x, y, [(3, 5)]).svg,
]


class InputTestCase(unittest.TestCase):
    def assert_equivalent(self, make_column, floats):
        """Assert that make_column() and floats give results of equal value and type."""
        other = [float(i * i) for i in range(len(floats))]
        for call in FUNCTIONS_OF_X_AND_Y:
            self.assertEqual(
                repr(call(make_column(), other)), repr(call(floats, other))
            )
            self.assertEqual(
                repr(call(other, make_column())), repr(call(other, floats))
            )
        for call in FUNCTIONS_OF_X:
            self.assertEqual(repr(call(make_column())), repr(call(floats)))

    def assert_rejected(self, values, error_type, pattern):
        """Assert that values is rejected as x and as y, with the name then pattern."""
        for call in FUNCTIONS_OF_X_AND_Y:
            self.assertRaisesRegex(error_type, "^x" + pattern, call, values, Y)
            self.assertRaisesRegex(error_type, "^y" + pattern, call, X, values)
        for call in FUNCTIONS_OF_X:
            self.assertRaisesRegex(error_type, "^x" + pattern, call, values)
