"""The worksheet that displays the result of chain_rule.derive."""

from decimal import Decimal, localcontext

from linreg._utils.formatting import estimate_rounding_error, to_decimal
from linreg._worksheets.worksheet import (
    EXACT_CONTEXT,
    Worksheet,
    has_inexact_value,
    zero_within_tolerance,
)

LATEX_SYMBOLS = {"alpha": r"\alpha"}


class WorksheetReprMixin:
    """Displays a Derivation as a worksheet."""

    def __repr__(self) -> str:
        return repr(_build_worksheet(vars(self)))

    def _repr_latex_(self) -> str:
        return _build_worksheet(vars(self))._repr_latex_()


def _build_worksheet(fields: dict[str, float]) -> Worksheet:
    """Return the worksheet for a Derivation with these fields."""
    x, target, m, b = fields["x"], fields["target"], fields["m"], fields["b"]
    tolerance = 0.0
    if has_inexact_value([x, target, m, b]):
        tolerance = estimate_rounding_error([x], [target], m, b)

    values = _recompute_in_decimal(fields, tolerance)
    worksheet = Worksheet(values, LATEX_SYMBOLS, is_rounded=tolerance > 0)
    worksheet.add_inputs("x", "target", "m", "b")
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


def _recompute_in_decimal(
    fields: dict[str, float], tolerance: float
) -> dict[str, Decimal]:
    """Return fields as Decimals under their display names, such as dh/dm for dh_dm.

    In floats 0.1*3 - 0.3 is 5.6e-17, so y and all that depends on it are recomputed.
    A u within tolerance becomes 0.
    """
    values = {name.replace("_", "/"): to_decimal(fields[name]) for name in fields}
    with localcontext(EXACT_CONTEXT):
        y = values["m"] * values["x"] + values["b"]
        u = zero_within_tolerance(y - values["target"], to_decimal(tolerance))
        values["y"] = y
        values["u"] = u
        values["h"] = u * u
        values["dh/du"] = 2 * u
        values["dh/dy"] = 2 * u
        values["dh/dm"] = 2 * u * values["x"]
        values["dh/db"] = 2 * u
    return values
