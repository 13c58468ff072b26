"""The synthetic test cases, and variations of them."""

from typing import NamedTuple

from linreg.check.specs import Role


class CallArguments(NamedTuple):
    """The arguments of one call. A cost or a gradient takes only the first four."""

    x: list[float]
    y: list[float]
    w: float
    b: float
    alpha: float
    num_iters: int

    def get_argument(self, role: Role) -> object:
        return getattr(self, role.value)


# In each case the errors have both signs, and w differs from m. Under every cost
# convention each step lowers J by well over 1e-3, so no stopping rule on J fires.

# All ints, to detect truncation in an integer array.
INTEGER_CASE = CallArguments(
    x=[2, 4, 7], y=[31, 13, 19], w=5, b=2, alpha=0.001, num_iters=10
)

# With integer x and y but a fractional w, an array with the dtype of either truncates.
# This case also suits the diagnosis of a single step: mean(x) is far from 0, so w
# affects b, and no x is 1, 2 or m, so a factor of x differs from any other factor.
INTEGER_DATA_CASE = CallArguments(
    x=[-3, 8, 6, -4, 7],
    y=[4, 29, -12, 9, 17],
    w=-1.73,
    b=2.21,
    alpha=0.0004,
    num_iters=10,
)

# This repeats an x and a y, to detect code that looks up an example by its value.
FLOAT_CASE = CallArguments(
    x=[0.3, 1.7, -0.8, 1.7],
    y=[-3.4, 5.9, -3.4, 0.2],
    w=0.65,
    b=-0.35,
    alpha=0.004,
    num_iters=20,
)

TEST_CASES = [INTEGER_CASE, INTEGER_DATA_CASE, FLOAT_CASE]


def convert_to_floats(arguments: CallArguments) -> CallArguments:
    """Return arguments with x, y, w and b as floats."""
    x = [float(x_i) for x_i in arguments.x]
    y = [float(y_i) for y_i in arguments.y]
    return arguments._replace(x=x, y=y, w=float(arguments.w), b=float(arguments.b))


def perturb_argument(arguments: CallArguments, role: Role) -> CallArguments:
    """Return arguments with a different value for role."""
    match role:
        case Role.X:
            return arguments._replace(x=_scale_by_index(arguments.x))
        case Role.Y:
            return arguments._replace(y=_scale_by_index(arguments.y))
        case Role.W:
            return arguments._replace(w=2 * arguments.w)
        case Role.B:
            return arguments._replace(b=2 * arguments.b)
        case Role.ALPHA:
            return arguments._replace(alpha=2 * arguments.alpha)
        case Role.NUM_ITERS:
            return copy_with_num_iters(
                arguments, 1
            )  # a stopping rule would hide an increase


def _scale_by_index(values: list[float]) -> list[float]:
    """Multiply values by 2, 3, 4 and so on, which feature scaling cannot undo."""
    return [factor * value for factor, value in enumerate(values, start=2)]


def copy_with_num_iters(arguments: CallArguments, num_iters: int) -> CallArguments:
    """Return a copy of arguments with this num_iters, which may be below 10."""
    return arguments._replace(num_iters=SmallIterationCount(num_iters))


class SmallIterationCount(int):
    """An int that keeps `i % (num_iters // 10)` from dividing by 0."""

    def __floordiv__(self, other: int) -> int:
        return max(int(self) // other, 1)
