"""Numbers that record the arithmetic applied to them, as a Python expression."""

import operator
from collections.abc import Callable
from enum import IntEnum
from numbers import Real
from typing import NamedTuple, SupportsFloat, cast

from linreg._utils.formatting import format_number
from linreg.check.cases import CallArguments

MAX_EXPRESSION_LENGTH = 1000  # characters; each iteration can triple the length
LITERAL_DIGITS = 10


class Precedence(IntEnum):
    """Operator precedence, which determines where an operand needs parentheses."""

    SUM = 1
    PRODUCT = 2
    POWER = 3
    ATOM = 4


class BinaryOperator(NamedTuple):
    """An arithmetic operator, and how to write it."""

    compute: Callable[[float, float], float]
    symbol: str
    precedence: Precedence
    identity: float | None = None  # an operand that is omitted from the expression


ADD = BinaryOperator(operator.add, " + ", Precedence.SUM, identity=0)
SUBTRACT = BinaryOperator(operator.sub, " - ", Precedence.SUM)
MULTIPLY = BinaryOperator(operator.mul, "*", Precedence.PRODUCT, identity=1)
DIVIDE = BinaryOperator(operator.truediv, "/", Precedence.PRODUCT)
FLOOR_DIVIDE = BinaryOperator(operator.floordiv, "//", Precedence.PRODUCT)
POWER = BinaryOperator(operator.pow, "**", Precedence.POWER)


class TracedNumber:
    """A number with the expression that computed it.

    It does not subclass float, or NumPy would store the value and drop the expression.

    >>> result = (TracedNumber(3, "w") * 4 + TracedNumber(2, "b")) ** 2
    >>> result.expression, result.value
    ('(w*4 + b)**2', 196.0)
    """

    def __init__(
        self, value: float, expression: str, precedence: Precedence = Precedence.ATOM
    ) -> None:
        self.value = float(value)
        self.expression = expression[: MAX_EXPRESSION_LENGTH + 1]
        self.precedence = precedence

    # These operators extend the expression.

    def __add__(self, other: object) -> TracedNumber:
        return _apply_operator(self, ADD, other)

    def __radd__(self, other: object) -> TracedNumber:
        return _apply_operator(other, ADD, self)

    def __sub__(self, other: object) -> TracedNumber:
        return _apply_operator(self, SUBTRACT, other)

    def __rsub__(self, other: object) -> TracedNumber:
        return _apply_operator(other, SUBTRACT, self)

    def __mul__(self, other: object) -> TracedNumber:
        if other is self:
            return self**2  # halves the length of the expression
        return _apply_operator(self, MULTIPLY, other)

    def __rmul__(self, other: object) -> TracedNumber:
        return _apply_operator(other, MULTIPLY, self)

    def __truediv__(self, other: object) -> TracedNumber:
        return _apply_operator(self, DIVIDE, other)

    def __rtruediv__(self, other: object) -> TracedNumber:
        return _apply_operator(other, DIVIDE, self)

    def __floordiv__(self, other: object) -> TracedNumber:
        return _apply_operator(self, FLOOR_DIVIDE, other)

    def __rfloordiv__(self, other: object) -> TracedNumber:
        return _apply_operator(other, FLOOR_DIVIDE, self)

    def __pow__(self, other: object) -> TracedNumber:
        return _apply_operator(self, POWER, other)

    def __rpow__(self, other: object) -> TracedNumber:
        return _apply_operator(other, POWER, self)

    def __neg__(self) -> TracedNumber:
        operand = self.expression
        if self.precedence <= Precedence.PRODUCT:
            operand = f"({operand})"
        return TracedNumber(-self.value, f"-{operand}", Precedence.PRODUCT)

    def __pos__(self) -> TracedNumber:
        return self

    def __abs__(self) -> TracedNumber:
        return TracedNumber(abs(self.value), f"abs({self.expression})")

    # User code may store the number, in a history for example. So the other methods
    # behave as those of its value do.

    def __repr__(self) -> str:
        return repr(self.value)

    def __float__(self) -> float:
        return self.value

    def __int__(self) -> int:
        return int(self.value)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __mod__(self, other: SupportsFloat) -> float:
        return self.value % float(other)

    def __hash__(self) -> int:
        return hash(self.value)

    def __eq__(self, other: object) -> bool:
        return self.value == other

    def __round__(self, digits: int | None = None) -> float:
        return round(self.value, digits)

    def __format__(self, format_spec: str) -> str:
        return format(self.value, format_spec)

    def __lt__(self, other: float) -> bool:
        return self.value < other

    def __le__(self, other: float) -> bool:
        return self.value <= other

    def __gt__(self, other: float) -> bool:
        return self.value > other

    def __ge__(self, other: float) -> bool:
        return self.value >= other


def trace_arguments(arguments: CallArguments) -> CallArguments:
    """Return arguments with each float replaced by a TracedNumber of its name."""
    return arguments._replace(
        x=[_make_variable(x_i, f"x[{i}]") for i, x_i in enumerate(arguments.x)],
        y=[_make_variable(y_i, f"y[{i}]") for i, y_i in enumerate(arguments.y)],
        w=_make_variable(arguments.w, "w"),
        b=_make_variable(arguments.b, "b"),
        alpha=_make_variable(arguments.alpha, "alpha"),
    )


def _make_variable(value: float, name: str) -> float:
    return cast(float, TracedNumber(value, name))


def get_expression(number: object) -> str:
    """Return number's expression, or "" if it has none or exceeds the length limit."""
    if not isinstance(number, TracedNumber):
        return ""
    return number.expression if len(number.expression) <= MAX_EXPRESSION_LENGTH else ""


def _apply_operator(
    left: object, operation: BinaryOperator, right: object
) -> TracedNumber:
    """Apply operation to left and right, of which at least one is a TracedNumber."""
    if not isinstance(left, TracedNumber | Real) or not isinstance(
        right, TracedNumber | Real
    ):
        return cast(TracedNumber, NotImplemented)  # an array then applies it per item

    first = _to_traced(left)
    second = _to_traced(right)
    if isinstance(left, Real) and left == operation.identity:  # such as a sum's 0
        return second
    if isinstance(right, Real) and right == operation.identity:
        return first

    # All operators but ** are left-associative. So a - b - c needs no parentheses,
    # while a - (b - c) and (a**b)**c do.
    precedence = operation.precedence
    left_text = first.expression
    is_nested_power = first.precedence == precedence == Precedence.POWER
    if first.precedence < precedence or is_nested_power:
        left_text = f"({left_text})"
    right_text = second.expression
    if second.precedence <= precedence:
        right_text = f"({right_text})"

    value = operation.compute(first.value, second.value)
    return TracedNumber(value, left_text + operation.symbol + right_text, precedence)


def _to_traced(number: SupportsFloat) -> TracedNumber:
    """Return number as a TracedNumber. A constant's expression is its literal."""
    if isinstance(number, TracedNumber):
        return number
    value = float(number)
    precedence = Precedence.SUM if value < 0 else Precedence.ATOM
    return TracedNumber(value, format_number(value, LITERAL_DIGITS), precedence)
