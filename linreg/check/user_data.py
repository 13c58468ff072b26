"""Test a function that passes the synthetic test cases on the caller's x and y."""

import math
from copy import deepcopy
from itertools import islice
from typing import NamedTuple

from linreg._training.least_squares import CostHessian, Parameters, compute_mean_and_std
from linreg._utils.arrays import INTEGER_DTYPES, ArrayLike, get_dtype_name
from linreg._utils.formatting import estimate_rounding_error, format_number
from linreg._utils.validation import is_nested, validate_column, validate_examples
from linreg.check import messages
from linreg.check.cases import CallArguments
from linreg.check.comparison import CostConvention, compute_expected_outputs
from linreg.check.data_hints import format_conversion, list_differences
from linreg.check.execution import (
    LIST_CONTAINER,
    BoundFunction,
    CallFailure,
    CallOutcome,
)
from linreg.check.specs import COST_SPEC, DESCENT_SPEC, Role
from linreg.check.timeout import TimedOut
from linreg.check.trials import iter_container_types

RELATIVE_TOLERANCE = 1e-4  # between actual and expected, which float32 can meet
INTEGER_TOLERANCE = 1e-12  # relative, between the results on integers and on floats
FLOAT32_ERROR_RATIO = 2**29  # of its rounding error to that of float64

ITERATION_COUNT = 10
TEST_ALPHA_FRACTION = 0.1  # the alpha of each call, as a fraction of its limit

ZERO_START = (0, 0)  # ints, which do not promote a small integer dtype
FRACTIONAL_START = (-0.5, 1.25)  # predicts a non-integer for every integer x


class UserData(NamedTuple):
    """The caller's x and y, as validated lists and in their original containers."""

    x: list[float]
    y: list[float]
    original_x: ArrayLike
    original_y: ArrayLike
    description: str = "your x and y"  # for reports


class UserDataResult(NamedTuple):
    """The result of testing a function on user data."""

    failure_lines: list[str]  # empty if it passed
    max_alpha: float  # for the function's cost convention
    has_timed_out: bool


def validate_user_data(x: object, y: object) -> UserData | None:
    """Return x and y as UserData, or None if neither was given."""
    if x is None and y is None:
        return None
    return UserData(*validate_examples(x, y), x, y)


def check_user_data(
    function: BoundFunction, convention: CostConvention, data: UserData
) -> UserDataResult:
    """Test function, which is correct under convention, on data."""
    result = _run_calls(function, convention, data)
    if result.failure_lines and not result.has_timed_out:
        result.failure_lines.extend(_list_data_hints(function, convention, data))
    return result


def _run_calls(
    function: BoundFunction, convention: CostConvention, data: UserData
) -> UserDataResult:
    """Call function on data, and stop at the first incorrect outcome."""
    tester = _Tester(function, convention, data)
    max_alpha = tester.max_alpha
    # ZERO_START detects exceptions, index labels and integer overflow. FRACTIONAL_START
    # detects what zeros hide, such as truncation. On unscaled data, a stopping rule may
    # correctly fire before the first iteration.
    failure_lines = (
        tester.describe_mismatch(ZERO_START, min_iteration_count=0)
        or tester.describe_mismatch(FRACTIONAL_START, min_iteration_count=0)
        or tester.describe_integer_mismatch()
    )
    if not failure_lines:
        # Standardized data has no large terms to hide broadcasting or misaligned rows.
        # The start is far from its minimum, so a descent must update w or b.
        tester = _Tester(function, convention, _standardize_data(data, function))
        failure_lines = tester.describe_mismatch(
            FRACTIONAL_START, min_iteration_count=1
        )
    return UserDataResult(failure_lines, max_alpha, tester.has_timed_out)


def _list_data_hints(
    function: BoundFunction, convention: CostConvention, data: UserData
) -> list[str]:
    """List what may make function fail on data, then a conversion that passes."""
    x, y = data.original_x, data.original_y
    lines = list_differences(function.container, x, y, len(data.x))
    if lines:
        lines.insert(0, "Any of these properties of your data may be the cause:")

    containers = [function.container]
    has_array = hasattr(x, "shape") or hasattr(y, "shape")
    if function.container is LIST_CONTAINER and has_array:
        # The caller's other code may need arrays, so prefer them to lists.
        containers = list(islice(iter_container_types(), 2))[::-1]
    for container in containers:
        build = container.build
        converted = UserData(data.x, data.y, build(data.x), build(data.y))
        if not _run_calls(function, convention, converted).failure_lines:
            return [
                *lines,
                "It passes after this conversion:",
                format_conversion(container, "x", x),
                format_conversion(container, "y", y),
            ]
    return [*lines, "Converting x and y to flat floats does not fix it."]


class _Tester:
    """Calls one function on one data set, and describes any incorrect result."""

    def __init__(
        self, function: BoundFunction, convention: CostConvention, data: UserData
    ) -> None:
        self._function = function
        self._convention = convention
        self._data = data
        self._scale_factor = convention.compute_scale_factor(len(data.x))
        self.max_alpha = CostHessian(data.x).max_alpha / self._scale_factor
        self.has_timed_out = False

    def describe_mismatch(
        self, start: Parameters, min_iteration_count: int
    ) -> list[str]:
        """Call the function from start, and describe the outcome if it is incorrect."""
        arguments = self._make_arguments(start)
        outcome = self._function.call_with_data(*_copy_data(self._data), arguments)
        if self._matches_expected(outcome, min_iteration_count):
            return []
        if isinstance(outcome, CallFailure):
            self.has_timed_out = isinstance(outcome.cause, TimedOut)
        details = messages.format_mismatches(self._function, outcome, self._convention)
        return [f"{self._format_call(outcome)} {details}"]

    def describe_integer_mismatch(self) -> list[str]:
        """Describe any difference between the results on integers and on float copies.

        RELATIVE_TOLERANCE hides the truncation of large integers. Both calls get any
        float32 column as float64, so that only an integer dtype can make them differ.
        """
        if not _has_dtype(self._data, INTEGER_DTYPES):
            return []
        arguments = self._make_arguments(FRACTIONAL_START)
        integer_data = _cast_to_float64(self._data, ("float",))
        float_data = _cast_to_float64(self._data, ("float", *INTEGER_DTYPES))
        on_integers = self._function.call_with_data(*integer_data, arguments)
        on_floats = self._function.call_with_data(*float_data, arguments)
        if isinstance(on_integers, CallFailure) or isinstance(on_floats, CallFailure):
            return []  # it may require the original dtypes, on which it was correct

        tolerance = INTEGER_TOLERANCE * math.hypot(*on_floats.outputs)
        tolerance += self._estimate_output_error(arguments, len(self._data.x))
        if math.dist(on_integers.outputs, on_floats.outputs) <= tolerance:
            return []
        lines = [f"{self._format_call(on_integers)} returns:"]
        names = self._function.spec.output_names
        rows = zip(names, on_integers.outputs, on_floats.outputs, strict=True)
        for name, actual, expected in rows:
            if actual != expected:
                values = f"{format_number(actual)}, but {format_number(expected)}"
                lines.append(f"    {name} = {values} on float copies")
        return lines

    def _make_arguments(self, start: Parameters) -> CallArguments:
        alpha = TEST_ALPHA_FRACTION * self.max_alpha
        return CallArguments(self._data.x, self._data.y, *start, alpha, ITERATION_COUNT)

    def _format_call(self, outcome: CallOutcome) -> str:
        arguments = messages.format_arguments(
            self._function, outcome.arguments, include_data=False
        )
        return f"With {self._data.description}, {arguments} it"

    def _matches_expected(self, outcome: CallOutcome, min_iteration_count: int) -> bool:
        """Return whether outcome is correct, for any permitted iteration count."""
        if isinstance(outcome, CallFailure) or outcome.has_modified_input:
            return False
        error_factor = len(self._data.x)  # each addition in a sum rounds
        if _has_dtype(self._data, ("float32",)):
            error_factor = FLOAT32_ERROR_RATIO
        # An expected output can be 0, which no relative tolerance allows for.
        abs_tolerance = self._estimate_output_error(outcome.arguments, error_factor)

        spec = self._function.spec
        counts = range(1, 2)
        if spec is DESCENT_SPEC:
            counts = range(min_iteration_count, ITERATION_COUNT + 1)
        for count in reversed(counts):
            arguments = outcome.arguments._replace(num_iters=count)
            expected = compute_expected_outputs(spec, arguments, self._convention)
            tolerance = RELATIVE_TOLERANCE * math.hypot(*expected) + abs_tolerance
            if math.dist(outcome.outputs, expected) <= tolerance:
                return True
        return False

    def _estimate_output_error(
        self, arguments: CallArguments, error_factor: int
    ) -> float:
        """Return the outputs' absolute error, at error_factor times one rounding."""
        x, y, w, b, alpha, num_iters = arguments
        error = error_factor * estimate_rounding_error(x, y, w, b)
        if self._function.spec is COST_SPEC:
            return self._scale_factor * error * error
        gradient_error = self._scale_factor * error * math.hypot(max(map(abs, x)), 1)
        if self._function.spec.updates_parameters:
            return num_iters * alpha * gradient_error
        return gradient_error


def _has_dtype(data: UserData, prefixes: tuple[str, ...]) -> bool:
    """Return whether the name of x's or y's dtype starts with one of prefixes."""
    columns = data.original_x, data.original_y
    return any(get_dtype_name(column).startswith(prefixes) for column in columns)


def _copy_data(data: UserData) -> tuple[ArrayLike, ArrayLike]:
    """Return copies of the original x and y, or lists if either is not indexable."""
    columns = data.original_x, data.original_y
    if all(hasattr(column, "__getitem__") for column in columns):
        return deepcopy(columns)
    return list(data.x), list(data.y)


def _cast_to_float64(
    data: UserData, prefixes: tuple[str, ...]
) -> tuple[ArrayLike, ArrayLike]:
    """Return copies of x and y, as float64 where the dtype starts with a prefix."""
    x, y = (
        column.astype(float) if get_dtype_name(column).startswith(prefixes) else column
        for column in _copy_data(data)
    )
    return x, y


def _standardize_data(data: UserData, function: BoundFunction) -> UserData:
    """Return data with x and y standardized."""
    description = "your x and y standardized"
    mean_y = 0
    if not function.has_role(Role.W):  # it starts from b = 0, so make the optimal b 1
        description += " and 1 added to y"
        mean_y = 1

    x = _standardize_column("x", data.original_x, data.x, new_mean=0)
    y = _standardize_column("y", data.original_y, data.y, new_mean=mean_y)
    return UserData(validate_column("x", x), validate_column("y", y), x, y, description)


def _standardize_column(
    name: str, original: ArrayLike, values: list[float], new_mean: float
) -> ArrayLike:
    """Return original with new_mean and, unless it is constant, a std of 1."""
    mean, std = compute_mean_and_std(name, values)
    std = std or 1
    try:
        # Some dtypes, such as category, have no arithmetic until cast to float.
        floats = original.astype(float) if hasattr(original, "astype") else original
        return (floats - mean) / std + new_mean
    except TypeError, ValueError:  # original is not a numeric array or Series
        scaled = [(value - mean) / std + new_mean for value in values]
    return [[z] for z in scaled] if is_nested(original) else scaled
