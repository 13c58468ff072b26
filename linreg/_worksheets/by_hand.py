"""The worksheet for one step of gradient descent, with its sums as a table."""

from decimal import Decimal, localcontext
from itertools import chain
from typing import NamedTuple

from linreg._utils.formatting import estimate_rounding_error, to_decimal
from linreg._utils.validation import Numbers, validate_alpha, validate_inputs
from linreg._worksheets.worksheet import (
    EXACT_CONTEXT,
    ZERO,
    Row,
    Worksheet,
    has_inexact_value,
    zero_within_tolerance,
)

MAX_ROWS = 12
EDGE_ROW_COUNT = 4  # shown at each end of a table with more than MAX_ROWS examples
ELLIPSIS_CELL = "..."

TABLE_HEADER = "i", "x", "y", "f", "error", "error**2", "error*x"
LATEX_SYMBOLS = {
    ELLIPSIS_CELL: r"\vdots",
    "alpha": r"\alpha",
    "dj_dw": r"\frac{\partial J}{\partial w}",
    "dj_db": r"\frac{\partial J}{\partial b}",
    "error**2": r"\text{error}^2",
    "error*x": r"\text{error} \cdot x",
    "sum(error)": r"\sum \text{error}",
    "sum(error**2)": r"\sum \text{error}^2",
    "sum(error*x)": r"\sum \text{error} \cdot x",
    "new w": r"\text{new } w",
    "new b": r"\text{new } b",
    "new J": r"\text{new } J",
}


class ErrorTable(NamedTuple):
    """The displayed rows at one w and b, and the sums over all the examples."""

    rows: list[Row]
    sum_error: Decimal
    sum_squares: Decimal
    sum_error_x: Decimal


def by_hand(
    x: Numbers, y: Numbers, w: float, b: float, alpha: float | None = None
) -> Worksheet:
    """Compute the cost and the gradient as on paper and, given alpha, one step.

    Print the result, or end a notebook cell with it. A long table shows its first
    and last rows, with the sums over all the examples.
    """
    x, y, w, b = validate_inputs(x, y, w, b)
    scalars = [w, b]
    if alpha is not None:
        alpha = validate_alpha(alpha)
        scalars.append(alpha)

    # A float cannot represent a least-squares solution such as w = 1/3. The tolerance
    # removes that rounding error, so that the gradient there is shown as 0.
    tolerance = ZERO
    if has_inexact_value(chain(scalars, x, y)):
        tolerance = to_decimal(estimate_rounding_error(x, y, w, b))

    with localcontext(EXACT_CONTEXT):
        table = _compute_error_table(x, y, to_decimal(w), to_decimal(b), tolerance)
        values = _compute_cost_and_gradient(table, to_decimal(w), to_decimal(b), len(x))
        if alpha is not None:
            values |= _compute_update(x, y, values, to_decimal(alpha), tolerance)
    worksheet = Worksheet(values, LATEX_SYMBOLS, is_rounded=tolerance > 0)
    _fill_worksheet(worksheet, table, has_update=alpha is not None)
    return worksheet


def _compute_error_table(
    x: list[float], y: list[float], w: Decimal, b: Decimal, tolerance: Decimal
) -> ErrorTable:
    """Run the lessons' loop in Decimal. An error within tolerance becomes 0."""
    m = len(x)
    omitted = range(EDGE_ROW_COUNT, m - EDGE_ROW_COUNT) if m > MAX_ROWS else range(0)
    rows: list[Row] = []
    sum_error = ZERO
    sum_squares = ZERO
    sum_error_x = ZERO
    for i in range(m):
        x_i = to_decimal(x[i])
        y_i = to_decimal(y[i])
        f_wb = w * x_i + b  # (1)
        error = zero_within_tolerance(f_wb - y_i, tolerance)
        sum_squares += error * error  # the sum in (2)
        sum_error_x += error * x_i  # the sum in (3)
        sum_error += error  # the sum in (4)

        if i not in omitted:
            rows.append([str(i), x_i, y_i, f_wb, error, error * error, error * x_i])
        elif i == omitted.start:
            rows.append([ELLIPSIS_CELL] * len(TABLE_HEADER))

    max_abs_x = to_decimal(max(map(abs, x)))
    sum_error = zero_within_tolerance(sum_error, m * tolerance)
    sum_error_x = zero_within_tolerance(sum_error_x, m * tolerance * max_abs_x)
    return ErrorTable(rows, sum_error, sum_squares, sum_error_x)


def _compute_cost_and_gradient(
    table: ErrorTable, w: Decimal, b: Decimal, m: int
) -> dict[str, Decimal]:
    """Return the cost, the gradient and their operands, by display name."""
    return {
        "w": w,
        "b": b,
        "m": Decimal(m),
        "sum(error**2)": table.sum_squares,
        "sum(error*x)": table.sum_error_x,
        "sum(error)": table.sum_error,
        "J": table.sum_squares / (2 * m),  # (2)
        "dj_dw": table.sum_error_x / m,  # (3)
        "dj_db": table.sum_error / m,  # (4)
    }


def _compute_update(
    x: list[float],
    y: list[float],
    values: dict[str, Decimal],
    alpha: Decimal,
    tolerance: Decimal,
) -> dict[str, Decimal]:
    """Return w, b and the cost after one step from values, by display name."""
    m = len(x)
    # Dividing last keeps a step such as 0.3 * 14/3 exact.
    w = values["w"] - alpha * values["sum(error*x)"] / m  # (5)
    b = values["b"] - alpha * values["sum(error)"] / m  # (5)
    cost = _compute_error_table(x, y, w, b, tolerance).sum_squares / (2 * m)  # (2)
    return {"alpha": alpha, "new w": w, "new b": b, "new J": cost}


def _fill_worksheet(worksheet: Worksheet, table: ErrorTable, has_update: bool) -> None:
    """Add the inputs, the table and the formulas to worksheet."""
    if has_update:
        worksheet.add_inputs("w", "b", "m", "alpha")
    else:
        worksheet.add_inputs("w", "b", "m")
    worksheet.add_text("In each row, f = w*x + b and error = f - y.")
    sums = table.sum_error, table.sum_squares, table.sum_error_x
    worksheet.add_table([TABLE_HEADER, *table.rows, ("sum", "", "", "", *sums)])
    worksheet.add_equation("J", "{sum(error**2)} / (2*{m})", "(2)")
    worksheet.add_equation("dj_dw", "{sum(error*x)} / {m}", "(3)")
    worksheet.add_equation("dj_db", "{sum(error)} / {m}", "(4)")
    if has_update:
        worksheet.add_equation("new w", "{w} - {alpha}*{dj_dw}", "(5)")
        worksheet.add_equation("new b", "{b} - {alpha}*{dj_db}", "(5)")
        worksheet.add_equation("new J", label="(2)")
    worksheet.add_rounding_note()
