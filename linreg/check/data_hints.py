"""Hints on the properties of the caller's x and y that can make correct code fail."""

import reprlib
from decimal import Decimal
from typing import NamedTuple

from linreg._utils.arrays import INTEGER_DTYPES, ArrayLike, is_pandas_object
from linreg._utils.validation import is_nested
from linreg.check.execution import LIST_CONTAINER, BoundFunction


class DataProblem(NamedTuple):
    """A property of one column, and the conversion that removes it."""

    description: str  # follows "x has"
    fix_template: str  # code, with {} for the column's name


def list_data_hints(function: BoundFunction, x: ArrayLike, y: ArrayLike) -> list[str]:
    """Return the hints on shape and index or, if there are none, on type and dtype."""
    x_shape = _get_shape(x)
    y_shape = _get_shape(y)
    name, column = ("x", x) if len(x_shape) > len(y_shape) else ("y", y)
    if x_shape != y_shape and hasattr(column, "ravel"):
        m = len(column)
        return [
            f"x has shape {x_shape} and y has shape {y_shape}, so w*x + b - y "
            f"broadcasts to {(m, m)}. Use {name}.ravel()."
        ]
    if hints := _format_hints(_find_indexing_problem(x), _find_indexing_problem(y)):
        return hints
    return _format_hints(
        _find_type_problem(function, x) or _find_dtype_problem(x),
        _find_type_problem(function, y) or _find_dtype_problem(y),
    )


def list_dtype_hints(x: ArrayLike, y: ArrayLike) -> list[str]:
    """Return the hints on values in x and y that are not float64."""
    return _format_hints(_find_dtype_problem(x), _find_dtype_problem(y))


def _get_shape(column: ArrayLike) -> tuple[int, ...]:
    """Return column's shape, which is (m, 1) for a list such as [[2016], [2017]]."""
    if hasattr(column, "shape"):
        return tuple(column.shape)
    return (len(column), 1) if is_nested(column) else (len(column),)


def _find_indexing_problem(column: ArrayLike) -> DataProblem | None:
    """Return the reason why column[i] is not the number at position i, if any."""
    shape = _get_shape(column)
    m = shape[0]
    if shape != (m,):
        fix = "{}.iloc[:, 0]" if is_pandas_object(column) else "np.ravel({})"
        return DataProblem(f"shape {shape}, not {(m,)}", fix)

    if is_pandas_object(column) and (labels := list(column.index)) != list(range(m)):
        description = (
            f"the index labels {reprlib.repr(labels)}, not 0 to {m - 1}, "
            "and [i] selects by label"
        )
        return DataProblem(description, "{}.reset_index(drop=True)")
    return None


def _find_type_problem(
    function: BoundFunction, column: ArrayLike
) -> DataProblem | None:
    """Return a problem if function needs arrays or Series, and column is not one."""
    container = function.container
    if container is LIST_CONTAINER or isinstance(column, type(container.build([]))):
        return None
    description = (
        f"type {type(column).__name__}, but the function needs {container.name}"
    )
    return DataProblem(description, container.source_template.format("{}, dtype=float"))


def _find_dtype_problem(column: ArrayLike) -> DataProblem | None:
    """Return how the values of a flat column differ from floats, if they do."""
    if not hasattr(column, "dtype"):
        if not any(isinstance(value, Decimal) for value in column):
            return None
        description = "Decimal values, which do not mix with floats"
        return DataProblem(description, "list(map(float, {}))")

    dtype = str(column.dtype)
    if dtype.lower() == "float64":
        return None
    description = f"dtype {dtype}, not float64"
    if dtype.lower().startswith(INTEGER_DTYPES):
        description = f"dtype {dtype}, which allows integer truncation and overflow"
    method = "astype" if hasattr(column, "astype") else "cast"  # polars has only cast
    return DataProblem(description, f"{{}}.{method}(float)")


def _format_hints(
    x_problem: DataProblem | None, y_problem: DataProblem | None
) -> list[str]:
    """Return a hint for each problem, or one for both if they are equal."""
    if x_problem and x_problem == y_problem:
        description, fix = x_problem
        fixes = f"{fix.format('x')} and {fix.format('y')}"
        return [f"x and y have {description}. Use {fixes}."]
    return [
        f"{name} has {problem.description}. Use {problem.fix_template.format(name)}."
        for name, problem in (("x", x_problem), ("y", y_problem))
        if problem
    ]
