"""The choice of container type, and the number of calls."""

import subprocess
import sys
import unittest
from unittest import mock

from linreg import check
from tests.check.templates import ZERO_START_EDITS, check_edited_descent, check_source
from tests.optional_packages import np, pd


def check_cost_in_subprocess(function_source):
    """Return the verdict as text, then each of numpy and pandas that was imported."""
    code = (
        f"import sys, linreg; print(bool(linreg.check.cost({function_source})), "
        "*(name for name in ['numpy', 'pandas'] if sys.modules.get(name)))"
    )
    return subprocess.check_output([sys.executable, "-c", code], text=True).split()


class TestContainerTypes(unittest.TestCase):
    def test_no_package_is_imported_if_lists_work(self):
        self.assertEqual(check_cost_in_subprocess("linreg.compute_cost"), ["True"])

    def test_array_code_raises_without_numpy(self):
        with mock.patch.dict(sys.modules, numpy=None):
            report = check.cost(lambda x, y, w, b: w * x + b)
        self.assertEqual(report.mistakes, ("raises",))

    @unittest.skipUnless(pd, "needs pandas")
    def test_packages_are_imported_when_needed(self):
        arrays = "lambda x, y, w, b: ((w * x + b - y) ** 2).mean() / 2"
        self.assertEqual(check_cost_in_subprocess(arrays), ["True", "numpy"])
        series = arrays.replace("w * x", "w * x.values").replace("- y", "- y.iloc[:]")
        self.assertEqual(check_cost_in_subprocess(series), ["True", "numpy", "pandas"])

    @unittest.skipUnless(pd, "needs pandas")
    def test_latest_failure_among_containers_is_reported(self):
        def index_list(x, y, w, b):
            x.count(3)
            return x[99]

        no_sum = check.cost(lambda x, y, w, b: (w * x + b - y) ** 2)
        self.assertEqual(no_sum.mistakes, ("bad-return",))
        self.assertIn("'total'", repr(check.cost(lambda x, y, w, b: (w * x).total())))
        self.assertIn("IndexError", repr(check.cost(index_list)))

    @unittest.skipUnless(pd, "needs pandas")
    def test_series_are_tried_after_a_type_error(self):
        def user_function(x, y, w, b):
            frame = pd.concat([x, y], axis=1)
            return ((w * frame[0] + b - frame[1]) ** 2).mean() / 2

        self.assertTrue(check.cost(user_function))

    @unittest.skipUnless(pd, "needs pandas")
    def test_series_are_not_tried_after_other_failures(self):
        for statement in "pass", "x[99]":
            types = set()
            source = f"def user_function(x, y, w, b): types.add(type(x)); {statement}"
            check_source("cost", source, types=types)
            self.assertEqual(types, {list, np.ndarray})


class TestCallCount(unittest.TestCase):
    def count_calls(self, *edits):
        calls = []
        record_call = "    m = ", "    calls.append(1)\n    m = "
        check_edited_descent(*edits, record_call, calls=calls)
        return len(calls)

    def test_correct_descent_is_called_once_for_each_test_case(self):
        self.assertEqual(self.count_calls(), 3)
        b_first = "return w, b", "return b, w"
        self.assertEqual(self.count_calls(*ZERO_START_EDITS, b_first), 3)

    def test_incorrect_descent_is_called_a_few_more_times(self):
        self.assertLessEqual(self.count_calls(("- alpha", "+ alpha")), 6)
        # An unknown mistake adds a call for each parameter.
        self.assertLessEqual(self.count_calls(("alpha * db", "alpha * b")), 12)
