"""The hint for a function that raises or returns something else."""

import math
import sys
import unittest
from unittest import mock

from linreg import check
from tests.check.templates import (
    LOOP,
    SHAPE_EDIT,
    apply_edits,
    check_edited_descent,
    check_source,
)
from tests.optional_packages import np, pd

NONE_HINT = "return missing"
CARET_HINT = "where ** is meant"
ARRAY_HINT = "x for x[i]"
INDEX_HINT = "range(len(x))"
SHAPE_HINT = "Use len(x), or install NumPy"


def check_edited_cost(*edits, **names):
    return check_source("cost", apply_edits(LOOP["cost"], *edits), **names)


class TestFailureHints(unittest.TestCase):
    def assert_hints(self, report, *expected):
        hints = NONE_HINT, CARET_HINT, ARRAY_HINT, INDEX_HINT, SHAPE_HINT
        self.assertEqual([hint for hint in hints if hint in repr(report)], [*expected])
        self.assertIn(report.mistakes, [("raises",), ("bad-return",)])

    def test_missing_return_gets_the_none_hint(self):
        for kind, source in LOOP.items():
            report = check_source(kind, apply_edits(source, ("return", "_ =")))
            self.assert_hints(report, NONE_HINT)
        for line in "dw, db = helper()", "dw = dw * helper()", "dw = helper().dw":
            edit = "w = w -", f"{line}; w = w -"
            self.assert_hints(
                check_edited_descent(edit, helper=lambda: None), NONE_HINT
            )

    def test_mistake_in_a_history_gets_a_matching_example(self):
        create_history = "    m = ", "    costs = []\n    m = "
        for line, hint, example in [
            ("costs = costs.append(dw)", NONE_HINT, "costs = costs.append(J)"),
            ("costs.append(dw); costs[-2]", INDEX_HINT, "such as costs[-2]"),
            ("costs[step] = dw", INDEX_HINT, "costs[i] = J in place of costs.append"),
        ]:
            report = check_edited_descent(
                create_history, ("w = w -", f"{line}; w = w -")
            )
            self.assert_hints(report, hint)
            self.assertIn(example, repr(report))

    def test_invalid_list_index_gets_the_index_hint(self):
        for indices in "range(m + 1)", "x":
            report = check_edited_cost(("range(m)", indices))
            self.assert_hints(report, INDEX_HINT)
            self.assertNotIn("KeyError", repr(report))

    @unittest.skipUnless(pd, "needs pandas")
    def test_invalid_array_or_series_index_gets_the_index_hint(self):
        for container_edit in SHAPE_EDIT, ("[i]", ".iloc[i]"):
            for indices in "range(m + 1)", "x":
                report = check_edited_cost(container_edit, ("range(m)", indices))
                self.assert_hints(report, INDEX_HINT)

    def test_shape_without_numpy_gets_the_shape_hint(self):
        with mock.patch.dict(sys.modules, numpy=None):
            self.assert_hints(check_edited_cost(SHAPE_EDIT), SHAPE_HINT)

    def test_caret_gets_the_caret_hint(self):
        self.assert_hints(check_edited_cost(("**", "^")), CARET_HINT)

    def test_column_for_a_number_gets_the_array_hint_with_or_without_numpy(self):
        for numpy in np, None:
            for kind, source in LOOP.items():
                for edit in ("w * x[i]", "w * x"), ("y[i]", "y"):
                    with mock.patch.dict(sys.modules, numpy=numpy):
                        report = check_source(kind, apply_edits(source, edit))
                    self.assert_hints(report, ARRAY_HINT)

    @unittest.skipUnless(np, "needs NumPy")
    def test_numpy_errors_get_their_hints(self):
        report = check.cost(lambda x, y, w, b: np.mean((w * x + b - y) ^ 2))
        self.assert_hints(report, CARET_HINT)
        for use in [
            "float(f)",
            "np.zeros(1)[0] = f",
            "f or 0",
            "f'{f:.2f}'",
            "'%f' % f",
            "'%d: %.2f' % (i, f)",
            "round(f)",
        ]:
            report = check_edited_cost(("w * x[i] + b", f"w * x + b; {use}"), np=np)
            self.assert_hints(report, ARRAY_HINT)

    @unittest.skipUnless(pd, "needs pandas")
    def test_pandas_errors_get_their_hints(self):
        for expression, hint in [
            ("(f ^ 2).mean()", CARET_HINT),
            ("(f / 2) ^ y", CARET_HINT),
            ("float(f)", ARRAY_HINT),
            ("math.sqrt(f)", ARRAY_HINT),
            ("f or 0", ARRAY_HINT),
            ("'%f' % f", ARRAY_HINT),
            ("f'{f:.2f}'", ARRAY_HINT),
        ]:
            body = f"f = w * x.iloc[:] + b; return {expression}"
            source = f"def user_function(x, y, w, b): {body}"
            with self.subTest(expression):
                self.assert_hints(check_source("cost", source, math=math), hint)

    @unittest.skipUnless(np, "needs NumPy")
    def test_shape_for_a_length_gets_the_array_hint(self):
        report = check_edited_cost(("len(x)", "x.shape"))
        self.assert_hints(report, ARRAY_HINT)
        self.assertIn("x.shape for x.shape[0]", repr(report))

    def test_other_failures_get_no_hint(self):
        for kind, edit in [
            ("cost", ("* total", "* totl")),
            ("cost", ("y[i]", "y['price']")),
            ("cost", ("w * x", "w[0] * x")),
            ("gradient", ("db / m", "db / m, m")),
        ]:
            self.assert_hints(check_source(kind, apply_edits(LOOP[kind], edit)))
