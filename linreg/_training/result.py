"""The result of a run, and its summary."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, SupportsFloat  # noqa: TID251

from linreg._training.diagnostics import ConvergenceStatus, get_advice, get_status
from linreg._training.least_squares import (
    CONVERGENCE_TOLERANCE,
    LeastSquaresSolution,
    Parameters,
)
from linreg._utils.arrays import ArrayLike, to_float_array
from linreg._utils.formatting import (
    format_approximate,
    format_number,
    round_significant,
    round_within_tolerance,
)
from linreg._utils.validation import (
    Numbers,
    is_collection,
    validate_column,
    validate_scalar,
)

DIVERGED_DIGITS = 4  # of w and b, in the summary of a run that has diverged
NO_UNIQUE_SOLUTION = "x is constant, so there is no unique least-squares line"


@dataclass(frozen=True)
class Descent:
    """A run of gradient descent. Display it to see its status and any advice.

    J_history[i] is the cost, and p_history[i] the (w, b), after iteration i + 1.
    It unpacks, and is indexed, like the tuple that the lesson's loop returns:

        w, b, J_history, p_history = gradient_descent(...)
    """

    w: float
    b: float
    cost: float
    alpha: float
    start: Parameters
    J_history: list[float]
    p_history: list[Parameters]
    x: list[float]
    y: list[float]
    standardized: bool = False  # if so, alpha applies to the standardized x

    @cached_property
    def solution(self) -> LeastSquaresSolution:
        """The least-squares solution, from which convergence is measured."""
        return LeastSquaresSolution(self.x, self.y)

    @property
    def converged(self) -> bool:
        """Whether w and b are the least-squares solution. False for a constant x.

        The RMS distance between the two lines must be within 1e-6 times the standard
        deviation of y (times |y| if y is constant, or times 1 if y is all zeros).
        """
        return self.solution.is_converged(self.w, self.b)

    @property
    def rmse(self) -> float:
        """The root mean squared error, √(2·cost), in the units of y."""
        return math.sqrt(2 * self.cost)

    def predict(self, x: Numbers | SupportsFloat) -> ArrayLike:
        """Return w*x + b: a float for a number, and a list for a sequence.

        A NumPy array or a pandas object gives a flat float64 array, so that arithmetic
        on the result works as it does on x.
        """
        w, b = self.w, self.b
        if not is_collection(x):
            return w * validate_scalar("x", x) + b
        x_values = validate_column("x", x)
        x_array = to_float_array(x)
        if x_array is not None:
            return w * x_array + b
        return [w * x_i + b for x_i in x_values]

    # The items are Any because w * x + b would not type-check with a union of types.
    def __iter__(self) -> Iterator[Any]:
        # Copy the histories, so that the caller can modify them safely.
        return iter((self.w, self.b, self.J_history[:], self.p_history[:]))

    def __getitem__(self, index: int | slice) -> Any:
        # Do not copy here, as a loop may read run[2][i] for every i.
        return (self.w, self.b, self.J_history, self.p_history)[index]

    def __repr__(self) -> str:
        solution = self.solution
        status = get_status(self)
        is_diverging = status is ConvergenceStatus.DIVERGING
        line = format_fitted_line(solution, self.w, self.b, is_diverging)
        lines = [format_headline(self, status), f"Gradient descent: {line}"]
        is_converged = status is ConvergenceStatus.CONVERGED
        if not is_converged and not solution.hessian.is_x_constant:
            line = _format_line(solution, solution.w, solution.b, solution.cost)
            lines.append(f"Least squares:    {line}")
        if advice := get_advice(self, status):
            lines.append(advice)
        return "\n".join(lines)


def format_headline(run: Descent, status: ConvergenceStatus) -> str:
    """Return the first sentence of run's summary."""
    match status:
        case ConvergenceStatus.CONVERGED:
            detail = "this is the least-squares line"
        case ConvergenceStatus.NEARLY_CONVERGED | ConvergenceStatus.NOT_CONVERGED:
            detail = format_distance(run.solution, run.w, run.b)
        case ConvergenceStatus.DIVERGING:
            detail = "the cost is increasing"
        case ConvergenceStatus.STOPPED:
            detail = NO_UNIQUE_SOLUTION

    count = len(run.J_history)
    iterations = "1 iteration" if count == 1 else f"{count:,} iterations"
    alpha = format_number(run.alpha, 7)
    if run.standardized:
        alpha += " on the standardized x"
    return f"{status.value} after {iterations} at alpha = {alpha}: {detail}."


def format_distance(solution: LeastSquaresSolution, w: float, b: float) -> str:
    """State the RMS distance of w*x + b from solution."""
    distance = solution.compute_rms_distance(w, b)
    return f"RMS distance {format_approximate(distance)} from the least-squares line"


def format_fitted_line(
    solution: LeastSquaresSolution, w: float, b: float, is_diverging: bool
) -> str:
    """Return the equation, cost and RMSE of w*x + b."""
    cost = solution.zero_negligible_cost(solution.compute_line_cost(w, b))
    if is_diverging and solution.compute_rms_distance(w, b) > solution.y_scale:
        w = round_significant(w, DIVERGED_DIGITS)
        b = round_significant(b, DIVERGED_DIGITS)
    return _format_line(solution, w, b, cost)


def _format_line(
    solution: LeastSquaresSolution, w: float, b: float, cost: float
) -> str:
    """Format w*x + b and its cost, with only the digits that affect a prediction."""
    tolerance = CONVERGENCE_TOLERANCE * solution.y_scale
    w = round_within_tolerance(w, tolerance / solution.x_scale)
    b = round_within_tolerance(b, tolerance)
    sign = "-" if b < 0 else "+"
    equation = f"f(x) = {format_number(w)}*x {sign} {format_number(abs(b))}"
    rmse = format_approximate(math.sqrt(2 * cost))
    return f"{equation}, cost {format_number(cost, 7)}, RMSE {rmse}"
