"""The decision procedure, which reports only what it has confirmed."""

import random
import unittest

import linreg
from linreg import check, compute_cost, compute_gradient
from tests.check.report_parser import (
    is_timeout,
    parse_hint_subjects,
    parse_iteration_counts,
    parse_mismatches,
)
from tests.check.templates import (
    LOOP,
    SINGLE_STEP_EDITS,
    TERSE,
    ZERO_START_EDITS,
    apply_edits,
    check_edited_descent,
    check_source,
    compile_function,
    patch_fast_clock,
)
from tests.optional_packages import np
from tests.reference import X, Y


class TestCorrectFunctions(unittest.TestCase):
    def test_both_templates_pass(self):
        for templates in LOOP, TERSE:
            for kind, source in templates.items():
                report = check_source(kind, source)
                self.assertEqual((bool(report), report.mistakes), (True, ()))

    def test_library_functions_pass(self):
        self.assertTrue(check.cost(compute_cost, iter(X), dict(enumerate(Y)).values()))
        self.assertTrue(check.gradient(compute_gradient, X, Y))
        self.assertTrue(check.descent(linreg.gradient_descent))

    def test_help_names_the_four_functions_and_no_source_file(self):
        for kind in "cost", "gradient", "step", "descent":
            self.assertIn(f"check.{kind}(function)", check.__doc__)
        self.assertNotIn(".py", check.__doc__)

    def test_generator_of_finite_differences_passes(self):
        def estimate_gradient(x, y, w, b, h=1e-3):
            for dw, db in (h, 0), (0, h):
                above = compute_cost(x, y, w + dw, b + db)
                below = compute_cost(x, y, w - dw, b - db)
                yield (above - below) / (2 * h)

        self.assertTrue(check.gradient(estimate_gradient))

    def test_cost_in_a_one_item_list_passes(self):
        self.assertTrue(check.cost(lambda *args: [compute_cost(*args)]))

    def test_callable_object_is_checked_by_its_call_method(self):
        class ScaledCost:
            def __init__(self, factor):
                self.factor = factor

            def __call__(self, slope, intercept, x, y):
                return self.factor * compute_cost(x, y, slope, intercept)

        self.assertEqual(check.cost(ScaledCost(1), X, Y).mistakes, ())
        self.assertEqual(check.cost(ScaledCost(-1)).mistakes, ("sign",))

    @unittest.skipUnless(np, "needs NumPy")
    def test_vectorized_functions_pass(self):
        def my_cost(x, y, w, b):
            return np.mean((w * x + b - y) ** 2) / 2

        def my_gradient(x, y, w, b):
            return np.c_[x, np.ones(x.size)].T @ (w * x + b - y) / x.size

        def my_descent(x, y, w, b, alpha, steps):
            theta = np.array([w, b])
            for _ in range(steps):
                theta -= alpha * my_gradient(x, y, *theta)
            return theta

        self.assertTrue(check.cost(my_cost))
        self.assertTrue(check.gradient(my_gradient))
        self.assertTrue(
            check.gradient(lambda *args: my_gradient(*args).astype("float32")[:, None])
        )
        self.assertTrue(check.descent(my_descent))
        doubled = check.gradient(lambda *args: 2 * my_gradient(*args))
        self.assertEqual(doubled.mistakes, ("other-cost", "doubled"))

    def test_convention_in_only_one_output_is_a_mistake(self):
        source = apply_edits(LOOP["gradient"], ("dw /", "2 * dw /"))
        report = check_source("gradient", source)
        self.assertEqual(report.mistakes, ("doubled",))
        self.assertEqual(parse_hint_subjects(report), ["dj_dw"])


class TestUnusedParameters(unittest.TestCase):
    def assert_unused(self, report, names):
        self.assertEqual(report.mistakes, ("ignores-data",))
        self.assertEqual(parse_hint_subjects(report), [names])

    def test_overwritten_alpha_is_reported(self):
        # On some test case, these are m*m, m, 2 and 1/2 times the argument.
        for alpha in 0.01, 0.002, 0.0008, 0.0002:
            edit = "    m = ", f"    alpha = {alpha}\n    m = "
            self.assert_unused(check_edited_descent(edit), "alpha")

    def test_global_iteration_count_is_reported(self):
        for iterations in 15, 300:
            edit = "range(num_iters)", "range(iterations)"
            report = check_edited_descent(edit, iterations=iterations)
            self.assert_unused(report, "num_iters")
            self.assertNotRegex(repr(report), r"in \w+ 1,")

    def test_report_uses_the_functions_parameter_names(self):
        report = check_edited_descent(("= w_in, b_in", "= 0, 0"))
        self.assert_unused(report, "w_in and b_in")
        report = check.cost(lambda x, y, slope, b: compute_cost(x, y, 200, b))
        self.assert_unused(report, "slope")

    def test_effect_on_one_test_case_counts_as_use(self):
        def user_function(x, y, w, b):  # only the last test case has a negative b
            return compute_cost(x, y, w, min(b, 0)) + 1

        self.assertEqual(check.cost(user_function).mistakes, ("other-mistake",))

    def test_stopping_rule_does_not_hide_the_effect_of_num_iters(self):
        stop_early = "    return", "        if step == 2: break\n    return"
        report = check_edited_descent(stop_early, ("alpha * db", "alpha * b"))
        self.assertEqual(report.mistakes, ("other-mistake",))

    def test_overflow_reports_no_parameter(self):
        report = check.cost(lambda x, y, w, b: w * 1e308 * 9)
        self.assertEqual(report.mistakes, ("other-mistake",))


class TestConfirmation(unittest.TestCase):
    def test_input_modified_under_only_the_second_binding_is_reported(self):
        def user_function(x, y, p, q):
            cost = compute_cost(x, y, q, p)
            if q == 5:  # the w of a test case
                y[0] = 0
            return cost

        report = check.cost(user_function)
        self.assertEqual(report.mistakes, ("changes-data",))
        self.assertIn("p as b, q as w", repr(report))

    def test_descent_that_returns_its_gradient_has_no_known_mistake(self):
        report = check_edited_descent(("return w, b", "return dw / m, db / m"))
        self.assertEqual((bool(report), report.mistakes), (False, ("other-mistake",)))

    def test_mutation_that_matches_only_the_first_step_is_not_reported(self):
        report = check_edited_descent(("alpha * d", "alpha * 2 / (1 + step) * d"))
        self.assertEqual((bool(report), report.mistakes), (False, ("other-mistake",)))

    def test_mistake_in_w_is_not_attributed_to_b(self):
        recompute_db = "db = sum(w * p + b - q for p, q in zip(x, y)); b = b -"
        report = check_edited_descent((" * x[i]\n", "\n"), ("b = b -", recompute_db))
        self.assertEqual(report.mistakes, ("no-x", "not-simultaneous"))
        self.assertEqual(parse_hint_subjects(report), ["w", "w and b"])

    def test_result_order_is_not_inferred_from_magnitudes(self):
        for order in "w, b", "b, w":
            edits = ("alpha * db", "db"), ("return w, b", f"return {order}")
            report = check_edited_descent(*ZERO_START_EDITS, *edits)
            self.assertEqual(report.mistakes, ("no-alpha",))
            self.assertEqual(parse_hint_subjects(report), ["b"])
            # Each step sets b to the mean of y, 21, minus a small term in w.
            mismatches = parse_mismatches(report)
            self.assertAlmostEqual(mismatches["w"][0], 0.0025, delta=0.0005)
            self.assertAlmostEqual(mismatches["b"][0], 20.95, delta=0.05)
            self.assertRegex(repr(report), f"from w = 0, b = 0, and .* {order}\\.")

    def test_binding_that_known_mistakes_explain_is_reported(self):
        report = check.cost(lambda x, y, a, b: -compute_cost(x, y, b, a))
        self.assertEqual(report.mistakes, ("sign",))
        self.assertIn(" a as b, b as w", repr(report))

    def test_history_alone_is_a_bad_return(self):
        report = check.descent(lambda *args: linreg.gradient_descent(*args).J_history)
        self.assertEqual(report.mistakes, ("bad-return",))


def make_stopping_edits(condition):
    """Return the edits that end LOOP's descent as soon as condition holds."""
    before_loop = "    last = 1e99\n    for step"
    end_of_loop = f"""\
        cost = sum((w * p + b - q) ** 2 for p, q in zip(x, y)) / (2 * m)
        if {condition}: break
        last = cost
    return"""
    return ("    for step", before_loop), ("    return", end_of_loop)


class TestStoppingRules(unittest.TestCase):
    def test_mistake_that_triggers_a_stopping_rule_is_reported(self):
        edits = make_stopping_edits("last - cost < 1e-6")
        report = check_edited_descent(("- alpha", "+ alpha"), *edits)
        self.assertEqual(report.mistakes, ("sign", "step-count"))
        self.assertEqual(parse_iteration_counts(report), (2, 2, 2))

    def test_correct_steps_with_an_incorrect_count_report_only_the_count(self):
        for count, expected in [
            ("1", (1, 1, 1)),
            ("10", (10, 10, 10)),
            ("num_iters // 2", (5, 5, 10)),
            ("num_iters + 1", (11, 11, 21)),
        ]:
            report = check_edited_descent(("range(num_iters)", f"range({count})"))
            self.assertEqual(report.mistakes, ("step-count",))
            self.assertEqual(parse_iteration_counts(report), expected)

    def test_unchanged_parameters_do_not_report_a_count(self):
        report = check_edited_descent(("return w, b", "return w_in, b_in"))
        self.assertEqual(report.mistakes, ("frozen",))

    def test_loop_without_num_iters_is_rejected_before_any_call(self):
        loop_edit = "for step in range(num_iters)", "while not calls.append(1)"
        stop_edits = make_stopping_edits("cost - last < 1e-6")  # stops after one step
        calls = []
        for option in "", ", tol=1e-6", ", delta=1e-6", ", criterion=1e-6", ", decay=0":
            edits = *stop_edits, loop_edit, (", num_iters", option)
            with self.assertRaises(TypeError) as caught:
                check_edited_descent(*edits, calls=calls)
            self.assertRegex(str(caught.exception), r"(?s)check\.step.*num_iters as")
            self.assertNotIn("lambda", str(caught.exception))
        self.assertEqual(calls, [])
        self.assertEqual(check_edited_descent(*stop_edits).mistakes, ("step-count",))

    def test_common_stopping_rules_pass(self):
        for condition in [
            "last - cost < 1e-3",
            "abs(last - cost) < 1e-3 * cost",
            "max(abs(dw), abs(db)) / m < 1e-3",
            "min(abs(dw), abs(db)) / m < 1e-3",
            "max(abs(dw), abs(db)) / m * alpha < 1e-3",
        ]:
            edits = make_stopping_edits(condition)
            self.assertTrue(check_edited_descent(*edits))
            self.assertTrue(check_edited_descent(*edits, *ZERO_START_EDITS))

    def test_two_other_rules_pass_at_the_documented_tolerance(self):
        for step_size in [
            "(alpha * dw / m) ** 2 + (alpha * db / m) ** 2",
            "min(abs(dw), abs(db)) / m * alpha",
        ]:
            edits = make_stopping_edits(f"{step_size} < 1e-3")
            report = check_edited_descent(*edits, *ZERO_START_EDITS)
            self.assertEqual(report.mistakes, ("step-count",))
            edits = make_stopping_edits(f"{step_size} < 1e-5")
            self.assertTrue(check_edited_descent(*edits))
            self.assertTrue(check_edited_descent(*edits, *ZERO_START_EDITS))

    def test_step_with_an_infinite_loop_times_out(self):
        infinite_loop = "for i in range(m):", "i = 0\n        while i < m:"
        source = apply_edits(LOOP["descent"], *SINGLE_STEP_EDITS, infinite_loop)
        with patch_fast_clock():
            report = check_source("step", source)
        self.assertEqual((report.mistakes, is_timeout(report)), (("raises",), True))
        self.assertNotIn("num_iters", repr(report))

    def test_timeout_in_the_repeated_call_is_not_nondeterminism(self):
        calls = []

        def user_function(x, y, w, b):
            calls.append(x)
            while len(calls) > 3:  # one call for each test case
                pass
            return 1

        with patch_fast_clock():
            report = check.cost(user_function)
        self.assertEqual((report.mistakes, is_timeout(report)), (("raises",), True))


class TestInconclusiveResults(unittest.TestCase):
    NONDETERMINISM = "the second time"
    UNKNOWN_START = "Add w and b as parameters"

    def assert_inconclusive(self, report, reason):
        self.assertEqual((bool(report), report.mistakes), (False, ("no-verdict",)))
        self.assertIn(reason, repr(report))
        self.assertEqual(parse_mismatches(report), {})

    def test_random_start_is_nondeterministic(self):
        random_start = "0, 0", "rng.random(), rng.random()"
        edits = *ZERO_START_EDITS, random_start
        report = check_edited_descent(*edits, rng=random.Random(1))
        self.assert_inconclusive(report, self.NONDETERMINISM)
        self.assertNotIn("w = 0", repr(report))

    def test_method_that_keeps_its_parameters_is_nondeterministic(self):
        class Model:
            w = b = 0

            def fit(self, x, y, lr, epochs):
                for _ in range(epochs):
                    dj_dw, dj_db = compute_gradient(x, y, self.w, self.b)
                    self.w -= lr * dj_dw
                    self.b -= lr * dj_db
                return self.w, self.b

        model = Model()
        for _ in range(2):
            self.assert_inconclusive(check.descent(model.fit), self.NONDETERMINISM)

    def test_global_total_is_nondeterministic(self):
        source = apply_edits(LOOP["cost"], ("total = 0", "global total"))
        user_function = compile_function(source, total=0)
        for _ in range(2):
            self.assert_inconclusive(check.cost(user_function), self.NONDETERMINISM)

    def test_exception_in_the_repeated_call_is_nondeterministic(self):
        results = [1, 2, 3]  # one for each test case
        report = check.cost(lambda x, y, w, b: results.pop())
        self.assert_inconclusive(report, f"{self.NONDETERMINISM}, it raises IndexError")

    def test_nonzero_start_is_unknown(self):
        report = check_edited_descent(*ZERO_START_EDITS, ("0, 0", "1, 1"))
        self.assert_inconclusive(report, self.UNKNOWN_START)

    def test_internal_scaling_is_not_reported_as_an_unused_x(self):
        for scaled in "v / max(x)", "(v - min(x)) / (max(x) - min(x))":
            scale_x = "0, 0", f"0, 0; x = [{scaled} for v in x]"
            report = check_edited_descent(*ZERO_START_EDITS, scale_x)
            self.assert_inconclusive(report, self.UNKNOWN_START)

    def test_unused_parameter_is_reported_with_an_unknown_start(self):
        report = check_edited_descent(*ZERO_START_EDITS, ("alpha * ", "0.01 * "))
        self.assertEqual(report.mistakes, ("ignores-data", "no-verdict"))
        self.assertEqual(parse_hint_subjects(report), ["alpha"])
