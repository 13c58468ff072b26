"""How the caller's x and y differ from the synthetic data, and how to convert them."""

import reprlib
from collections.abc import Iterator

from linreg._utils.arrays import INTEGER_DTYPES, ArrayLike, is_pandas_object
from linreg._utils.validation import is_nested
from linreg.check.execution import LIST_CONTAINER, ContainerType


def list_differences(
    container: ContainerType, x: ArrayLike, y: ArrayLike, m: int
) -> list[str]:
    """Return a line for each way in which x and y differ from m floats in container."""
    x_differences = list(_iter_differences(container, x, m))
    y_differences = list(_iter_differences(container, y, m))
    lines = []
    for difference in dict.fromkeys(x_differences + y_differences):
        if difference not in y_differences:
            lines.append(f"- x has {difference}.")
        elif difference not in x_differences:
            lines.append(f"- y has {difference}.")
        else:
            lines.append(f"- x and y have {difference}.")

    x_shape = (m,) if _is_flat(x) else (m, 1)
    y_shape = (m,) if _is_flat(y) else (m, 1)
    two_dimensional = x if x_shape == (m, 1) else y
    if x_shape != y_shape and hasattr(two_dimensional, "ravel"):
        lines.append(
            f"- x has shape {x_shape} and y has shape {y_shape}, so w*x + b - y "
            f"broadcasts to {(m, m)}."
        )
    return lines


def format_conversion(container: ContainerType, name: str, column: ArrayLike) -> str:
    """Return an assignment that converts column to flat floats in container."""
    if container is LIST_CONTAINER and _is_flat(column):
        return f"    {name} = [float(value) for value in {name}]"
    if container is LIST_CONTAINER and not hasattr(column, "shape"):
        return f"    {name} = [float(row[0]) for row in {name}]"
    # NumPy treats a dict view as a single object.
    source = name if hasattr(column, "__getitem__") else f"list({name})"
    return f"    {name} = {container.conversion_template.format(source)}"


def _is_flat(column: ArrayLike) -> bool:
    """Return False for the shape (m, 1), and for a list such as [[2016], [2017]]."""
    return len(column.shape) == 1 if hasattr(column, "shape") else not is_nested(column)


def _iter_differences(
    container: ContainerType, column: ArrayLike, m: int
) -> Iterator[str]:
    """Yield the differences in type, shape, index labels and dtype."""
    expected_type = type(container.build([]))
    if type(column) is not expected_type:
        yield f"type {_format_type(type(column))}, not {_format_type(expected_type)}"

    if isinstance(column, Iterator):
        yield "been consumed by this check, and must be created again"

    if not _is_flat(column):
        yield f"shape {(m, 1)}, not {(m,)}"

    if is_pandas_object(column) and (labels := list(column.index)) != list(range(m)):
        yield (
            f"the index labels {reprlib.repr(labels)}, not 0 to {m - 1}, "
            "and [i] selects by label"
        )

    if hasattr(column, "shape"):
        [dtype] = [column.dtype] if hasattr(column, "dtype") else column.dtypes
        if str(dtype).lower().startswith(INTEGER_DTYPES):
            yield f"dtype {dtype}, which allows integer truncation and overflow"
        elif str(dtype).lower() != "float64":
            yield f"dtype {dtype}, not float64"
    else:
        values = column if _is_flat(column) else [*row for row in column]
        for name in sorted(map(_format_type, set(map(type, values)) - {int, float})):
            if name == "decimal.Decimal":
                yield "Decimal values, which do not mix with floats"
            else:
                yield f"values of type {name}, not float"


def _format_type(cls: type) -> str:
    """Return a name such as "list" or "pandas.Series"."""
    package, _, _ = cls.__module__.partition(".")
    return cls.__name__ if package == "builtins" else f"{package}.{cls.__name__}"
