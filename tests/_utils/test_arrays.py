"""Input in NumPy, pandas and polars containers."""

import io
import unittest
import warnings
from datetime import date

from linreg import compute_cost, fit, gradient_descent, standardize
from tests._utils.input_assertions import (
    DATETIME_PATTERN,
    EMPTY_PATTERN,
    FUNCTIONS_OF_X_AND_Y,
    MISSING_PATTERN,
    NOT_A_NUMBER_PATTERN,
    NOT_A_SEQUENCE_PATTERN,
    SHAPE_PATTERN,
    TOO_LARGE_PATTERN,
    TOO_LONG_PATTERN,
    TWO_VALUES_PATTERN,
    InputTestCase,
)
from tests.optional_packages import np, pd, pl
from tests.reference import X, Y

FLOATS = [100.0, 20.0, 127.0]


@unittest.skipUnless(np, "needs NumPy")
class TestNumPyInput(InputTestCase):
    def test_every_real_dtype_is_equivalent_to_floats(self):
        for code in np.typecodes["AllInteger"] + np.typecodes["Float"] + "O":
            with self.subTest(code):
                values = np.array(FLOATS).astype(code)
                self.assert_equivalent(values.copy, FLOATS)
                self.assert_equivalent(lambda values=values: list(values), FLOATS)

    def test_column_masked_and_bool_arrays_are_equivalent_to_floats(self):
        self.assert_equivalent(lambda: np.array(FLOATS).reshape(-1, 1), FLOATS)
        self.assert_equivalent(lambda: np.ma.array(FLOATS), FLOATS)
        self.assert_equivalent(lambda: np.array([True, False]), [1.0, 0.0])

    def test_scalars_and_one_element_arrays_become_floats(self):
        run = gradient_descent(
            X, Y, np.zeros(1), np.float32(0), np.array(0.01), np.uint8(1)
        )
        self.assertEqual(repr(run.p_history), "[(6.5, 4.0)]")
        self.assertEqual(repr(run.predict(np.uint8(200))), "1304.0")
        self.assertEqual(repr(run.predict(np.array(200))), "1304.0")
        self.assertEqual(repr(run.predict(np.array([200]))), "array([1304.])")

    def test_missing_value_is_rejected(self):
        masked = np.ma.array([1.0, 2.0], mask=[False, True])
        for values in np.array([1, np.nan]), masked, list(masked), masked[:, None]:
            self.assert_rejected(values, ValueError, rf"\[1\]{MISSING_PATTERN}")

    def test_value_above_the_maximum_magnitude_is_rejected(self):
        for value in np.inf, -1e51:
            pattern = rf"\[1\]{TOO_LARGE_PATTERN}"
            self.assert_rejected(np.array([1, value]), ValueError, pattern)

    def test_datetimes_are_rejected(self):
        for dtype in "datetime64[ns]", "timedelta64[ns]", "datetime64[D]":
            dates = np.array([1, 2], dtype)
            for values in dates, list(dates), dates[:, None]:
                self.assert_rejected(values, TypeError, rf"(\[0\])?{DATETIME_PATTERN}")

    def test_text_and_complex_numbers_are_rejected(self):
        pattern = rf"\[0\]{NOT_A_NUMBER_PATTERN}"
        for values in np.array(["1", "2"]), np.array([1, 2j]):
            self.assert_rejected(values, TypeError, pattern)
            self.assert_rejected(list(values), TypeError, pattern)

    def test_invalid_shape_is_rejected(self):
        for values, error_type, pattern in [
            (np.ones((2, 2)), ValueError, rf"{SHAPE_PATTERN} \(2, 2\).*select one col"),
            (np.ones((1, 3)), ValueError, rf"{SHAPE_PATTERN} \(1, 3\)\. Flatten"),
            (np.ones(0), ValueError, EMPTY_PATTERN),
            (np.array(1.0), TypeError, NOT_A_SEQUENCE_PATTERN),
            (np.broadcast_to(1, 10**10), ValueError, TOO_LONG_PATTERN),
        ]:
            self.assert_rejected(values, error_type, pattern)
        with self.assertRaisesRegex(ValueError, f"^w{TWO_VALUES_PATTERN}"):
            compute_cost(X, Y, np.ones(2), 0)


@unittest.skipUnless(pd, "needs pandas")
class TestPandasInput(InputTestCase):
    def test_series_is_read_by_position(self):
        for dtype in "float64", "uint8", "Int64", "Float32", "category", "object":
            series = pd.Series(FLOATS, index=[7, 0, 1]).astype(dtype)
            self.assert_equivalent(series.copy, FLOATS)
            self.assert_equivalent(series.to_frame, FLOATS)
        self.assert_equivalent(lambda: pd.Index(FLOATS), FLOATS)

    def test_column_read_as_text_is_rejected_at_its_marker(self):
        frame = pd.read_csv(io.StringIO("horsepower\n130\n165\n?\n150\n"))
        for values in frame, frame["horsepower"]:
            self.assert_rejected(values, TypeError, r"\[2\] .* got str '\?'")

    def test_predict_and_standardize_return_float64_arrays_for_array_input(self):
        small = np.array(FLOATS, "uint8")
        series = pd.Series(FLOATS, index=[7, 0, 1], dtype="Int64")
        arrays = small, small[:, None], series, series.to_frame(), pd.Index(FLOATS)
        for call in fit(X, Y).predict, lambda x: standardize(x)[0]:
            expected = [10 * value for value in call(FLOATS)]
            for values in arrays:
                actual = call(values)
                self.assertEqual((type(actual), actual.dtype), (np.ndarray, np.float64))
                self.assertEqual((actual * 10).tolist(), expected)
            for values in FLOATS, tuple(small), iter(FLOATS):
                self.assertIs(type(call(values)), list)

    def test_standardize_does_not_modify_an_array_and_must_be_unpacked(self):
        x = np.array(FLOATS)
        self.assertRaisesRegex(
            ValueError, "z, mu, sigma =", fit, standardize(x), FLOATS
        )
        self.assertEqual(x.tolist(), FLOATS)

    def test_columns_of_a_reordered_frame_stay_paired(self):
        frame = pd.DataFrame({"x": [2, 9, 1], "y": [500, 0, 300]}).iloc[[2, 0]]
        self.assertEqual(fit(frame[["x"]], frame.y), fit(X, Y))

    def test_equal_indexes_of_different_dtypes_are_accepted(self):
        x = pd.Series(X, [4, 7])
        y = pd.Series(Y, pd.Index([4, 7], dtype="Int64"))
        self.assertEqual(fit(x, y), fit(X, Y))

    def test_missing_value_advice_keeps_the_rows_paired(self):
        frame = pd.DataFrame({"x": [1, None, 3, 4], "y": [2, 4, None, 8]})
        with self.assertRaisesRegex(ValueError, r"dropna\(\) the DataFrame"):
            fit(frame.x, frame.y)
        with self.assertRaisesRegex(ValueError, "the whole DataFrame") as caught:
            fit(frame.x.dropna(), frame.y.dropna())
        self.assertNotRegex(str(caught.exception), "list|by position")
        self.assertEqual(fit(frame.dropna().x, frame.dropna().y).w, 2)

    def test_different_indexes_are_rejected(self):
        x = pd.Series(X)
        y = pd.Series(Y).sort_values(ascending=False)
        pattern = (
            "^x and y must have the same index, got the labels 0 and 1 at position 0"
        )
        for call in FUNCTIONS_OF_X_AND_Y:
            for values in x, x.to_frame():
                self.assertRaisesRegex(ValueError, pattern, call, values, y)

    def test_missing_value_is_rejected(self):
        for dtype in "float64", "Float64", "Int64", "object":
            values = pd.Series([1, None], dtype=dtype)
            self.assert_rejected(values, ValueError, rf"\[1\]{MISSING_PATTERN}")

    def test_extension_dtypes_are_rejected_without_a_warning(self):
        zoned = pd.date_range("2020-01-01", periods=2, tz="UTC")
        months = pd.period_range("2020-01", periods=2, freq="M")
        with warnings.catch_warnings(action="error"):
            for values in zoned, months, pd.interval_range(0, 2):
                self.assert_rejected(pd.Series(values), TypeError, "")

    def test_datetimes_and_several_columns_are_rejected(self):
        days = pd.Series(pd.date_range("2020-01-01", periods=2))
        for values in days, days.to_frame(), days.dt.tz_localize("UTC"), days.diff():
            self.assert_rejected(values, TypeError, DATETIME_PATTERN)
        self.assert_rejected(pd.DataFrame({"a": X, "b": Y}), ValueError, SHAPE_PATTERN)


@unittest.skipUnless(pl, "needs polars")
class TestPolarsInput(InputTestCase):
    def test_series_and_frames_are_equivalent_to_floats(self):
        for dtype in pl.Float64, pl.UInt8, pl.Decimal(9, 2):
            series = pl.Series(FLOATS).cast(dtype)
            self.assert_equivalent(series.clone, FLOATS)
            self.assert_equivalent(series.to_frame, FLOATS)

    def test_one_element_series_is_a_scalar(self):
        self.assertEqual(compute_cost(X, Y, 200, pl.Series([100])), 0)

    def test_missing_values_dates_and_several_columns_are_rejected(self):
        self.assert_rejected(
            pl.Series([1, None]), ValueError, rf"\[1\]{MISSING_PATTERN}"
        )
        self.assert_rejected(pl.Series([date(2020, 1, 1)]), TypeError, r"\[0\] .*date")
        self.assert_rejected(pl.DataFrame({"a": X, "b": Y}), ValueError, SHAPE_PATTERN)
