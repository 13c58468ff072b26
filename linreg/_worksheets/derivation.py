"""The worksheet that displays the result of chain_rule.derive."""

import math
from decimal import Decimal, localcontext

from linreg._utils.formatting import estimate_rounding_error, format_number, to_decimal
from linreg._worksheets.worksheet import (
    EXACT_CONTEXT,
    Worksheet,
    has_inexact_value,
    zero_within_tolerance,
)

INPUT_NAMES = ("x", "target", "m", "b")
LATEX_SYMBOLS = {"alpha": r"\alpha"}


class WorksheetReprMixin:
    """Displays a Derivation as a worksheet."""

    def __repr__(self) -> str:
        return repr(_build_worksheet(vars(self)))

    def _repr_latex_(self) -> str:
        return _build_worksheet(vars(self))._repr_latex_()


def _build_worksheet(fields: dict[str, float]) -> Worksheet:
    """Return the worksheet for a Derivation with these fields."""
    # A pasted copy of chain_rule.py may be edited. An unedited one does these same
    # float operations, so its values are equal whatever their rounding error.
    x, target, m, b = (fields.get(name, math.nan) for name in INPUT_NAMES)
    y = m * x + b
    expected = _apply_formulas(x, y, u=y - target) | {"dy_db": 1, "du_dy": 1}
    if any(fields.get(name) != value for name, value in expected.items()):
        return _list_stored_values(fields)

    tolerance = 0.0
    if has_inexact_value([x, target, m, b]):
        tolerance = estimate_rounding_error([x], [target], m, b)

    values = _recompute_in_decimal(fields, tolerance)
    worksheet = Worksheet(values, LATEX_SYMBOLS, is_rounded=tolerance > 0)
    worksheet.add_inputs(*INPUT_NAMES)
    worksheet.add_text("1. Forward", bold=True)
    worksheet.add_equation("y", "{m}*{x} + {b}")
    worksheet.add_equation("u", "{y} - {target}")
    worksheet.add_equation("h", "{u}**2")
    worksheet.add_text("2. Local derivatives", bold=True)
    worksheet.add_equation("dy/dm", "{x}")
    worksheet.add_equation("dy/db")
    worksheet.add_equation("du/dy")
    worksheet.add_equation("dh/du", "2*{u}")
    worksheet.add_text("3. Chain", bold=True)
    worksheet.add_equation("dh/dy", "{dh/du} * {du/dy}")
    worksheet.add_equation("dh/dm", "{dh/dy} * {dy/dm}")
    worksheet.add_equation("dh/db", "{dh/dy} * {dy/db}")
    worksheet.add_text("4. Update", bold=True)
    worksheet.add_equation("new m", "{m} - {alpha} * {dh/dm}")
    worksheet.add_equation("new b", "{b} - {alpha} * {dh/db}")
    worksheet.add_rounding_note()
    return worksheet


def _list_stored_values(fields: dict[str, float]) -> Worksheet:
    """Return a worksheet that has the values of fields, and no formulas."""
    worksheet = Worksheet({}, {}, is_rounded=False)
    worksheet.add_text("These values do not follow the original formulas of derive,")
    worksheet.add_text("so the formulas are left out.")
    for name, value in fields.items():
        worksheet.add_text(f"{name.replace('_', '/')} = {format_number(value)}")
    return worksheet


def _apply_formulas[Number: (float, Decimal)](
    x: Number, y: Number, u: Number
) -> dict[str, Number]:
    """Return y, u and the other values that are not constant, by field name."""
    return {
        "y": y,
        "u": u,
        "h": u * u,
        "dy_dm": x,
        "dh_du": 2 * u,
        "dh_dy": 2 * u,
        "dh_dm": 2 * u * x,
        "dh_db": 2 * u,
    }


def _recompute_in_decimal(
    fields: dict[str, float], tolerance: float
) -> dict[str, Decimal]:
    """Return fields as Decimals under their display names, such as dh/dm for dh_dm.

    In floats 0.1*3 - 0.3 is 5.6e-17, so y and all that depends on it are recomputed.
    A u within tolerance becomes 0.
    """
    values = {name: to_decimal(value) for name, value in fields.items()}
    with localcontext(EXACT_CONTEXT):
        y = values["m"] * values["x"] + values["b"]
        u = zero_within_tolerance(y - values["target"], to_decimal(tolerance))
        values |= _apply_formulas(values["x"], y, u)
    return {name.replace("_", "/"): value for name, value in values.items()}
