"""Convert the caller's input to floats, or raise an error that gives the cause."""

import math
import reprlib
from collections.abc import Iterable, KeysView, Mapping, Set
from itertools import islice
from typing import NamedTuple, SupportsFloat, TypeGuard

from linreg._utils.arrays import (
    MULTIPLE_COLUMNS_HINT,
    SINGLE_ROW_HINT,
    ArrayLike,
    extract_array_column,
    to_builtin,
    validate_matching_indexes,
    validate_not_datetime,
)
from linreg._utils.formatting import describe_value, format_error

type Numbers = Iterable[SupportsFloat]

MAX_MAGNITUDE = 1e50  # keeps (w*x)² far from overflow
MIN_MAGNITUDE = 1e-100  # keeps the square of a column's largest value from underflow
MAX_EXAMPLES = 10_000_000
MAX_ITERATIONS = 1_000_000
MAX_HISTORY_LENGTH = MAX_ITERATIONS + 1  # a history may include its start


class ErrorHints(NamedTuple):
    """The fix that ends each of validate_scalar's errors, where it is not obvious."""

    too_large: str = ""
    missing: str = ""
    sequence: str = ""
    text: str = "Convert text with float()"


DEFAULT_HINTS = ErrorHints()
COLUMN_HINTS = ErrorHints(
    missing="Drop that row from both x and y (in pandas, dropna() the DataFrame)",
    sequence=MULTIPLE_COLUMNS_HINT,
    text="Convert text with float(), and skip any header or empty cell. "
    "Correct or drop any other row that float() rejects",
)
EXAMPLE_HINTS = ErrorHints(sequence="derive takes one example, so call it on each")
PARAMETER_HINTS = ErrorHints(
    too_large="If it grew with each iteration, either alpha is too large, "
    "or a flipped sign makes each step increase the cost at any alpha"
)


def validate_inputs(
    x: object, y: object, w: object, b: object
) -> tuple[list[float], list[float], float, float]:
    """Return x and y as new lists of floats, and w and b as floats."""
    x_values, y_values = validate_examples(x, y)
    return (
        x_values,
        y_values,
        validate_scalar("w", w, PARAMETER_HINTS),
        validate_scalar("b", b, PARAMETER_HINTS),
    )


def validate_examples(x: object, y: object) -> tuple[list[float], list[float]]:
    """Return x and y as new lists of floats, paired by position."""
    x_values = validate_column("x", x)
    y_values = validate_column("y", y)
    if len(x_values) != len(y_values):
        lengths = f"{len(x_values)} and {len(y_values)}"
        raise ValueError(format_error("x and y", "have the same length", lengths))
    validate_matching_indexes(x, y)
    return x_values, y_values


def validate_column(name: str, values: object) -> list[float]:
    """Return values as a new list of floats. name is the parameter that errors cite."""
    column = extract_array_column(name, values)
    if column is None:
        column = _collect_items(name, values)
    if len(column) == 0:
        raise ValueError(format_error(name, "have at least one example", 0))
    if len(column) > MAX_EXAMPLES:
        requirement = f"have at most {MAX_EXAMPLES:,} examples"
        raise ValueError(format_error(name, requirement, f"at least {len(column):,}"))

    floats = _try_fast_float_conversion(column)
    if floats is not None:
        return floats
    validate_not_datetime(name, values)  # only the pandas dtype shows a time zone
    items = to_builtin(column)
    if any(isinstance(item, str) for item in items):
        # One cell such as '?' makes pandas read a column as text, so cite that cell.
        for i, item in enumerate(items):
            if not _is_accepted_by_float(item):
                validate_scalar(f"{name}[{i}]", item, COLUMN_HINTS)
    return [
        validate_scalar(f"{name}[{i}]", item, COLUMN_HINTS)
        for i, item in enumerate(items)
    ]


def _is_accepted_by_float(item: ArrayLike) -> bool:
    try:
        float(item)
    except TypeError, ValueError, OverflowError:
        return False
    return True


def _collect_items(name: str, values: object) -> list[object]:
    """Return a collection that is not an array as a list of unvalidated items."""
    requirement = "be a sequence of numbers"
    if type(values) is not list:
        if not is_ordered_collection(values):
            raise TypeError(format_error(name, requirement, describe_value(values)))
        values = list(islice(values, MAX_EXAMPLES + 1))  # an iterator may be infinite

    match values:
        case [row] if is_collection(row) and len(list(islice(row, 2))) > 1:
            actual = f"a single row, {reprlib.repr(values)}"
            raise ValueError(format_error(name, requirement, actual, SINGLE_ROW_HINT))
        case [z, float(), float()] if is_collection(z):
            actual = "what looks like the whole result of standardize"
            hint = "Unpack it with z, mu, sigma = standardize(...), and pass z"
            raise ValueError(format_error(name, requirement, actual, hint))
    return values


def _try_fast_float_conversion(column: ArrayLike) -> list[float] | None:
    """Return column as floats, or None if its items must be validated one by one.

    One magnitude bounds all the items, and is NaN if any item is.
    """
    floats: list[float]
    if type(column).__name__ == "ndarray" and column.dtype.kind in "iuf":
        floats = column.astype(float, copy=False).tolist()
        magnitude = abs(floats[abs(column).argmax()])
        return floats if magnitude <= MAX_MAGNITUDE else None

    items = to_builtin(column)
    item_types = set(map(type, items))
    if item_types == {float}:
        floats = list(items)
    elif all(issubclass(item_type, (float, int)) for item_type in item_types):
        try:
            floats = list(map(float, items))
        except OverflowError:  # an int outside the range of float
            return None
    else:
        return None
    magnitude = math.hypot(*floats)
    return floats if magnitude <= MAX_MAGNITUDE else None


def validate_history(name: str, values: ArrayLike) -> list[tuple[float, float]]:
    """Return values as a new list of (w, b) floats, which may be infinite or NaN."""
    if not is_ordered_collection(values):
        requirement = "be a sequence of (w, b) pairs"
        raise TypeError(format_error(name, requirement, describe_value(values)))
    if hasattr(values, "to_numpy"):  # a DataFrame iterates over its columns
        values = values.to_numpy()
    entries = list(islice(values, MAX_HISTORY_LENGTH + 1))  # values may be infinite
    if not 1 <= len(entries) <= MAX_HISTORY_LENGTH:
        requirement = f"have from 1 to {MAX_HISTORY_LENGTH:,} entries"
        actual = f"at least {len(entries):,}" if entries else 0
        raise ValueError(format_error(name, requirement, actual))

    history = []
    for index, entry in enumerate(entries):
        match to_builtin(entry):
            case [float(w), float(b)]:  # fast path
                history.append((float(w), float(b)))
            case [w, b] if w is not None and b is not None:
                w = to_float(f"{name}[{index}][0]", w)
                b = to_float(f"{name}[{index}][1]", b)
                history.append((w, b))
            case other:
                error = ValueError if is_collection(other) else TypeError
                actual = describe_value(other)
                hint = "If w and b are in two lists, pass zip(w_history, b_history)"
                raise error(
                    format_error(f"{name}[{index}]", "be a (w, b) pair", actual, hint)
                )
    return history


def is_collection(value: object) -> TypeGuard[Iterable[object]]:
    """Return whether value is iterable, and is neither text nor a NumPy scalar."""
    is_text = isinstance(value, (str, bytes, bytearray))
    is_scalar = getattr(value, "shape", None) == ()
    return isinstance(value, Iterable) and not is_text and not is_scalar


def is_nested(column: Iterable[object]) -> bool:
    """Return whether column's first item is a row, as in [[2016], [2017]]."""
    return is_collection(next(iter(column), None))


def is_ordered_collection(value: object) -> TypeGuard[Iterable[object]]:
    """Return whether value is a collection, but neither a set nor a mapping."""
    is_unordered = isinstance(value, (Set, Mapping)) and not isinstance(value, KeysView)
    return is_collection(value) and not is_unordered


def to_float(name: str, value: object, hints: ErrorHints = DEFAULT_HINTS) -> float:
    """Return a number, or a sequence's only item, as a float. NaN means missing."""
    validate_not_datetime(name, value)
    builtin = to_builtin(value)
    if type(builtin) is float:  # fast path
        return builtin
    if isinstance(builtin, (list, tuple)):
        if len(builtin) != 1:
            actual = f"{len(builtin)} values, {reprlib.repr(builtin)}"
            raise ValueError(
                format_error(name, "be one number", actual, hints.sequence)
            )
        return to_float(name, builtin[0], hints)
    if builtin is None or type(builtin).__name__ == "NAType":
        return math.nan
    try:
        return math.fsum([builtin])  # converts as float() does, but rejects text
    except OverflowError:  # an int or a Fraction outside the range of float
        return math.inf if builtin > 0 else -math.inf
    except TypeError, ValueError:
        hint = hints.text if isinstance(builtin, (str, bytes)) else ""
    requirement = "be a real number" if isinstance(builtin, complex) else "be a number"
    raise TypeError(format_error(name, requirement, describe_value(builtin), hint))


def validate_scalar(
    name: str, value: object, hints: ErrorHints = DEFAULT_HINTS
) -> float:
    """Return value as a float that is neither missing nor above MAX_MAGNITUDE."""
    if (type(value) is float or type(value) is int) and abs(value) <= MAX_MAGNITUDE:
        return float(value)  # fast path
    number = to_float(name, value, hints)
    if abs(number) <= MAX_MAGNITUDE:
        return number

    builtin = to_builtin(value)
    actual = reprlib.repr(builtin)
    if math.isnan(number):
        actual = f"a missing value ({actual})"
        raise ValueError(format_error(name, "be a number", actual, hints.missing))
    is_infinite = builtin in (math.inf, -math.inf)
    requirement = "be finite" if is_infinite else "be at most 1e50 in magnitude"
    raise ValueError(format_error(name, requirement, actual, hints.too_large))


def validate_alpha(value: object) -> float:
    """Return the learning rate as a positive float."""
    alpha = validate_scalar("alpha", value)
    if alpha <= 0:
        raise ValueError(format_error("alpha", "be greater than 0", f"{alpha:g}"))
    return alpha


def validate_iteration_count(name: str, value: object, minimum: int) -> int:
    """Return value as an int from minimum to MAX_ITERATIONS. 1e4 is accepted."""
    count = to_float(name, value)
    if not (count.is_integer() and minimum <= count <= MAX_ITERATIONS):
        requirement = f"be an integer from {minimum} to {MAX_ITERATIONS:,}"
        raise ValueError(format_error(name, requirement, f"{count:.15g}"))
    return int(count)


def validate_min_magnitude(name: str, values: list[float]) -> None:
    """Raise ValueError if all values are below MIN_MAGNITUDE, unless all are 0."""
    for value in values:
        if abs(value) >= MIN_MAGNITUDE:
            return
    if any(values):
        requirement = "have a value of at least 1e-100 in magnitude"
        actual = f"at most {max(map(abs, values))}"
        raise ValueError(format_error(name, requirement, actual, "Use smaller units"))


def validate_nonconstant_x(mean_x: float, std_x: float) -> None:
    """Raise ValueError if std_x, the standard deviation of x, is 0."""
    if std_x == 0:
        raise ValueError(
            f"x is constant (every value is {mean_x:.15g}), so the slope w is undefined"
        )
