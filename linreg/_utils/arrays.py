"""Support for the caller's arrays, Series and DataFrames.

They are recognized by their attributes, so NumPy, pandas and polars are not imported.
"""

import sys
from typing import Any  # noqa: TID251

from linreg._utils.formatting import format_error

# A value that may be an array. Its type is unknown, as its package is not imported.
type ArrayLike = Any

PANDAS_MARKER_ATTRIBUTE = "reset_index"  # only pandas Series and DataFrames have it
INTEGER_DTYPES = ("int", "uint")  # prefixes of their names

MULTIPLE_COLUMNS_HINT = (
    "linreg fits one variable, so select one column. It needs no column of ones"
)
SINGLE_ROW_HINT = "Flatten it, to give one number for each example"


def is_pandas_object(values: object) -> bool:
    """Return whether values is a pandas Series or DataFrame."""
    return hasattr(values, PANDAS_MARKER_ATTRIBUTE)


def extract_array_column(name: str, values: ArrayLike) -> ArrayLike | None:
    """Return the only column of values, or None if values has no shape."""
    if is_pandas_object(values):
        values = values.to_numpy()

    shape = getattr(values, "shape", ())
    if not shape:
        return None
    is_flat = len(shape) == 1
    if not is_flat and shape[1:] != (1,):
        hint = SINGLE_ROW_HINT if shape[0] == 1 else MULTIPLE_COLUMNS_HINT
        raise ValueError(format_error(name, "be one column", f"shape {shape}", hint))
    validate_not_datetime(name, values)
    return values if is_flat else values[:, 0]


def get_dtype_name(values: ArrayLike) -> str:
    """Return the NumPy name of values' dtype, such as "int64", or "" if it has none."""
    if is_pandas_object(values):
        values = values.to_numpy()
    return getattr(getattr(values, "dtype", None), "name", "")


def validate_not_datetime(name: str, value: ArrayLike) -> None:
    """Reject a datetime or timedelta dtype, which tolist() can convert to integers."""
    dtype = getattr(value, "dtype", None)
    if getattr(dtype, "kind", None) in ("M", "m"):
        hint = "Convert dates and durations to numbers, such as a count of days"
        raise TypeError(format_error(name, "be numeric", f"dtype {dtype}", hint))


def validate_matching_indexes(x: ArrayLike, y: ArrayLike) -> None:
    """Raise ValueError if x and y are pandas objects with different index labels."""
    have_indexes = is_pandas_object(x) and is_pandas_object(y)
    if not have_indexes or x.index.equals(y.index):
        return
    # Equal labels may have different dtypes.
    x_labels = x.index.astype(object)
    y_labels = y.index.astype(object)
    if not x_labels.equals(y_labels):
        i = (x_labels != y_labels).argmax()
        actual = f"the labels {x_labels[i]!r} and {y_labels[i]!r} at position {i}"
        hint = "Sort, filter or dropna() the whole DataFrame, then take both from it"
        raise ValueError(format_error("x and y", "have the same index", actual, hint))


def to_builtin(value: ArrayLike) -> ArrayLike:
    """Convert an array or a Series to a list, and a NumPy scalar to a Python one."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "to_list"):
        return value.to_list()
    return value


def to_float_array(values: ArrayLike) -> ArrayLike | None:
    """Return a validated NumPy or pandas column as a flat float64 array, else None."""
    numpy = sys.modules.get("numpy")
    if numpy is None:
        return None
    if (
        isinstance(values, numpy.ndarray)
        or is_pandas_object(values)
        or "pandas" in type(values).__module__  # such as an Index
    ):
        return numpy.asarray(values, float).ravel()
    return None
