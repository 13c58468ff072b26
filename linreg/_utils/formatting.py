"""Format numbers without their rounding error, and format error messages."""

import reprlib
from decimal import ROUND_HALF_EVEN, Context, Decimal
from functools import cache

RELATIVE_ROUNDING_ERROR = 1e-15  # of a float, after a few operations
FLOAT_DIGITS = 17  # significant digits that identify any float
MIN_FIXED_NOTATION = 1e-4  # smaller magnitudes are formatted with an exponent


@cache
def get_decimal_context(digits: int, rounding: str = ROUND_HALF_EVEN) -> Context:
    """Return a Context of this precision, independent of the caller's settings."""
    return Context(digits, rounding, Emin=-9999, Emax=9999, traps=[])


def to_decimal(value: float | Decimal) -> Decimal:
    """Return value as its shortest literal: 0.1, not the nearest binary fraction."""
    return Decimal(str(value))


def format_number(
    value: float | Decimal, digits: int = FLOAT_DIGITS, max_fixed_notation: float = 1e15
) -> str:
    """Format value as a Python literal, rounded to digits significant digits.

    A magnitude below max_fixed_notation keeps all the digits of its integer part.

    >>> format_number(1843.2, 3), format_number(-0.0), format_number(6.745e-6, 2)
    ('1843', '0', '6.7e-06')
    """
    number = to_decimal(value)
    if number.is_zero():
        return "0"  # never -0
    if not number.is_finite():
        return str(float(number))

    if abs(float(number)) < max_fixed_notation:
        integer_digits = number.adjusted() + 1
        digits = max(digits, integer_digits)
    rounded = number.normalize(get_decimal_context(digits))  # strips trailing zeros
    if MIN_FIXED_NOTATION <= abs(float(rounded)) < max_fixed_notation:
        return f"{rounded:f}"
    mantissa, exponent = f"{rounded:e}".split("e")
    return f"{mantissa}e{int(exponent):+03}"


def format_approximate(value: float, digits: int = 3) -> str:
    """Format value to digits significant digits, so that 1843.2 becomes 1840."""
    return format_number(round_significant(value, digits))


def round_significant(
    value: float, digits: int, rounding: str = ROUND_HALF_EVEN
) -> float:
    """Return value rounded to digits significant digits."""
    return float(get_decimal_context(digits, rounding).plus(to_decimal(value)))


def round_within_tolerance(value: float, tolerance: float) -> float:
    """Round value to the fewest significant digits that keep it within tolerance.

    >>> round_within_tolerance(199.99285075, 5e-5), round_within_tolerance(2e-10, 1e-6)
    (199.9929, 0.0)
    """
    if abs(value) <= tolerance:
        return 0.0
    for digits in range(1, FLOAT_DIGITS):
        rounded = float(f"{value:.{digits}g}")
        if abs(rounded - value) <= tolerance:
            return rounded
    return value


def estimate_rounding_error(
    x: list[float], y: list[float], w: float, b: float
) -> float:
    """Return an upper bound on the rounding error in w*x[i] + b - y[i]."""
    max_abs_x = max(map(abs, x))
    max_abs_y = max(map(abs, y))
    return RELATIVE_ROUNDING_ERROR * (abs(w) * max_abs_x + abs(b) + max_abs_y)


def format_error(name: str, requirement: str, actual: object, hint: str = "") -> str:
    """Return the message for the parameter name, which fails requirement."""
    message = f"{name} must {requirement}, got {actual}"
    return f"{message}. {hint}" if hint else message


def describe_value(value: object) -> str:
    """Return value's type and its abbreviated repr, such as "str 'size'"."""
    return "None" if value is None else f"{type(value).__name__} {reprlib.repr(value)}"
