"""The exact text of each kind of report, and the advice in it."""

import re
import unittest

import linreg
from linreg import check, compute_cost
from tests.check.report_parser import parse_call, parse_mismatches
from tests.check.templates import (
    LOOP,
    SINGLE_STEP_EDITS,
    TERSE,
    ZERO_START_EDITS,
    apply_edits,
    check_source,
    compile_function,
    inject_mistakes,
    patch_fast_clock,
)
from tests.helpers import run_without_warning
from tests.optional_packages import np, pd
from tests.reference import X, Y

FIRST_CALL = "With x = [2, 4, 7], y = [31, 13, 19], w = 5, b = 2"


class ReportTestCase(unittest.TestCase):
    def assert_lines(self, report, *expected):
        self.assertEqual(repr(report).splitlines(), [*expected])


class TestCorrectReport(ReportTestCase):
    def test_descent_report_states_what_was_compared(self):
        self.assert_lines(
            check_source("descent", apply_edits(LOOP["descent"], *ZERO_START_EDITS)),
            "user_function is correct.",
            "check compared w and b, but no histories, on synthetic data.",
            "check assumed that it starts from w = 0, b = 0, and returns w, b.",
            "It ran 10 or 20 iterations, so any stopping rule is untested.",
        )

    def test_descent_receives_the_stated_iteration_counts(self):
        counts = set()
        check.descent(lambda *args: counts.add(args[-1]) or run_without_warning(*args))
        self.assertEqual(counts, {10, 20})

    def test_step_report_on_user_data_states_max_alpha(self):
        step = compile_function(apply_edits(LOOP["descent"], *SINGLE_STEP_EDITS))
        self.assert_lines(
            check.step(step),
            "user_function is correct.",
            "check compared w and b on synthetic data.",
        )
        self.assert_lines(
            check.step(step, X, Y),
            "user_function is correct.",
            "check compared w and b on synthetic data and on your data.",
            "On your x, its learning rate must be below 0.583. "
            "If that is slow, standardize x.",
            "Above that, each step overshoots by more than the last, "
            "until w and b are inf or nan.",
        )

    @unittest.skipUnless(pd, "needs pandas")
    def test_report_states_the_required_container(self):
        for length, container in [
            ("x.shape[0]", "NumPy arrays, such as np.array([1, 2])"),
            ("x.values.size", "pandas Series, such as pd.Series([1, 2])"),
        ]:
            report = check_source("cost", apply_edits(LOOP["cost"], ("len(x)", length)))
            self.assertTrue(report)
            self.assertIn(f"It needs {container}", repr(report))


class TestOtherCostReport(ReportTestCase):
    def test_report_has_its_exact_text(self):
        self.assert_lines(
            check_source("cost", inject_mistakes(LOOP, "cost", ["doubled"])),
            "user_function is correct for a different cost function, "
            "the mean squared error (MSE). Divide its result by 2 to get J.",
            "check compared J on synthetic data.",
            "If you meant to use J:",
            "- there is an extra factor of 2. "
            "Does J divide by 2*m, and the gradient by m?",
        )

    def test_gradient_report_says_to_divide_both_results(self):
        source = inject_mistakes(LOOP, "gradient", ["doubled"])
        expected = "Divide its results by 2 to get the gradient of J."
        self.assertIn(expected, repr(check_source("gradient", source)))

    def test_step_report_says_to_divide_the_step(self):
        source = inject_mistakes(LOOP, "descent", ["doubled"])
        report = check_source("step", apply_edits(source, *SINGLE_STEP_EDITS))
        self.assertIn("Divide each step by 2", repr(report))

    def test_stated_divisor_makes_the_function_correct(self):
        for kind in LOOP:
            for ids, cost_name in [
                (["doubled"], "the mean squared error (MSE)"),
                (["no-mean"], "half the sum of squared errors"),
                (["no-mean", "doubled"], "the sum of squared errors (SSE)"),
            ]:
                source = inject_mistakes(LOOP, kind, reversed(ids))
                report = check_source(kind, source)
                self.assertFalse(report)
                self.assertEqual(report.mistakes, ("other-cost", *ids))
                self.assertIn(f", {cost_name}.", repr(report))

                divisor = re.search(r"Divide .*? by (\S+) to get", repr(report))[1]
                fix = {
                    "cost": ("* total", f"* total / ({divisor})"),
                    "gradient": ("return", f"dw /= {divisor}; db /= {divisor}; return"),
                    "descent": ("alpha *", f"alpha / ({divisor}) *"),
                }[kind]
                self.assertTrue(check_source(kind, apply_edits(source, fix)))


class TestIncorrectReport(ReportTestCase):
    def test_report_shows_the_call_and_only_the_incorrect_output(self):
        # The errors are -19, 9 and 18, so the terms of dj_dw are -38, 36 and 126.
        self.assert_lines(
            check_source("gradient", apply_edits(LOOP["gradient"], ("dw +=", "dw ="))),
            "user_function is incorrect.",
            f"{FIRST_CALL} it returns:",
            "    dj_dw = 42, expected 41.33333",
            "- dj_dw: only the last example is used. Is the += outside the loop, or "
            "written as =? Is the sum reset inside the loop, or the index left over "
            "from another loop?",
            "actual:   dj_dw = (w*x[2] + b - y[2])*x[2]/3",
            "expected: dj_dw = ((w*x[0] + b - y[0])*x[0] + (w*x[1] + b - y[1])*x[1] "
            "+ (w*x[2] + b - y[2])*x[2])/3",
        )

    def test_descent_report_gives_the_iteration_counts_and_the_gradient_hint(self):
        source = inject_mistakes(LOOP, "descent", ["no-b", "step-count"])
        self.assertEqual(
            repr(check_source("descent", source)).splitlines()[-3:-1],
            [
                "On the three test cases its results match 9, 9 and 19 iterations, "
                "not 10, 10 and 20.",
                "The mistake may be in the gradient. "
                "If another function computes it, run check.gradient on that function.",
            ],
        )

    def test_modified_input_report_has_its_exact_text(self):
        self.assert_lines(
            check.cost(lambda x, y, w, b: y.clear() or 1),
            "<lambda> is incorrect.",
            "It modifies x or y. Is there an error = y, then error -= ...?",
        )

    def test_report_states_the_inferred_roles_and_result_order(self):
        report = check.gradient(lambda size, y, theta0, theta1: (theta0, 1))
        self.assertEndsWith(
            repr(report),
            "\ncheck interpreted size as x, theta0 as b, theta1 as w, "
            "the first result as b's.",
        )

    @unittest.skipUnless(pd, "needs pandas")
    def test_pasted_call_reproduces_the_outcome(self):
        edits = ("+=", "="), ("range(m)", "x"), ("range(m)", "range(9)"), ("**", "^")
        for length in "len(x)", "x.shape[0]", "x.values.size":
            for edit in edits:
                source = apply_edits(LOOP["cost"], ("len(x)", length), edit)
                namespace = {
                    "user_function": compile_function(source),
                    "np": np,
                    "pd": pd,
                }
                report = check_source("cost", source)
                try:
                    J = eval(f"user_function({parse_call(report)})", namespace)
                except Exception as error:
                    self.assertIn(
                        f"raises {type(error).__name__}: {error}", repr(report)
                    )
                else:
                    self.assertEqual(
                        parse_mismatches(report)["J"][0], float(f"{J:.7g}")
                    )

    def test_pasted_call_uses_the_functions_parameter_names(self):
        flipped_descent = inject_mistakes(LOOP, "descent", ["sign"])
        for kind, source in [
            ("descent", flipped_descent),
            ("descent", inject_mistakes(TERSE, "descent", ["sign"])),  # has callbacks
            ("descent", apply_edits(flipped_descent, *ZERO_START_EDITS)),
            (
                "step",
                "def user_function(c, m, ys, xs, lr): return c + lr, m * xs[0] + ys[0]",
            ),
            ("gradient", inject_mistakes(TERSE, "gradient", ["sign"])),
        ]:
            report = check_source(kind, source)
            namespace = {"user_function": compile_function(source), "linreg": linreg}
            outputs = eval(f"user_function({parse_call(report)})", namespace)[:2]
            reported = [actual for actual, _ in parse_mismatches(report).values()]
            self.assertCountEqual(
                reported, [float(f"{value:.7g}") for value in outputs]
            )


class TestNoResultReport(ReportTestCase):
    def test_exception_report_has_its_exact_text(self):
        self.assert_lines(
            check_source("gradient", "def user_function(x, y, w, b): return 1 / 0"),
            "user_function gave no result.",
            "With x = [2.0, 4.0, 7.0], y = [31.0, 13.0, 19.0], w = 5.0, b = 2.0 it "
            "raises ZeroDivisionError: division by zero",
            "    in user_function, line 1",
        )

    def test_timeout_report_has_its_exact_text(self):
        with patch_fast_clock():
            report = check_source(
                "cost", "def user_function(x, y, w, b):\n  while True: w += 1"
            )
        self.assert_lines(
            report,
            "user_function gave no result.",
            f"{FIRST_CALL} it times out after a second. "
            "Does it have an infinite loop, or is it only slow?",
            "    in user_function, line 2",
        )

    def test_bad_return_report_has_its_exact_text(self):
        self.assert_lines(
            check.gradient(lambda x, y, w, b: "done"),
            "<lambda> gave no result.",
            f"{FIRST_CALL} it returns 'done'",
            "It must return dj_dw, dj_db (two numbers).",
        )

    def test_required_outputs_follow_the_parameter_order(self):
        report = check.gradient(lambda b, m, x, y: None)
        self.assertIn(" return dj_db, dj_dw", repr(report))

    def test_long_return_value_is_truncated_between_words(self):
        report = check.cost(lambda x, y, w, b: "The cost comes to 127.67. " * 9)
        self.assertIn("127.67. The cost ...\n", repr(report))


class TestInconclusiveReport(ReportTestCase):
    def test_nondeterminism_report_has_its_exact_text(self):
        source = apply_edits(LOOP["cost"], ("total = 0", "global total"))
        report = check_source("cost", source, total=0)
        lines = repr(report).splitlines()
        self.assertRegex(lines.pop(3), r"^    the second time, it returns \d+\.\d+$")
        self.assertEqual(
            lines,
            [
                "The check of user_function is inconclusive: "
                "the same call gives different results.",
                f"{FIRST_CALL}:",
                "    the first time, it returns 127.6667",
                "Are its initial values random? Or does it keep state between calls, "
                "in a global variable or in self?",
            ],
        )

    def test_unknown_start_report_has_its_exact_text(self):
        source = apply_edits(LOOP["descent"], *ZERO_START_EDITS, ("0, 0", "1, 1"))
        self.assert_lines(
            check_source("descent", source),
            "The check of user_function is inconclusive: "
            "its initial w and b are unknown.",
            "Its results are not those expected from w = 0, b = 0. "
            "It may start elsewhere, scale x, or have a mistake.",
            "Add w and b as parameters, start from them, and scale x outside it.",
        )


class TestUserDataReport(ReportTestCase):
    def test_failure_on_standardized_data_has_its_exact_text(self):
        # x and y become [-1, 1] and [1, -1]. Sorting y makes the errors 2.75 and -0.25.
        def user_function(x, y, slope, b):
            return compute_cost(x, sorted(y) if x == [-1, 1] else y, slope, b)

        self.assertEqual(
            repr(check.cost(user_function, [2010, 2020], [500, 300])),
            "user_function fails on your data. On synthetic data it is correct.\n"
            "check compared J on synthetic data and on your data.\n"
            "With your x and y standardized, slope = -0.5, b = 1.25 it returns:\n"
            "    J = 1.90625, expected 0.90625\n"
            "Converting x and y to flat floats does not fix it.",
        )

    @unittest.skipUnless(pd, "needs pandas")
    def test_hints_on_a_filtered_frame_have_their_exact_text(self):
        frame = pd.DataFrame(
            {"hours": [1.0, None, 4.0], "score": [52, 60, 71]}
        ).dropna()
        user_function = compile_function(LOOP["cost"])
        self.assertEndsWith(
            repr(check.cost(user_function, frame[["hours"]], frame["score"])),
            "Any of these properties of your data may be the cause:\n"
            "- x has type pandas.DataFrame, not list.\n"
            "- x has shape (2, 1), not (2,).\n"
            "- x and y have the index labels [0, 2], not 0 to 1, and [i] selects by "
            "label.\n"
            "- y has type pandas.Series, not list.\n"
            "- y has dtype int64, which allows integer truncation and overflow.\n"
            "It passes after this conversion:\n"
            "    x = np.array(x, float).ravel()\n"
            "    y = np.array(y, float).ravel()",
        )


class TestMistakeIds(unittest.TestCase):
    def test_ids_are_plain_strings(self):
        for function in (
            lambda *args: 2 * compute_cost(*args),
            lambda *args: -compute_cost(*args),
            lambda *args: None,
        ):
            self.assertEqual(set(map(type, check.cost(function).mistakes)), {str})
