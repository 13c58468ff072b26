"""Checks on the caller's own x and y."""

import unittest
import warnings
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import product

import linreg
from linreg import check, compute_cost, compute_gradient
from tests._utils.input_assertions import MISSING_PATTERN
from tests.check.report_parser import (
    is_timeout,
    parse_call,
    parse_conversion,
    parse_data_differences,
    parse_max_alpha,
    parse_mismatches,
)
from tests.check.templates import (
    LOOP,
    SHAPE_EDIT,
    TERSE,
    ZERO_START_EDITS,
    apply_edits,
    compile_function,
    inject_mistakes,
    patch_fast_clock,
)
from tests.helpers import run_without_warning
from tests.optional_packages import np, pd, pl
from tests.reference import X, Y

# Synthetic columns.
YEARS = [2015, 2016, 2017, 2018, 2019, 2020]
TIMESTAMPS = [1_700_000_000 + 60 * i for i in range(6)]
LATITUDES = [51.5001, 51.5012, 51.5019, 51.5033, 51.5041, 51.5058]
LEVELS = [320, 322, 325, 327, 330, 332]
CENTERED = [-1.3, -0.7, -0.1, 0.2, 0.8, 1.1]

ZERO_START_CALL = "your x and y, w = 0, b = 0"
FRACTIONAL_START_CALL = "your x and y, w = -0.5, b = 1.25"
STANDARDIZED_CALL = "your x and y standardized"
ARRAY_CONVERSION = ["x = np.array(x, float).ravel()", "y = np.array(y, float).ravel()"]
INTEGER_PROBLEM = "which allows integer truncation and overflow"


def compute_vectorized_cost(x, y, w, b):
    return np.mean((w * x + b - y) ** 2) / 2


def compute_vectorized_gradient(x, y, w, b):
    error = w * np.asarray(x) + b - y
    return np.mean(error * x), np.mean(error)


def run_vectorized_descent(x, y, w, b, alpha, num_iters):
    for _ in range(num_iters):
        error = w * x + b - y
        w, b = w - alpha * np.mean(error * x), b - alpha * np.mean(error)
    return w, b


def run_vectorized_descent_from_zero(x, y, alpha, num_iters):
    return run_vectorized_descent(x, y, 0, 0, alpha, num_iters)


class TestFailures(unittest.TestCase):
    def check_failing_cost(self, function, x, y):
        """Assert that function fails on x and y without modifying them."""
        original = repr((x, y))
        report = check.cost(function, x, y)
        self.assertEqual((bool(report), report.mistakes), (False, ("own-data",)))
        self.assertEqual(repr((x, y)), original)
        return report

    def assert_conversion_passes(self, report, function, x, y):
        """Execute report's conversion, and assert that function then passes."""
        namespace = {"x": x, "y": y, "np": np, "pd": pd}
        exec("\n".join(parse_conversion(report)), namespace)
        self.assertTrue(check.cost(function, namespace["x"], namespace["y"]))

    def assert_hints(self, function, x, y, *expected):
        """Assert that the report lists just the expected differences, and a fix."""
        report = self.check_failing_cost(function, x, y)
        self.assertEqual(sorted(parse_data_differences(report)), sorted(expected))
        self.assert_conversion_passes(report, function, x, y)
        return report

    @unittest.skipUnless(pd and pl, "needs pandas and polars")
    def test_one_conversion_fixes_any_pair_of_containers(self):
        index = [0, 2, 3, 5, 8, 9]
        builders = [
            list,
            lambda values: [[Decimal(value)] for value in values],
            lambda values: dict.fromkeys(values).keys(),
            lambda values: np.array(values, "i2")[:, None],
            lambda values: pd.Series(values, index, "category"),
            lambda values: pd.DataFrame(values, index),
            lambda values: pl.DataFrame({"column": values}),
        ]
        edits = [
            ("len(x)", "len(x)"),
            SHAPE_EDIT,
            ("[i]", ".iloc[i]"),
            ("len(x)", "len(x) if x else 0"),  # fails on arrays
        ]
        for edit, build_x, build_y in product(edits, builders, builders):
            user_function = compile_function(apply_edits(LOOP["cost"], edit))
            x, y = build_x(YEARS), build_y(LEVELS)
            with self.subTest(edit, x=x, y=y):
                self.assert_conversion_passes(
                    check.cost(user_function, x, y), user_function, x, y
                )

    @unittest.skipUnless(np, "needs NumPy")
    def test_array_code_fails_on_lists(self):
        user_function = compile_function(apply_edits(LOOP["cost"], SHAPE_EDIT))
        hint = "x and y have type list, not numpy.ndarray"
        report = self.assert_hints(user_function, X, Y, hint)
        self.assertEqual(parse_call(report), ZERO_START_CALL)
        self.assertEqual(parse_conversion(report), ARRAY_CONVERSION)

    @unittest.skipUnless(np, "needs NumPy")
    def test_dict_view_and_iterator_are_described_by_their_own_types(self):
        x = dict(enumerate(X)).values()
        report = check.cost(compute_vectorized_cost, x, map(float, Y))
        self.assertEqual(
            parse_data_differences(report),
            [
                "x has type dict_values, not numpy.ndarray",
                "y has type map, not numpy.ndarray",
                "y has been consumed by this check, and must be created again",
            ],
        )
        self.assert_conversion_passes(report, compute_vectorized_cost, x, map(float, Y))

    @unittest.skipUnless(np, "needs NumPy")
    def test_matrix_is_flattened(self):
        self.enterContext(warnings.catch_warnings(action="ignore"))
        x, y = np.matrix(X, float).T, np.matrix(Y, float).T
        self.assert_hints(
            compute_vectorized_cost,
            x,
            y,
            "x and y have type numpy.matrix, not numpy.ndarray",
            "x and y have shape (2, 1), not (2,)",
        )

    @unittest.skipUnless(np, "needs NumPy")
    def test_list_of_small_integer_scalars_fails(self):
        user_function = compile_function(LOOP["cost"])
        x = list(np.array([10, 20], "uint8"))
        with warnings.catch_warnings(action="ignore"):
            self.assert_hints(
                user_function, x, Y, "x has values of type numpy.uint8, not float"
            )

    def test_code_with_a_length_limit_fails_on_longer_data(self):
        def user_function(x, y, w, b):
            return compute_cost(x[:50], y[:50], w, b)

        report = self.check_failing_cost(user_function, range(60), range(60))
        self.assertEqual(parse_conversion(report), [])
        self.assertEndsWith(repr(report), "to flat floats does not fix it.")

    @unittest.skipUnless(pd, "needs pandas")
    def test_series_code_fails_on_an_array(self):
        user_function = compile_function(
            apply_edits(LOOP["cost"], ("len(x)", "x.values.size"))
        )
        x, y = np.array(X, float), pd.Series(Y, dtype=float)
        self.assert_hints(
            user_function, x, y, "x has type numpy.ndarray, not pandas.Series"
        )

    @unittest.skipUnless(np, "needs NumPy")
    def test_timeout_gets_no_hint_on_the_data(self):
        def user_function(x, y, w, b):  # quadratic in m
            total = sum((w * x[i] + b - y[i]) ** 2 for i in range(len(x)) for _ in x)
            return total / (2 * len(x) ** 2)

        with patch_fast_clock():
            report = self.check_failing_cost(
                user_function, np.arange(200), np.arange(200)
            )
        self.assertTrue(is_timeout(report))
        self.assertEqual(parse_data_differences(report) + parse_conversion(report), [])

    def test_loop_fails_on_decimals(self):
        edit = "1 / (2 * m) * total", "total / (2 * m)"
        user_function = compile_function(apply_edits(LOOP["cost"], edit))
        prices = [Decimal("1.5"), Decimal("2.25")]
        problem = "Decimal values, which do not mix with floats"
        for x, y, hint in [
            (prices, Y, f"x has {problem}"),
            (X, prices, f"y has {problem}"),
            (prices, prices, f"x and y have {problem}"),
        ]:
            report = self.assert_hints(user_function, x, y, hint)
            self.assertIn("TypeError", repr(report))
            self.assertNotIn("np.", repr(report))
            self.assertEqual(parse_call(report), FRACTIONAL_START_CALL)

    @unittest.skipUnless(np, "needs NumPy")
    def test_truncation_in_a_copy_of_an_integer_y_fails(self):
        def user_function(x, y, w, b):
            errors = y.copy()
            for i in range(len(x)):
                errors[i] = w * x[i] + b - y[i]
            return sum(error**2 for error in errors) / (2 * len(x))

        # The errors are -1.25, -3.75, -5.25 and -7.75 before truncation.
        x, y = np.array([1.0, 2, 3, 4]), np.array([2, 4, 5, 7])
        report = self.assert_hints(
            user_function,
            x,
            y,
            "x and y have type numpy.ndarray, not list",
            f"y has dtype int64, {INTEGER_PROBLEM}",
        )
        self.assertEqual(parse_mismatches(report), {"J": (10.5, 12.90625)})

    @unittest.skipUnless(np, "needs NumPy")
    def test_truncation_of_large_integers_fails(self):
        def user_function(x, y, w, b, alpha, num_iters):
            for _ in range(num_iters):
                errors = y.copy()
                for i in range(len(x)):
                    errors[i] = w * x[i] + b - y[i]
                w -= alpha * np.dot(errors, x) / len(x)
                b -= alpha * np.mean(errors)
            return w, b

        x = np.arange(1, 7)
        y = np.array([101325, 101324, 101322, 101321, 101319, 101318])
        for x_column in x, x.tolist(), x.astype("f4"):
            self.assertEqual(
                check.descent(user_function, x_column, y).mistakes, ("own-data",)
            )
            self.assertTrue(check.descent(user_function, x_column, y.astype(float)))

        report = check.descent(user_function, x.tolist(), y)
        self.assertEqual(parse_conversion(report), ARRAY_CONVERSION)
        actual, expected = parse_mismatches(report)["w"]
        arguments = x, y, -0.5, 1.25, 0.1 * linreg.max_alpha(x), 10
        self.assertEqual(actual, user_function(*arguments)[0])
        self.assertAlmostEqual(expected, linreg.gradient_descent(*arguments).w)

    @unittest.skipUnless(np, "needs NumPy")
    def test_overflow_in_a_small_integer_dtype_fails(self):
        def user_function(x, y, w, b):
            y_minus_b = np.array(y, float) - b
            return np.mean(w * w * x**2 - 2 * w * x * y_minus_b + y_minus_b**2) / 2

        report = self.assert_hints(
            user_function,
            np.array([850, 1400], "int16"),
            Y,
            f"x has dtype int16, {INTEGER_PROBLEM}",
            "y has type list, not numpy.ndarray",
        )
        self.assertEqual(parse_call(report), FRACTIONAL_START_CALL)
        x = np.array([10, 20], "uint8")
        self.assert_hints(
            compute_vectorized_cost,
            x,
            3 * x,
            f"x and y have dtype uint8, {INTEGER_PROBLEM}",
        )

    @unittest.skipUnless(np, "needs NumPy")
    def test_code_that_modifies_only_arrays_fails(self):
        def user_function(x, y, w, b):
            error = np.asarray(y, float)
            error -= w * np.asarray(x) + b
            return np.mean(error**2) / 2

        for x in X, np.array(X, float):
            report = self.check_failing_cost(user_function, x, np.array(Y, float))
            self.assertIn("modifies x or y", repr(report))
            self.assert_conversion_passes(report, user_function, x, np.array(Y, float))

    @unittest.skipUnless(pd, "needs pandas")
    def test_loop_fails_on_a_filtered_series(self):
        frame = pd.DataFrame({"x": [2016, 2018, 2023], "y": [4e6, 5e6, 9e6]})[1:]
        user_function = compile_function(LOOP["cost"])
        report = self.assert_hints(
            user_function,
            frame.x,
            frame.y,
            "x and y have type pandas.Series, not list",
            f"x has dtype int64, {INTEGER_PROBLEM}",
            "x and y have the index labels [1, 2], not 0 to 1, and [i] selects by "
            "label",
        )
        self.assertIn("KeyError", repr(report))
        self.assertTrue(check.cost(compute_vectorized_cost, frame.x, frame.y))

    @unittest.skipUnless(np, "needs NumPy")
    def test_broadcasting_fails_with_both_shapes(self):
        x, y = np.array([2016.0, 2018, 2023]), np.array([4e6, 5e6, 9e6])
        effect = "so w*x + b - y broadcasts to (3, 3)"
        self.assert_hints(
            compute_vectorized_cost,
            x[:, None],
            y,
            "x has shape (3, 1), not (3,)",
            f"x has shape (3, 1) and y has shape (3,), {effect}",
        )
        self.assert_hints(
            compute_vectorized_cost,
            x,
            y[:, None],
            "y has shape (3, 1), not (3,)",
            f"x has shape (3,) and y has shape (3, 1), {effect}",
        )

    def test_loop_fails_on_a_nested_list_and_its_conversion_needs_no_numpy(self):
        user_function = compile_function(LOOP["cost"])
        report = self.assert_hints(
            user_function, [[1], [2]], Y, "x has shape (2, 1), not (2,)"
        )
        self.assertNotIn("np.", repr(report))

    @unittest.skipUnless(pd, "needs pandas")
    def test_vectorized_code_fails_on_categories(self):
        def user_function(x, y, w, b):
            return compute_vectorized_cost(x.iloc[:], y, w, b)

        x, y = pd.Series(X, dtype="category"), pd.Series(Y, dtype=float)
        hint = "x has dtype category, not float64"
        self.assert_hints(user_function, x, y, hint)

    @unittest.skipUnless(np, "needs NumPy")
    def test_broadcasting_hidden_by_large_terms_fails_when_standardized(self):
        for x, y, dtype in product([YEARS, LATITUDES], [LEVELS, YEARS], [float, "f4"]):
            x, y = np.array(x, dtype)[:, None], np.array(y, dtype)
            for user_function in (
                run_vectorized_descent,
                run_vectorized_descent_from_zero,
            ):
                report = check.descent(user_function, x, y)
                self.assertEqual(report.mistakes, ("own-data",))
                self.assertStartsWith(parse_call(report), STANDARDIZED_CALL)
                actual, expected = parse_mismatches(report)["w"]
                self.assertGreater(abs(actual - expected), 0.5)
                self.assertTrue(check.descent(user_function, x.ravel(), y))

    @unittest.skipUnless(pd, "needs pandas")
    def test_broadcasting_fails_for_nested_lists_arrays_and_frames(self):
        rows = [[year] for year in YEARS]
        for x in rows, np.array(rows), pd.DataFrame(rows):
            report = check.gradient(compute_vectorized_gradient, x, TIMESTAMPS)
            self.assertEqual(report.mistakes, ("own-data",))

    @unittest.skipUnless(pd, "needs pandas")
    def test_descent_that_never_updates_on_a_frame_fails(self):
        # A DataFrame minus a Series is all NaN, and pandas sums NaNs to 0.
        def user_function(x, y, w, b, alpha, num_iters):
            for _ in range(num_iters):
                error = w * x + b - y
                w -= alpha * np.sum(np.sum(error * x)) / len(x)
                b -= alpha * np.sum(np.sum(error)) / len(x)
            return w, b

        frame = pd.DataFrame({"hours": [1, 2, 4], "score": [52, 60, 71]})
        report = check.descent(user_function, frame[["hours"]], frame["score"])
        self.assertEqual(report.mistakes, ("own-data",))
        self.assertStartsWith(parse_call(report), STANDARDIZED_CALL)
        self.assertEqual(parse_mismatches(report)["w"][0], -0.5)
        self.assertTrue(check.descent(user_function, frame["hours"], frame["score"]))

    def test_other_convention_is_also_tested_on_user_data(self):
        ids = "other-cost", "no-mean"
        for kind in LOOP:
            source = inject_mistakes(LOOP, kind, ["no-mean"])
            user_function = compile_function(
                apply_edits(source, ("len(x)", "min(len(x), 50)"))
            )
            check_on = partial(getattr(check, kind), user_function)
            self.assertEqual(
                check_on(range(60), range(60)).mistakes, (*ids, "own-data")
            )
            self.assertEqual(check_on(X, Y).mistakes, ids)

    def test_invalid_data_is_rejected(self):
        self.assertRaisesRegex(TypeError, "^y must", check.cost, compute_cost, X)
        with self.assertRaisesRegex(ValueError, rf"^x\[1\]{MISSING_PATTERN}"):
            check.gradient(compute_gradient, [1, None], Y)


class TestIterationCounts(unittest.TestCase):
    def test_descent_may_stop_early_on_the_original_data(self):
        for statement in "costs.append", "w, b = w -":  # after or before the update
            edit = statement, f"if abs(g) < 1e-3: break\n        {statement}"
            user_function = compile_function(apply_edits(TERSE["descent"], edit))
            self.assertTrue(check.descent(user_function, [1, 2], [1e-5, 3e-5]))

    def test_descent_must_update_on_the_standardized_data(self):
        def user_function(x, y, w, b, alpha, num_iters, limit):
            count = limit if len(x) == 2 else num_iters
            return run_without_warning(x, y, w, b, alpha, count)

        self.assertTrue(check.descent(partial(user_function, limit=1), X, Y))
        report = check.descent(partial(user_function, limit=0), X, Y)
        self.assertEqual(report.mistakes, ("own-data",))
        self.assertStartsWith(parse_call(report), STANDARDIZED_CALL)

    def test_step_must_always_update(self):
        def user_function(x, y, w, b, alpha):
            return (w, b) if len(x) == 2 else run_without_warning(x, y, w, b, alpha, 1)

        self.assertEqual(check.step(user_function, X, Y).mistakes, ("own-data",))
        report = check.step(
            user_function, [-10, 0, 10], [1, 2, 4]
        )  # mean(x**2) is 200/3
        self.assertTrue(report)
        self.assertEqual(parse_max_alpha(report), 0.0299)

    def test_reported_max_alpha_is_for_the_functions_convention(self):
        x, y = [850, 1400, 2100], [150e3, 240e3, 390e3]  # synthetic houses
        for ids in [], ["doubled"], ["no-mean"], ["doubled", "no-mean"]:
            user_function = compile_function(inject_mistakes(LOOP, "descent", ids))
            limit = parse_max_alpha(check.descent(user_function, x, y))
            self.assertLess(abs(user_function(x, y, 0, 0, limit, 3000)[0]), 1e3)
            self.assertGreater(
                abs(user_function(x, y, 0, 0, 1.02 * limit, 3000)[0]), 1e9
            )


class TestStandardization(unittest.TestCase):
    def test_descent_from_zero_gets_1_added_to_y(self):
        y_arguments = []

        def user_function(x, y, alpha, num_iters):
            y_arguments.append(y)
            if x == [-1, 1]:
                return 0, 9
            return run_without_warning(x, y, 0, 0, alpha, num_iters)

        self.assertEqual(
            parse_call(check.descent(user_function, X, Y)),
            f"{STANDARDIZED_CALL} and 1 added to y, alpha = 0.2, num_iters = 10",
        )
        self.assertEqual(y_arguments[-1], [0, 2])

    def test_constant_column_and_any_sequence_type_are_supported(self):
        from_zero = compile_function(apply_edits(LOOP["descent"], *ZERO_START_EDITS))
        for x, y in product([[2, 2], (1, 2), range(2), [Fraction(1, 3), 1]], repeat=2):
            self.assertTrue(check.gradient(compile_function(LOOP["gradient"]), x, y))
            self.assertTrue(check.descent(from_zero, x, y))
        self.assertTrue(check.cost(compute_cost, [Decimal(1), Decimal(2)], Y))

    @unittest.skipUnless(pd, "needs pandas")
    def test_shape_and_index_are_kept(self):
        calls = []

        def user_function(x, y, w, b):
            calls.append((x, y))
            return compute_cost(x, y, w, b)

        x = pd.Series([2010, 2020], index=[7, 3], dtype="f4")
        self.assertTrue(check.cost(user_function, x, np.array([[500], [300]])))
        x, y = calls[-1]
        self.assertEqual((x.to_dict(), x.dtype), ({7: -1, 3: 1}, float))
        self.assertEqual(y.tolist(), [[1], [-1]])

    @unittest.skipUnless(pd, "needs pandas")
    def test_pandas_dtype_without_arithmetic_stays_pandas(self):
        def user_function(x, y, w, b):
            return compute_cost(x.iloc[:], y, w, b)

        categories = pd.Series(YEARS, dtype="category")
        decimals = pd.DataFrame({"year": map(Decimal, YEARS)})
        for x in categories, decimals:
            self.assertTrue(check.cost(user_function, x, LEVELS))

    @unittest.skipUnless(pd, "needs pandas")
    def test_series_of_lists_is_supported(self):
        x = pd.Series([[year] for year in YEARS])
        self.assertTrue(check.cost(compute_cost, x, LEVELS))

    @unittest.skipUnless(pl, "needs polars")
    def test_polars_series_stays_a_series(self):
        def user_function(x, y, w, b):
            return ((w * x + b - y) ** 2).mean() / 2

        self.assertTrue(check.cost(user_function, pl.Series(YEARS), pl.Series(LEVELS)))


class TestTolerances(unittest.TestCase):
    def test_relative_tolerance_is_four_digits(self):
        def user_function(x, y, w, b, deviation):
            return compute_cost(x, y, w, b) * (1 + deviation if len(x) == 2 else 1)

        self.assertTrue(check.cost(partial(user_function, deviation=0.9e-4), X, Y))
        self.assertFalse(check.cost(partial(user_function, deviation=1.1e-4), X, Y))

    def test_correct_code_passes_where_one_derivative_cancels(self):
        x, y = [-0.1, 0.3, -0.2], [0.1, 0.2, -0.3]
        for kind, source in TERSE.items():
            self.assertTrue(getattr(check, kind)(compile_function(source), x, y))

    @unittest.skipUnless(np, "needs NumPy")
    def test_correct_code_passes_where_the_gradient_is_zero(self):
        def take_step(x, y, w, b, alpha):
            return run_vectorized_descent(x, y, w, b, alpha, 1)

        rng = np.random.default_rng(1)
        for m, offset in product([5, 50, 3000], [0, 2000]):
            x = np.sort(rng.normal(offset, 10, m))
            curve = (x - offset) ** 2
            for y in curve - linreg.fit(x, curve).predict(x), -0.5 * x + 1.25:
                self.assertTrue(check.gradient(compute_vectorized_gradient, x, y))
                self.assertTrue(check.step(take_step, x, y))
                self.assertTrue(check.step(take_step, x.astype("f4"), y.astype("f4")))
                self.assertTrue(check.descent(run_vectorized_descent, x, y))

    def test_absolute_tolerance_does_not_hide_a_mistake_on_timestamps(self):
        def user_function(x, y, w, b, alpha):
            factor = 1.01 if x[0] > 1e9 else 1
            return run_without_warning(x, y, w, b, factor * alpha, 1)

        self.assertEqual(
            check.step(user_function, TIMESTAMPS, LEVELS).mistakes, ("own-data",)
        )

    @unittest.skipUnless(np, "needs NumPy")
    def test_correct_code_passes_in_any_order_of_operations(self):
        def divide_then_sum(x, y, w, b):
            terms = (w * x + b - y) / len(x)
            return terms @ x, sum(terms)

        def expand_sums(x, y, w, b):
            x, m = x.astype(float), len(x)
            return (w * x @ x + b * sum(x) - x @ y) / m, (w * sum(x) - sum(y)) / m + b

        columns = YEARS, TIMESTAMPS, LATITUDES, LEVELS, CENTERED
        for x, y in product(map(np.array, columns), repeat=2):
            self.assertTrue(check.gradient(divide_then_sum, x, y))
            self.assertTrue(check.gradient(expand_sums, x, y))
            self.assertTrue(check.descent(run_vectorized_descent, x, y))

    @unittest.skipUnless(np, "needs NumPy")
    def test_correct_code_passes_where_x_and_y_are_uncorrelated(self):
        x = np.linspace(-1e7, 1e7, 100)
        y = (x / 1e7) ** 2
        self.assertTrue(check.gradient(compute_vectorized_gradient, x, y))
        self.assertTrue(check.descent(run_vectorized_descent, x, y))
        self.assertTrue(check.descent(run_vectorized_descent_from_zero, x, y))

    @unittest.skipUnless(pd, "needs pandas")
    def test_correct_code_passes_on_float32(self):
        x, y = np.array(YEARS, "f4"), np.array(LEVELS, "f4")
        self.assertTrue(check.cost(compute_vectorized_cost, x, 1e4 * y))
        for build in np.array, pd.Series:
            self.assertTrue(check.descent(run_vectorized_descent, build(x), build(y)))
        user_function = compile_function(LOOP["descent"])
        self.assertTrue(check.descent(user_function, list(x), LEVELS))
        self.assertTrue(check.descent(user_function, YEARS, list(y)))

    @unittest.skipUnless(np, "needs NumPy")
    def test_correct_code_passes_on_small_integers_beside_float32(self):
        x, y = np.array(LATITUDES, "f4"), np.array(LEVELS, "i2")
        self.assertTrue(check.gradient(compute_vectorized_gradient, x, y))
        self.assertTrue(check.descent(run_vectorized_descent, x, y))

    @unittest.skipUnless(np, "needs NumPy")
    def test_code_that_rounds_its_result_passes(self):
        def user_function(x, y, w, b):
            return np.float32(compute_gradient(x, y, w, b))

        self.assertTrue(check.gradient(user_function, LATITUDES, LEVELS))
        self.assertTrue(
            check.gradient(user_function, np.array(YEARS), np.array(LEVELS))
        )
